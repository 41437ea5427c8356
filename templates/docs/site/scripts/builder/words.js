// Reads one word, as the converter that a `Reader` of `builder/data.py` describes.

const LARGEST_POWER = 1000; // of ten, in an integer such as `1e3`

function readWord(reader, word, wholeWord = word) {
  const named = new Map(reader.named).get(word.toLowerCase());
  if (named) return named;
  const reading = new Map(reader.exact).get(word) ?? READERS[reader.kind](reader, word, wholeWord);
  return { json: JSON.stringify(word), ...checked(reading, reader.checks) };
}

// A list that is written whole, in JSON or in Python, is left to the parser.
function readLiteral(word, doubt) {
  try {
    JSON.parse(word);
    return { doubt, json: word };
  } catch {
    return { doubt };
  }
}

function readListLiteral(word) {
  return (
    /^\s*[[(]/.test(word) && readLiteral(word, "the builder does not check a list in brackets")
  );
}

function readerAt(readers, index) {
  return readers[Math.min(index, readers.length - 1)];
}

function readList(reader, word) {
  const literal = reader.takes_literal && readListLiteral(word);
  if (literal) return literal;
  const items = reader.is_modern && !word.trim() ? [] : word.split(reader.separator);
  return listReading(
    items.map((item, index) => readWord(readerAt(reader.parts, index), item.trim(), word)),
  );
}

function readScalar(reader, word, wholeWord) {
  const has = (type) => reader.types.includes(type);
  if (has("boolean") && /^(true|false)$/i.test(word)) return booleanReading(/^t/i.test(word));
  const number = (has("integer") || has("number")) && readNumber(reader, word);
  if (number) return number;
  if (has("string")) return textReading(word);
  if (reader.blames_whole_word)
    return { refusal: reader.refusal.join(textReading(wholeWord).shown) };
  const isTooLarge = has("number") && (NOT_FINITE.test(word.trim()) || DECIMAL.test(word.trim()));
  return {
    refusal: worded(isTooLarge ? reader.not_finite : reader.refusal, textReading(word).shown),
  };
}

// Returns nothing if the word is no number of the reader's types.
function readNumber(reader, word) {
  const text = word.trim();
  const numeral = text.replaceAll("_", "");
  // Python also knows other scripts' digits, and has two rules for where an underscore may stand.
  const isUnusual = /[^ -~]/.test(word)
    ? /^[\P{L}e]*$/iu.test(text)
    : DECIMAL.test(numeral) && !DECIMAL.test(text);
  if (isUnusual) return { doubt: "the builder reads only plain digits" };
  if (reader.types.includes("integer")) {
    if (INTEGER.test(text)) return integerReading(BigInt(numeral));
    if (reader.is_modern && DECIMAL.test(text)) {
      const { digits, power } = exactDecimal(numeral);
      if (power >= 0 && power < LARGEST_POWER) return integerReading(digits * 10n ** BigInt(power));
    }
  }
  if (!reader.types.includes("number") || !(DECIMAL.test(text) || NOT_FINITE.test(text))) return;
  if (Number.isFinite(Number(numeral))) return floatReading(Number(numeral));
  if (!reader.is_modern) return { doubt: "the builder checks only finite numbers" };
}

const READERS = {
  scalar: readScalar,
  list: readList,
  json: (reader, word) => readLiteral(word, reader.doubt),
  // Checks and rules see the word itself, if the converter takes text.
  code: (reader, word) => ({
    ...(reader.types.length ? textReading(word) : {}),
    doubt: reader.doubt,
  }),
};
