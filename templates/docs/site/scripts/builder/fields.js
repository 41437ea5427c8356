// Reads the text of one field. The result is a reading that also has its `words` on the line.

const PLAIN_NEGATIVE = /^-(\d+|\d*\.\d+)$/; // every argparse takes this for a value

// Returns nothing if the text gives nothing.
function readField(field, text) {
  const reading = field.typing ? FORMS[field.typing.form](field, text) : readOption(field, text);
  if (!reading) return;
  const isSpecial = reading.words.some((word) => word.includes("\0") || word.endsWith("=--"));
  const doubt = field.doubt ?? (isSpecial ? "not every parser can be given that word" : undefined);
  return doubt ? { words: reading.words, json: reading.json, doubt } : reading;
}

function readOption(field, text) {
  const option = field.options.find((each) => each.text === text);
  if (!option) return { words: [], doubt: `“${text}” is none of its choices, and is left out` };
  return { ...option.reading, words: option.words, is_off: option.is_off };
}

// Splits at spaces. Quotes keep a word together.
function splitWords(text) {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function readItem({ readers, prefix, choice }, word, index = 0, key = "") {
  let reading = readWord(readerAt(readers, index), word);
  if (choice && !reading.refusal) reading = checked(reading, [choice]);
  return reading.refusal
    ? { json: reading.json, refusal: prefix.join(key) + reading.refusal }
    : reading;
}

// Returns the reading with one use of the flag, or of the positional.
function used(reading, field, words, flag = field.label) {
  const dashed = words.filter((word) => word.startsWith("-"));
  if (!field.is_positional && words.length === 1 && dashed.length) {
    return { ...reading, words: [`${flag}=${words[0]}`] };
  }
  const line = field.is_positional ? words : [flag, ...words];
  if (dashed.every((word) => PLAIN_NEGATIVE.test(word))) return { ...reading, words: line };
  return {
    words: line,
    json: reading.json,
    doubt: "a word that starts with a dash may pass for a flag",
  };
}

function readOne(field, text) {
  const word = /^(''|"")$/.test(text) ? "" : text;
  return used(readItem(field.typing, word), field, [word]);
}

// Returns the reading of a word that stands for a whole list; nothing if it is one item.
function readWhole(typing, word) {
  if (typing.null_words.includes(word)) return NULL_READING;
  return typing.takes_literal && readListLiteral(word);
}

function listWords(typing, text) {
  return readWhole(typing, text) ? [text] : splitWords(text);
}

function readMany(field, text) {
  const { typing } = field;
  const words = listWords(typing, text);
  if (!words.length) return;
  const whole = words.length === 1 && readWhole(typing, words[0]);
  if (whole) return used(whole, field, words);
  const list = listReading(
    words.slice(0, typing.count).map((word, index) => readItem(typing, word, index)),
  );
  // The parser misses a word before it reads any, and meets a further one after it has read them.
  const isMiscounted =
    words.length < typing.count || (words.length > typing.count && !list.refusal);
  return used(isMiscounted ? { json: list.json, ...wrongCount(field, words) } : list, field, words);
}

function wrongCount({ typing, is_positional }, words) {
  const further = words.slice(typing.count);
  if (!further.length && !is_positional) return { refusal: typing.too_few };
  if (further.length && typing.too_many.length)
    return { refusal: typing.too_many.join(further.join(" ")) };
  return { doubt: `it takes ${typing.count} words` };
}

function readEach(field, text) {
  const { typing } = field;
  const words = listWords(typing, text);
  if (words.length === 1 && readWhole(typing, words[0])) return readMany(field, text);
  const read = (word) =>
    readWhole(typing, word) ? { doubt: `${word} is a whole list` } : readItem(typing, word);
  const uses = words.map((word) => used(read(word), field, [word]));
  if (uses.length) return { ...listReading(uses), words: uses.flatMap((use) => use.words) };
}

function readKeys(field, text) {
  const pairs = splitWords(text).map((word) => /^([^=\s]+)=(.*)$/s.exec(word));
  if (pairs.includes(null))
    return { words: [], doubt: "write key=value; until then it is left out" };
  const entries = new Map();
  for (const [, key, word] of pairs) {
    const item = ["null", "None"].includes(word)
      ? NULL_READING
      : readItem(field.typing, word, 0, key);
    entries.set(key, used(item, field, [word], `${field.label}.${key}`));
  }
  const words = [...entries.values()].flatMap((use) => use.words);
  if (entries.size) return { ...mapReading([...entries]), words };
}

const FORMS = { one: readOne, many: readMany, each: readEach, keys: readKeys };
