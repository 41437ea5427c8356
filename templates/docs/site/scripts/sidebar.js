// Fills the sidebar with SCRIPTS, the pages of the site.

function scriptLinks(script) {
  const link = (id, className, name, note) =>
    element(
      "a",
      { href: addressOf(script, id), className },
      element("code", {}, name),
      " ",
      element("span", {}, note),
    );
  const commands = script.commands.map(({ id, name, aliases }) =>
    link(id, "argsmith-command", name, aliases.length ? `or ${aliases.join(", ")}` : ""),
  );
  const own = link("", "", script.name, script.title);
  return element("div", { className: "argsmith-script" }, own, ...commands);
}

const list = document.querySelector(".argsmith-scripts");
const others = SCRIPTS.filter((script) => script.module !== list.dataset.current);
list.append(...others.map(scriptLinks));
list.hidden = others.length === 0;

// On a narrow screen the sidebar is a drawer, which would cover the place that was picked.
document.querySelector(".argsmith-sidebar").addEventListener("click", (event) => {
  if (event.target.closest("a")) document.getElementById("__navigation").checked = false;
});
