// Making elements. Text goes in as text, never as markup.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Returns the address of a place on a page, as seen from this page.
function addressOf(page, id) {
  const fragment = id ? `#${encodeURIComponent(id)}` : "";
  return document.documentElement.dataset.content_root + page.url + fragment;
}
