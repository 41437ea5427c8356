// Lists the flags, commands and variables of PAGES that fit the query, above Sphinx's own results.

const MOST_RESULTS = 40;

function resultItem({ page, target }) {
  const owner = target.kind === "script" ? "" : `${page.name} ${target.command}`.trim();
  const href = addressOf(page, target.id);
  return element(
    "li",
    {},
    element("a", { href }, element("code", {}, target.title)),
    " ",
    element("span", {}, element("code", {}, owner), " ", page.title),
    element("p", {}, target.help),
  );
}

// Sphinx fetches its summaries, which browsers forbid for a page that was opened as a file.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

const query = new URLSearchParams(location.search).get("q") ?? "";
const results = ranked(query, PAGES);
if (results.length) {
  const list = element("ol", {}, ...results.slice(0, MOST_RESULTS).map(resultItem));
  const section = element("section", { className: "argsmith-results" });
  section.append(element("h2", {}, `Flags and commands for “${query}”`), list);
  if (results.length > MOST_RESULTS) {
    const more = `${results.length - MOST_RESULTS} more fit. Add the name of a script to narrow them.`;
    section.append(element("p", {}, more));
  }
  document.getElementById("search-results").before(section);
}
