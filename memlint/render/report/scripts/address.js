// The address holds the view, its filters and the open note, so Back works and any state can be linked to.
"use strict";

const PLACE = /(?<![^\s(])([^\s(:]+\.md(?::\d+)?)/;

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

/**
 * Each step of history has an `id`, under which its scroll position is kept, and a `depth`: how many steps back the
 * view lies over which its note is open. That is 0 if no note is open, or if the step before is unknown.
 */
function currentStep() {
  if (!history.state) history.replaceState({ id: Math.random(), depth: 0 }, "");
  return history.state;
}

const announce = (cause) => dispatchEvent(new CustomEvent("addresschange", { detail: cause }));

/** Go to an address. It adds a step to Back only if it differs from this one. */
function go(address) {
  if (address !== (location.hash || "#overview")) {
    const { depth } = currentStep();
    const isRooted = depth > 0 || !currentAddress().params.has("note");
    const opensNote = new URLSearchParams(address.split("?")[1]).has("note");
    history.pushState({ id: Math.random(), depth: opensNote && isRooted ? depth + 1 : 0 }, "", address);
  }
  announce("link");
}

/** Change the parameters of this step. */
function amend(changes) {
  history.replaceState(currentStep(), "", addressWith(changes));
  announce("amendment");
}

const openNote = (path, line) => go(addressWith({ note: path, line }));

/** Return to the view under the open note, so that Back leads to no closed one. */
function leaveNote() {
  const { depth } = currentStep();
  if (depth) history.go(-depth);
  else amend({ note: "", line: "", as: "" });
}

/** Follow a link within the page. A note opens over the view that is shown. */
function followLink(event) {
  const address = event.target.closest("a[href^='#']")?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const params = new URLSearchParams(address.split("?")[1]);
  if (params.has("note")) openNote(params.get("note"), params.get("line"));
  else go(address);
}

const addressOf = (view, params) => `#${view}?${new URLSearchParams(params)}`;
const noteAddress = (note, line) => addressOf("notes", line ? { note, line } : { note });
const pageLink = (page, selector, ...children) => html(selector, { href: noteAddress(page.path) }, children);

/** `path:line`, which opens its file there if the report has it. `now` is the path that the file has today. */
function pathLink(path, line, now = path) {
  const cut = path.lastIndexOf("/") + 1;
  const parts = [html("span.folder", {}, path.slice(0, cut)), html("wbr"), path.slice(cut), line && `:${line}`];
  return pageAt.has(now) ? html("a.path", { href: noteAddress(now, line) }, parts) : html("span.path", {}, parts);
}

/** A message, in which each `path` or `path:line` of the report is a link. A bare name could be in any folder. */
function withLinks(message) {
  const linked = (part, place) => {
    const [path, line] = part.split(":");
    return place % 2 && /[/:]/.test(part) && pageAt.has(path) ? pathLink(path, line) : part;
  };
  return withCode(message).map((part) => (typeof part === "string" ? part.split(PLACE).map(linked) : part));
}
