// Writes the values as a command line, or as a config file.
//
// Each of `levels` has a `command`, the `flags` that were set for it, and perhaps a `preset`.

const CONFIG_NAME = "config.json";
const CONTROL = /[\0-\x1f\x7f]/g;

// Quotes a word for bash and zsh.
function shellWord(word) {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  if (!word.match(CONTROL)) return `'${word.replaceAll("'", `'"'"'`)}'`;
  const octal = (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `$'${word.replace(/['\\]/g, "\\$&").replace(CONTROL, octal)}'`;
}

function presetUses({ command, preset }) {
  return preset ? [[command.preset_flag, preset.name]] : [];
}

// Returns the line as lists of words that belong together, and a doubt if their order may mislead.
function commandLine(levels) {
  const uses = [];
  let doubt;
  for (const level of levels) {
    const { command, present, flags } = level;
    const usesAt = (place) =>
      present
        .filter((field) => field.place === place)
        .map(({ id }) => flags.get(id)?.words ?? [])
        .filter((words) => words.length);
    const plain = [...presetUses(level), ...usesAt("plain")];
    const greedy = usesAt("greedy");
    const isLast = level === levels.at(-1);
    const flagUses = isLast ? [...plain, ...greedy] : [...greedy, ...plain];
    uses.push(command.start, ...usesAt("positional"), ...flagUses, ...usesAt("remainder"));
    if (!isLast && greedy.length && !plain.length) {
      doubt = `${greedy.at(-1)[0]} may take the name of the subcommand`;
    }
  }
  return { uses, doubt };
}

// Returns the line that reads the config file. That names the subcommand, unless a preset needs it.
function configLine(levels) {
  const [top, ...below] = levels;
  const named = below.slice(0, below.findLastIndex((level) => level.preset) + 1);
  const uses = [top.command.start, ...presetUses(top), [top.command.config_flag, CONFIG_NAME]];
  return [...uses, ...named.flatMap((level) => [level.command.start, ...presetUses(level)])];
}

function configFile(levels) {
  const root = new Map();
  let own = root;
  for (const { command, present, flags } of levels) {
    if (command.parent) own = own.set(command.name, new Map()).get(command.name);
    for (const { id, path, is_section } of present.filter((field) => flags.has(field.id))) {
      const { json, value } = flags.get(id);
      const holder = path.slice(0, -1).reduce((outer, key) => outer.get(key), own);
      if (json) holder.set(path.at(-1), is_section && value ? new Map() : json);
    }
  }
  return jsonText(root, "");
}

// `tree` is a map whose leaves are JSON already, so that no number loses a digit.
function jsonText(tree, indent) {
  if (!(tree instanceof Map)) return tree;
  const inner = `${indent}  `;
  const lines = [...tree].map(
    ([key, part]) => `${inner}${JSON.stringify(key)}: ${jsonText(part, inner)}`,
  );
  return lines.length ? `{\n${lines.join(",\n")}\n${indent}}` : "{}";
}
