// Tests a value against a schema: a list of the constraints of argsmith's `model/values.py`.

// Stands for a value that is given but not known. A test that needs it throws it.
const UNKNOWN = Symbol("unknown");

// Returns true or false; undefined if the answer needs something unknown.
function verdictOn(schema, value) {
  try {
    return accepts(schema, value);
  } catch (error) {
    if (error === UNKNOWN || error instanceof SyntaxError) return undefined; // a pattern, perhaps
    throw error;
  }
}

function accepts(schema, value) {
  return schema.every((constraint) => {
    if (value === UNKNOWN) throw UNKNOWN;
    const test = TESTS.any[constraint.kind] ?? TESTS[typeOf(value)]?.[constraint.kind];
    return test ? test(constraint, value) : true; // one about another type holds
  });
}

function typeOf(value) {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

// Returns a text that is the same for values that are equal in JSON.
function identity(value) {
  const sorted = (_, part) =>
    typeOf(part) === "object" ? Object.fromEntries(Object.entries(part).sort()) : part;
  return JSON.stringify(value, sorted);
}

function compares(number, { operator, limit }) {
  return { ">=": number >= limit, ">": number > limit, "<=": number <= limit, "<": number < limit }[
    operator
  ];
}

function isMultiple(number, factor) {
  const [a, b] = [number, factor].map((each) => exactDecimal(String(each)));
  const scaled = ({ digits, power }) => digits * 10n ** BigInt(power - Math.min(a.power, b.power));
  return scaled(a) % scaled(b) === 0n;
}

function matches({ source }, text) {
  return new RegExp(source, "u").test(text);
}

function membersMeet(schema, object, isMeant) {
  return Object.keys(object).every((key) => !isMeant(key) || accepts(schema, object[key]));
}

const TESTS = {
  any: {
    Types: ({ names }, value) =>
      names.includes(typeOf(value)) || (names.includes("integer") && Number.isInteger(value)),
    Choices: ({ values }, value) => values.map(identity).includes(identity(value)),
    Not: ({ schema }, value) => !accepts(schema, value),
    AnyOf: ({ options }, value) => options.some((each) => accepts(each, value)),
    OneOf: ({ options }, value) => options.filter((each) => accepts(each, value)).length === 1,
    Conditional: ({ test, then, otherwise }, value) =>
      accepts(accepts(test, value) ? then : otherwise, value),
  },
  number: {
    Bound: (bound, number) => compares(number, bound),
    MultipleOf: ({ factor }, number) => isMultiple(number, factor),
  },
  string: {
    Size: (size, text) => size.of !== "string" || compares([...text].length, size),
    Pattern: matches,
  },
  array: {
    Size: (size, items) => size.of !== "array" || compares(items.length, size),
    Unique: (_, items) => new Set(items.map(identity)).size === items.length,
    Item: ({ index, schema }, items) => items.length <= index || accepts(schema, items[index]),
    Items: ({ start, schema }, items) => items.slice(start).every((item) => accepts(schema, item)),
    Contains: ({ schema, least, most = Infinity }, items) => {
      const count = items.filter((item) => accepts(schema, item)).length;
      return least <= count && count <= most;
    },
  },
  object: {
    Size: (size, object) => size.of !== "object" || compares(Object.keys(object).length, size),
    HasKey: ({ name }, object) => Object.hasOwn(object, name),
    Member: ({ name, schema }, object) =>
      !Object.hasOwn(object, name) || accepts(schema, object[name]),
    Dependent: ({ name, then }, object) => !Object.hasOwn(object, name) || accepts(then, object),
    Keys: ({ schema }, object) => Object.keys(object).every((key) => accepts(schema, key)),
    MatchingMembers: ({ pattern, schema }, object) =>
      membersMeet(schema, object, (key) => matches(pattern, key)),
    OtherMembers: ({ names, patterns, schema }, object) =>
      membersMeet(
        schema,
        object,
        (key) => !names.includes(key) && !patterns.some((each) => matches(each, key)),
      ),
  },
};

// Returns the reading, or a refusal for the first check that its value fails.
function checked(reading, checks) {
  if (reading.value === undefined || reading.is_unknown) return reading;
  for (const { test, message } of checks) {
    const verdict = verdictOn(test, reading.value);
    if (verdict === undefined) return { ...reading, doubt: "this browser cannot test its pattern" };
    if (!verdict) return { ...reading, refusal: worded(message, reading.shown) };
  }
  return reading;
}
