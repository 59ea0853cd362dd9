// The address holds the view, its filters and the open note, so Back works and any state can be linked to.
"use strict";

function currentAddress() {
  const [view, query] = location.hash.slice(1).split("?");
  return { view: view || "overview", params: new URLSearchParams(query) };
}

/** The current address with some parameters changed. An empty value removes one. */
function addressWith(changes) {
  const { view, params } = currentAddress();
  for (const [name, value] of Object.entries(changes)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  return params.size ? `#${view}?${params}` : `#${view}`;
}

function openPage(page) {
  location.hash = addressWith({ note: page.path });
}

function pageLink(page, selector, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    openPage(page);
  };
  return html(selector, { href: `#notes?${new URLSearchParams({ note: page.path })}`, onclick }, children);
}

/** A path, which opens its file if the report has it. Its folder is fainter, and the first to give way. */
function pathLink(path, page) {
  const cut = path.lastIndexOf("/") + 1;
  const parts = [html("span.folder", {}, path.slice(0, cut)), html("span", {}, path.slice(cut))];
  return page ? pageLink(page, "a.path", parts) : html("span.path", {}, parts);
}
