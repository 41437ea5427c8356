// A copy button for each example, and for what the builder writes.

const COPIED_FOR = 1500; // milliseconds

function copyButton(source, label) {
  const button = element("button", { type: "button", className: "argsmith-copy" }, "Copy");
  button.setAttribute("aria-label", label);
  button.addEventListener("click", () => {
    button.textContent = copyTextOf(source) ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (button.textContent = "Copy"), COPIED_FOR);
  });
  return button;
}

// `navigator.clipboard` is missing on a plain http server, where many such sites live.
function copyTextOf(source) {
  const write = (event) => {
    event.clipboardData.setData("text/plain", source.textContent.trimEnd());
    event.preventDefault();
  };
  getSelection().selectAllChildren(source);
  document.addEventListener("copy", write);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", write);
  if (isCopied) getSelection().removeAllRanges();
  return isCopied;
}

for (const example of document.querySelectorAll(".argsmith-example")) {
  const source = example.querySelector("pre") ?? example;
  source.after(copyButton(source, "Copy the example"));
}
