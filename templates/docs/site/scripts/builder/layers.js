// Lays what was typed for one command over its preset, as the parser lays flags over a preset.
//
// `typed` and `preset` are maps from the id of a field to a reading.

const SECTION_ON = { value: {}, shown: "{}", json: "{}", words: [] };

// Returns the fields that can take a value: none of another variant, or of a section set to off.
function openFields(command, typed, preset) {
  const chosen = new Map();
  const open = [];
  for (const field of command.fields) {
    const isInVariant = field.variants.every(
      ({ selector, value }) => chosen.get(selector) === value,
    );
    if (isInVariant && !field.sections.some((id) => typed.get(id)?.value === null)) {
      open.push(field);
      chosen.set(field.id, (typed.get(field.id) ?? preset.get(field.id) ?? field.default)?.value);
    }
  }
  return open;
}

// Returns the fields that exist, and for those that are given the reading that is in force.
function layered(command, typed, preset) {
  const open = openFields(command, typed, preset);
  const flags = new Map();
  for (const field of open.filter(({ id }) => typed.has(id))) {
    for (const id of field.sections) if (!flags.has(id)) flags.set(id, SECTION_ON);
    flags.set(field.id, typed.get(field.id));
  }
  const present = [];
  const given = new Map();
  for (const field of open) {
    if (!field.sections.every((id) => given.get(id)?.value)) continue;
    const implied = (field.is_section || field.is_selector) && field.default?.value !== null;
    const reading = over(flags.get(field.id), preset.get(field.id)) ?? (implied && field.default);
    present.push(field);
    if (reading) given.set(field.id, reading);
  }
  return { command, present, given, flags };
}

// Maps merge key by key, and null removes a key. Any other value is replaced whole.
function over(upper, lower) {
  const top = upper ?? lower;
  if (!top?.entries || top.refusal || top.doubt) return top;
  const entries = new Map([...(lower?.entries ?? []), ...top.entries]);
  return mapReading([...entries].filter(([, item]) => item.value !== null));
}

// Returns the object that rules speak of. `below` is that of the subcommand, under its name.
function givenValues({ present, given }, below) {
  const valueOf = ({ value, is_unknown }) => (value === undefined || is_unknown ? UNKNOWN : value);
  const own = present
    .filter(({ id }) => given.has(id))
    .map(({ id, name }) => [name, valueOf(given.get(id))]);
  return { ...Object.fromEntries(own), ...below };
}

// Returns the layers, without the values of the preset that give way to a flag.
function merged(command, typed, preset, below) {
  const level = layered(command, typed, preset);
  const loser = command.gives_way && displaced(level, below);
  if (!loser || !preset.has(loser)) return level;
  const kept = command.fields.filter(
    ({ id, sections }) => id !== loser && !sections.includes(loser),
  );
  const rest = kept.filter(({ id }) => preset.has(id)).map(({ id }) => [id, preset.get(id)]);
  return merged(command, typed, new Map(rest), below);
}

// Returns the id of a value from the preset that a flag displaces, or whose needs it breaks.
function displaced(level, below) {
  const { command, present, given, flags } = level;
  const idsOf = (names) => present.filter(({ name }) => names.includes(name)).map(({ id }) => id);
  const isLower = (id) => given.has(id) && !flags.has(id) && !given.get(id).is_off;
  const displaces = (id) => flags.has(id) && !flags.get(id).is_off && flags.get(id).value !== null;
  const rivalries = command.groups.map(({ members }) => members.map(({ id }) => id));
  for (const rule of command.rules.filter(({ giving_way }) => giving_way.length)) {
    if (verdictOn(rule.test, givenValues(level, below)) !== false) continue;
    const ids = idsOf(rule.giving_way);
    if (rule.giving_way.length > 1) rivalries.push(ids);
    else if (ids.some(isLower) && idsOf(rule.names).some((id) => flags.has(id))) return ids[0];
  }
  return rivalries.find((ids) => ids.some(displaces) && ids.some(isLower))?.find(isLower);
}
