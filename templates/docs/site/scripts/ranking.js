// Ranks the targets of all pages for a query such as `train --lr` or `mixed precision`.

// What a word of the query earns for the best way in which it fits a target.
const POINTS = {
  asTyped: 100,
  name: 70,
  command: 50,
  script: 40,
  partOfName: 15,
  help: 10,
  title: 5,
};
const PHRASE_POINTS = 30;
const SHORTEST_STEM = 3;

// `--loss-scale=2`, `args.loss_scale` and `$LOSS_SCALE` are all the same name.
function plainName(text) {
  return text
    .toLowerCase()
    .replace(/^(-+|args\.|\$)|=.*/g, "")
    .replaceAll("_", "-");
}

function wordsOf(text) {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

function startsAWord(word, words) {
  const stem = word.replace(/(?<=...)s$/, "");
  return words.some((each) =>
    stem.length < SHORTEST_STEM ? each === stem : each.startsWith(stem),
  );
}

function isNamed(name, target) {
  const names = target.names.map(plainName);
  return names.some(
    (each) => name === each || (target.kind === "map" && name.startsWith(`${each}.`)),
  );
}

// Returns the key of POINTS for how the word fits; nothing if it does not.
function fitOf(word, target, page) {
  const name = plainName(word);
  const parts = wordsOf(name);
  const isIn = (text) =>
    parts.length > 0 && parts.every((part) => startsAWord(part, wordsOf(text)));
  if (word.startsWith("-") && target.names.includes(word)) return "asTyped";
  if (isNamed(name, target)) return "name";
  if (!word.startsWith("-")) {
    if (target.scope.map(plainName).includes(name)) return "command";
    if (isNamed(name, page.targets[0])) return "script";
  }
  if (isIn(target.title)) return "partOfName";
  if (isIn(target.help)) return "help";
  if (isIn(page.title)) return "title";
}

// Words that stand together in the help, the earlier the better, or that make up a name.
function phrasePoints(words, target) {
  const at = ` ${wordsOf(target.help).join(" ")}`.indexOf(` ${wordsOf(words.join(" ")).join(" ")}`);
  const isName = words.length > 1 && isNamed(plainName(words.join("-")), target);
  return (at < 0 ? 0 : PHRASE_POINTS / (1 + at / 10)) + (isName ? POINTS.name : 0);
}

// Returns the targets that fit the most words, best first. Its place alone makes no target fit.
function ranked(query, pages) {
  const words = query.split(/\s+/).filter((word) => word && !/^python[\d.]*$/.test(word));
  const found = [];
  for (const page of pages) {
    for (const target of page.targets) {
      const fits = words.map((word) => fitOf(word, target, page));
      const own = words.filter((_, index) => ["partOfName", "help"].includes(fits[index]));
      if (own.length || fits.includes("name") || fits.includes("asTyped")) {
        const points = fits.reduce((sum, fit) => sum + (POINTS[fit] ?? 0), 0);
        const bonus = own.length ? phrasePoints(own, target) : 0;
        found.push({ page, target, count: fits.filter(Boolean).length, points: points + bonus });
      }
    }
  }
  const most = found.reduce((count, each) => Math.max(count, each.count), 0);
  return found.filter((each) => each.count === most).sort((a, b) => b.points - a.points);
}
