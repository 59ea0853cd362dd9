// Showing what the address asks for, and the keys that work everywhere.
"use strict";

// A view's `prepare` runs when it is first shown, and its `draw` whenever its filters change.
const VIEWS = {
  overview: overviewView,
  plan: planView,
  notes: notesView,
  claims: claimsView,
  findings: findingsView,
  links: linksView,
  history: historyView,
};
const drawnWith = new Map();
let shownStep;

function drawView(name, section, params) {
  if (!drawnWith.has(name)) VIEWS[name].prepare();
  const filters = {};
  for (const control of $$("[name]", section)) {
    const value = params.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
    if (control.selectedIndex === -1) control.value = "";
    filters[control.name] = control.value;
  }
  if (drawnWith.get(name) !== JSON.stringify(filters)) VIEWS[name].draw?.(filters);
  drawnWith.set(name, JSON.stringify(filters));
}

/** `cause` is "link", "amendment", or nothing for a step of history. */
function showAddress(cause) {
  if (shownStep) rememberPosition(shownStep.id);
  shownStep = currentStep();
  const { view: wanted, params } = currentAddress();
  const name = Object.hasOwn(VIEWS, wanted) ? wanted : "overview";
  const section = $(`#view-${name}`);
  const startsAtTop = section.hidden || (cause === "link" && !params.has("note"));
  for (const other of $$("main > section")) other.hidden = other !== section;
  for (const link of $$("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  drawView(name, section, params);
  showInReader(params);
  if (startsAtTop) scrollTo(0, 0);
  if (!cause) restorePosition(shownStep.id, section);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || $("#reader").open) return;
  const search = $("#view-notes [name=q]");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    if ($("#view-notes").hidden) go("#notes");
    search.focus();
    search.select();
  } else if (step && !$("#view-notes").hidden && !event.target.matches("select")) {
    event.preventDefault();
    const stops = [search, ...$$("#note-list a, #note-list button:not([hidden])")];
    stops[Math.max(0, stops.indexOf(event.target)) + step]?.focus();
  }
}

function onReaderClosed({ target }) {
  if (!target.open && pageAt.has(currentAddress().params.get("note"))) leaveNote();
}

function onLeaving() {
  rememberPosition(shownStep.id);
  storePositions();
}

addEventListener("popstate", () => showAddress());
addEventListener("addresschange", ({ detail }) => showAddress(detail));
addEventListener("pagehide", onLeaving);
addEventListener("click", followLink);
addEventListener("keydown", onKey);
$("main").addEventListener("input", ({ target }) => amend({ [target.name]: target.value }));
$("#theme").addEventListener("click", switchTheme);
$("#reader").addEventListener("close", onReaderClosed);
$("#reader").addEventListener("click", ({ target, currentTarget }) => target === currentTarget && target.close());
showAddress();
