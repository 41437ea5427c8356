// Finds what the parser would say of a line, and which of the typed values the line needs.
//
// A finding has a `refusal` in the parser's words or a `doubt`, and the `ids` of the fields at fault.

function* valueFindings({ present, given, flags }) {
  for (const { id, label, checks } of present.filter((field) => flags.has(field.id))) {
    const reading = given.get(id);
    const { refusal, doubt } = reading.refusal ? reading : checked(reading, checks);
    if (refusal) yield { refusal, ids: [id] };
    else if (doubt) yield { doubt: `${label}: ${doubt}`, ids: [id] };
  }
}

function* missingFindings({ command, given }, hasSubcommand) {
  const missing = command.required.filter(({ id }) => (id ? !given.has(id) : !hasSubcommand));
  if (!missing.length) return;
  const list = command.missing.join(missing.map(({ label }) => label).join(", "));
  yield { refusal: (!missing[0].id && command.no_subcommand) || list, ids: [] };
}

function* groupFindings({ command, present, given }) {
  for (const { members, missing } of command.groups) {
    const used = members.filter(({ id }) => given.has(id));
    const [first, second] = used.filter(({ id }) => !given.get(id).is_off);
    if (second) {
      const refusal = command.clash.replace(
        /{(\w+)}/g,
        (_, slot) => ({ first, second })[slot].label,
      );
      yield { refusal, ids: [first.id, second.id] };
    } else if (
      missing &&
      !used.length &&
      present.some(({ id }) => members.some((each) => each.id === id))
    ) {
      yield { refusal: missing, ids: [] };
    }
  }
}

function* ruleFindings({ command, present, flags }, values) {
  for (const { test, message, names } of command.rules) {
    const ids = present
      .filter(({ id, name }) => flags.has(id) && names.includes(name))
      .map(({ id }) => id);
    if (!test && !names.some((name) => Object.hasOwn(values, name))) continue;
    const verdict = test && verdictOn(test, values);
    if (verdict === false) yield { refusal: message, ids };
    if (verdict === undefined) yield { doubt: message, ids };
  }
}

// `chain` is a command and the subcommands that follow it; `presets` are those chosen for them.
function judged(chain, typed, presets) {
  const preset = new Map(presets.flatMap(({ values }) => values));
  const levels = [];
  const findings = [];
  let below = {};
  for (const command of [...chain].reverse()) {
    const level = merged(command, typed, preset, below);
    const values = givenValues(level, below);
    findings.unshift(
      ...valueFindings(level),
      ...missingFindings(level, levels.length > 0),
      ...groupFindings(level),
      ...ruleFindings(level, values),
      ...command.doubts.map((doubt) => ({ doubt, ids: [] })),
    );
    levels.unshift(level);
    below = { [command.name]: values };
  }
  return { levels, findings: [...findings, ...presetFindings(levels, presets)] };
}

function* presetFindings(levels, presets) {
  const known = new Set(levels.flatMap(({ command }) => command.fields.map(({ id }) => id)));
  const present = new Set(levels.flatMap((level) => level.present.map(({ id }) => id)));
  if (presets.length > 1) yield { doubt: "the builder does not combine presets", ids: [] };
  for (const { name, needs, is_partly_hidden } of presets) {
    if (is_partly_hidden)
      yield { doubt: `the preset ${name} sets what this page does not show`, ids: [] };
    if (
      needs.some((ids) => ids.some((id) => known.has(id)) && !ids.some((id) => present.has(id)))
    ) {
      yield { doubt: `the preset ${name} sets an option of another variant`, ids: [] };
    }
  }
}

// Returns a text that is the same for two lines if the script gets the same values from both.
function resultOf({ levels }) {
  const valueOf = (field, reading = field.default) => [
    field.id,
    !reading || reading.is_unknown,
    reading?.value,
  ];
  return identity(
    levels.map(({ present, given }) => present.map((f) => valueOf(f, given.get(f.id)))),
  );
}

// Returns the verdict on the shortest line that gives the script the same values.
function judgedShortest(chain, typed, presets) {
  let best = judged(chain, typed, presets);
  for (const field of chain.flatMap(({ fields }) => fields).reverse()) {
    if (field.is_always_written || typed.get(field.id)?.value === undefined) continue;
    const fewer = new Map([...typed].filter(([id]) => id !== field.id));
    const other = judged(chain, fewer, presets);
    const said = best.findings.map(({ refusal, doubt }) => refusal ?? doubt);
    const isNoWorse = other.findings.every(({ refusal, doubt }) => said.includes(refusal ?? doubt));
    if (isNoWorse && resultOf(other) === resultOf(best)) [best, typed] = [other, fewer];
  }
  return best;
}
