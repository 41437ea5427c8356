// The filter box of each table. A row stays if it, its group or its entry has every word.

function searchable(text) {
  return text.toLowerCase().replaceAll("_", "-");
}

function wordsOfRow(row) {
  const link = row.querySelector("th a");
  const entry = link && document.getElementById(link.getAttribute("href").slice(1));
  const parts = [row.parentElement.rows[0], row.cells[0], row.querySelector(".argsmith-help")];
  parts.push(...(entry?.querySelectorAll(":scope > :is(h3, h4, p)") ?? []));
  return searchable(parts.map((part) => part.textContent).join(" "));
}

function addFilter(table) {
  const box = table.querySelector(".argsmith-filter");
  const input = box.querySelector("input");
  const rows = [...table.querySelectorAll("[data-row]")];
  const texts = new Map(rows.map((row) => [row, wordsOfRow(row)]));
  input.addEventListener("input", () => {
    const words = searchable(input.value).split(/\s+/).filter(Boolean);
    for (const [row, text] of texts) row.hidden = !words.every((word) => text.includes(word));
    for (const group of table.querySelectorAll("tbody")) {
      group.hidden = !group.querySelector("[data-row]:not([hidden])");
    }
    const count = rows.filter((row) => !row.hidden).length;
    box.querySelector("span").textContent = words.length ? `${count} of ${rows.length}` : "";
  });
  box.hidden = false;
}

document.querySelectorAll(".argsmith-table").forEach(addFilter);
