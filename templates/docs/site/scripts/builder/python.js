// Values as Python reads and shows them.
//
// A reading is what some text gives: its `value`, how an error has it `shown`, and its `json` for a
// config file. One that cannot be read has a `refusal` or a `doubt` instead of a value.

const LONGEST_SHOWN = 80;
const DIGITS = String.raw`\d+(?:_\d+)*`;
const INTEGER = new RegExp(`^[+-]?${DIGITS}$`);
const DECIMAL = new RegExp(
  `^[+-]?(?:${DIGITS}\\.?|(?:${DIGITS})?\\.${DIGITS})(?:e[+-]?${DIGITS})?$`,
  "i",
);
const NOT_FINITE = /^[+-]?(inf|infinity|nan)$/i;

function textReading(text) {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`);
  const shown = quote + escaped.replace(/(?! )[\p{C}\p{Z}]/gu, pythonEscape) + quote;
  return { value: text, shown, json: JSON.stringify(text) };
}

function pythonEscape(character) {
  const code = character.codePointAt(0);
  const [letter, width] = code < 0x100 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
  const named = { "\n": "n", "\r": "r", "\t": "t" }[character];
  return `\\${named ?? letter + code.toString(16).padStart(width, "0")}`;
}

function integerReading(digits) {
  const text = digits.toString();
  const value = Number(digits);
  if (!Number.isSafeInteger(value))
    return { doubt: "the number is too large to check", json: text };
  return { value, shown: text, json: text };
}

function floatReading(value) {
  const [mantissa, exponent] = value.toExponential().split("e");
  let text = Object.is(value, -0) ? "-0" : String(value);
  if (exponent < -4 || exponent >= 16)
    text = `${mantissa}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}`;
  else if (Number.isInteger(value)) text += ".0";
  return { value, shown: text, json: text };
}

function booleanReading(value) {
  return { value, shown: value ? "True" : "False", json: String(value) };
}

const NULL_READING = { value: null, shown: "None", json: "null" };

// The first item that cannot be read speaks for the whole.
function wholeReading(items, value, shown, json) {
  const { refusal, doubt } = items.find((item) => item.refusal || item.doubt) ?? {};
  return refusal || doubt ? { refusal, doubt, json } : { value, shown, json };
}

function listReading(items) {
  const joined = (key) => `[${items.map((item) => item[key]).join(", ")}]`;
  return wholeReading(
    items,
    items.map((item) => item.value),
    joined("shown"),
    joined("json"),
  );
}

function mapReading(entries) {
  const joined = (key) =>
    `{${entries.map(([name, item]) => `${textReading(name)[key]}: ${item[key]}`).join(", ")}}`;
  const value = Object.fromEntries(entries.map(([name, item]) => [name, item.value]));
  const items = entries.map(([, item]) => item);
  return { ...wholeReading(items, value, joined("shown"), joined("json")), entries };
}

// Returns a decimal numeral as `digits` times ten to the `power`, exactly.
function exactDecimal(numeral) {
  const [, sign, whole, fraction = "", exponent = "0"] =
    /^([+-]?)(\d*)(?:\.(\d*))?(?:e(.*))?$/i.exec(numeral);
  const significant = (whole + fraction).replace(/0+$/, "");
  const power = significant ? Number(exponent) + whole.length - significant.length : 0;
  return { digits: BigInt(`${sign}0${significant}`), power };
}

// Returns a message with a value in its place, cut short as the parser cuts it.
function worded(message, shown) {
  const characters = [...shown];
  const isLong = characters.length > LONGEST_SHOWN;
  return message.join(isLong ? `${characters.slice(0, LONGEST_SHOWN - 3).join("")}...` : shown);
}
