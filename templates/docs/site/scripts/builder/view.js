// Puts a control into each row of a command's table, and shows the result under the table.

class Builder {
  constructor(table, state, onChange) {
    this.state = state;
    this.command = state.commands.get(table.dataset.command);
    this.panel = table.querySelector(".argsmith-builder");
    this.asConfig = this.panel.querySelector("input");
    this.rows = new Map(); // by id: those that have a control

    const fields = new Map(this.command.fields.map((field) => [field.id, field]));
    for (const row of table.querySelectorAll("[data-row]")) {
      const id = row.dataset.row;
      const control = this.controlFor(id, fields.get(id));
      if (control) this.addControl(row, control, fields.get(id), onChange);
    }
    for (const source of this.panel.querySelectorAll("pre")) {
      source.after(
        copyButton(source, `Copy the ${source.getAttribute("aria-label").toLowerCase()}`),
      );
    }
    this.asConfig.parentElement.hidden = !this.command.config_flag;
    this.asConfig.addEventListener("input", () => this.show());
    this.panel.querySelector(".argsmith-actions button").addEventListener("click", () => {
      this.reset();
      onChange();
    });
    for (const part of table.querySelectorAll(".argsmith-value, .argsmith-builder"))
      part.hidden = false;
    for (const title of table.querySelectorAll(".argsmith-group th")) title.colSpan = 4;
  }

  controlFor(id, field) {
    const { command, state } = this;
    if (id === command.id)
      return menu(
        command.children.map((each) => state.commands.get(each).name),
        state.get(id),
      );
    if (id === command.preset_id)
      return menu(
        command.presets.map(({ name }) => name),
        state.get(id),
      );
    if (field?.options.length === 1)
      return element("input", { type: "checkbox", value: field.options[0].text });
    if (field?.options.length)
      return menu(
        field.options.map(({ text }) => text),
        state.get(id),
      );
    if (field?.typing?.offers.length) return menu(field.typing.offers, state.get(id));
    if (!field?.typing) return;
    const type = field.is_secret ? "password" : "text";
    return element("input", {
      type,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: false,
    });
  }

  addControl(row, control, field, onChange) {
    const id = row.dataset.row;
    const note = element("div", { className: "argsmith-note", id: `${id}:note` });
    control.setAttribute("aria-label", row.cells[0].textContent);
    control.setAttribute("aria-describedby", note.id);
    control.addEventListener("input", () => {
      this.state.set(id, control.type === "checkbox" && !control.checked ? "" : control.value);
      this.state.choose(this.command);
      onChange();
    });
    row.querySelector(".argsmith-value").append(control);
    row.querySelector(".argsmith-help").append(note);
    this.rows.set(id, { row, control, note, field });
  }

  reset() {
    for (const command of this.state.chainOf(this.command)) {
      const ids = [command.id, command.preset_id, ...command.fields.map(({ id }) => id)];
      for (const id of ids) this.state.set(id, "");
    }
  }

  show() {
    const { levels, findings, preset, open } = this.state.outcomeOf(this.command);
    const line = commandLine(levels);
    if (line.doubt && !this.asConfig.checked) findings.push({ doubt: line.doubt, ids: [] });
    const openFields = new Set(open);
    for (const [id, each] of this.rows) {
      const own = findings.filter(({ ids }) => ids.includes(id));
      showRow(
        each,
        this.state.get(id),
        own,
        preset.get(id),
        !each.field || openFields.has(each.field),
      );
    }
    const config = this.panel.querySelector(".argsmith-config");
    config.hidden = !this.asConfig.checked;
    config.querySelector("pre").textContent = this.asConfig.checked ? configFile(levels) : "";
    showLine(
      this.panel.querySelector(".argsmith-line pre"),
      this.asConfig.checked ? configLine(levels) : line.uses,
    );
    showVerdict(this.panel.querySelector(".argsmith-verdict"), findings);
  }
}

// A text from an old address joins the choices, so that it can be seen and marked.
function menu(choices, current) {
  const texts = new Set(["", ...choices, current]);
  return element("select", {}, ...[...texts].map((text) => new Option(text, text)));
}

function showRow({ row, control, note, field }, text, findings, fromPreset, isOpen) {
  if (control.type === "checkbox") control.checked = Boolean(text);
  else if (control.value !== text) control.value = text;
  const presetText =
    fromPreset && !field.is_section ? `preset: ${fromPreset.json || "a secret"}` : "";
  if (control.options) control.options[0].text = presetText;
  else control.placeholder = presetText || (field.typing?.hint ?? "");
  control.disabled = !isOpen;

  const refused = findings.find(({ refusal }) => refusal);
  control.setAttribute("aria-invalid", Boolean(refused));
  row.dataset.state = !isOpen
    ? "closed"
    : refused
      ? "refused"
      : findings.length
        ? "doubtful"
        : text
          ? "set"
          : "";
  note.textContent =
    refused?.refusal ?? (findings.length ? `Not checked: ${findings[0].doubt}` : "");
}

// A line may break between two uses, but not inside one.
function showLine(pre, uses) {
  const spans = uses.map((words) => element("span", {}, words.map(shellWord).join(" ")));
  pre.replaceChildren(...spans.flatMap((span) => [" ", span]).slice(1));
}

function showVerdict(list, findings) {
  const item = (className, label, text = "") =>
    element("li", { className }, element("b", {}, label), " ", element("span", {}, text));
  const refusals = findings.filter(({ refusal }) => refusal);
  const doubts = findings.filter(({ doubt }) => doubt);
  const items = [
    ...refusals.map(({ refusal }) => item("argsmith-refused", "error:", refusal)),
    ...doubts.map(({ doubt }) => item("argsmith-doubtful", "Not checked:", doubt)),
  ];
  if (!items.length) items.push(item("argsmith-accepted", "The parser's checks pass."));
  // A screen reader reads the list out whenever it changes.
  if (list.textContent !== items.map((each) => each.textContent).join(""))
    list.replaceChildren(...items);
}

const pageState = new State(JSON.parse(document.querySelector(".argsmith-commands").textContent));
const builders = [...document.querySelectorAll(".argsmith-table")].map(
  (table) =>
    new Builder(table, pageState, () => {
      builders.forEach((builder) => builder.show());
      pageState.saveSoon();
    }),
);
builders.forEach((builder) => builder.show());
