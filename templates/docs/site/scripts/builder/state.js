// What the user has set on this page, which its address keeps, and the line that follows from it.

const PARAMETER = "set."; // the start of our names in the query; the rest is an id
const SAVE_DELAY = 300; // milliseconds

class State {
  constructor(commands) {
    this.commands = new Map(commands.map((command) => [command.id, command]));
    const fields = commands.flatMap((command) => command.fields);
    this.secrets = new Set(fields.filter((field) => field.is_secret).map((field) => field.id));
    const ours = [...new URLSearchParams(location.search)].filter(([key]) =>
      key.startsWith(PARAMETER),
    );
    this.texts = new Map(ours.map(([key, text]) => [key.slice(PARAMETER.length), text]));
  }

  get(id) {
    return this.texts.get(id) ?? "";
  }

  set(id, text) {
    if (text) this.texts.set(id, text);
    else this.texts.delete(id);
  }

  // Browsers refuse to change the address as fast as one can type.
  saveSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), SAVE_DELAY);
  }

  // Writes all but the secrets into the address.
  save() {
    const query = [...new URLSearchParams(location.search)].filter(
      ([key]) => !key.startsWith(PARAMETER),
    );
    for (const [id, text] of this.texts)
      if (!this.secrets.has(id)) query.push([PARAMETER + id, text]);
    const address = new URL(location);
    address.search = new URLSearchParams(query);
    history.replaceState(null, "", address);
  }

  // Makes the command the one that those above it have chosen.
  choose(command) {
    for (const each of this.pathTo(command).slice(1)) this.set(each.parent, each.name);
  }

  pathTo(command) {
    return command.parent
      ? [...this.pathTo(this.commands.get(command.parent)), command]
      : [command];
  }

  presetOf(command) {
    return command.presets.find(({ name }) => name === this.get(command.preset_id));
  }

  // Returns the commands of the line in a command's table: those above it, and those chosen below.
  chainOf(command) {
    const chain = this.pathTo(command);
    const children = command.children.map((id) => this.commands.get(id));
    const byPresets = chain.flatMap((each) => this.presetOf(each)?.subcommands ?? []);
    const next =
      children.find(({ name }) => name === this.get(command.id)) ??
      children.find(({ id }) => byPresets.includes(id));
    return next ? this.chainOf(next) : chain;
  }

  // Returns the levels of the line, the findings on it, and the fields that can take a value.
  outcomeOf(command) {
    const chain = this.chainOf(command);
    const presets = chain.map((each) => this.presetOf(each)).filter(Boolean);
    const preset = new Map(presets.flatMap(({ values }) => values));
    const typed = new Map();
    const leftOut = chain.flatMap((each) => this.read(each, typed));
    const { levels, findings } = judgedShortest(chain, typed, presets);
    for (const level of levels) level.preset = this.presetOf(level.command);
    return {
      levels,
      findings: [...findings, ...leftOut],
      preset,
      open: openFields(command, typed, preset),
    };
  }

  // Reads a command's fields into `typed`, and returns a finding for each text that is left out.
  read(command, typed) {
    const leftOut = [];
    let gap; // a positional that is not given, whose place a later one would take
    for (const field of command.fields) {
      const { id, label, is_positional } = field;
      const reading = this.get(id) && readField(field, this.get(id));
      let doubt = reading?.words?.length === 0 && reading.doubt;
      if (reading && is_positional && gap) doubt = `it is left out until ${gap.label} is given`;
      if (doubt) leftOut.push({ doubt: `${label}: ${doubt}`, ids: [id] });
      else if (reading) typed.set(id, reading);
      else if (is_positional) gap ??= field;
    }
    const name = this.get(command.preset_id);
    if (name && !this.presetOf(command)) {
      leftOut.push({
        doubt: `there is no preset ${name}, so it is left out`,
        ids: [command.preset_id],
      });
    }
    return leftOut;
  }
}
