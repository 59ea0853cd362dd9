// Showing what the address asks for, and the keys that work everywhere.
"use strict";

// A view's `prepare` runs when it is first shown, and its `draw` whenever its filters change.
const VIEWS = { overview: overviewView, plan: planView, notes: notesView, links: linksView, history: historyView };
const drawnWith = new Map();

function showAddress() {
  const { view: wanted, params } = currentAddress();
  const name = Object.hasOwn(VIEWS, wanted) ? wanted : "overview";
  const section = $(`#view-${name}`);
  if (section.hidden) scrollTo(0, 0);
  for (const other of document.querySelectorAll("main > section")) other.hidden = other !== section;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;

  if (!drawnWith.has(name)) VIEWS[name].prepare();
  const filters = {};
  for (const control of section.querySelectorAll("[name]")) {
    const value = params.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
    if (control.selectedIndex === -1) control.value = "";
    filters[control.name] = control.value;
  }
  if (drawnWith.get(name) !== JSON.stringify(filters)) VIEWS[name].draw?.(filters);
  drawnWith.set(name, JSON.stringify(filters));
  showInReader(pageAt.get(params.get("note")));
}

/** Go to an address without adding a step to Back. */
function amendAddress(address) {
  history.replaceState(null, "", address);
  showAddress();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || $("#reader").open) return;
  const search = $("#view-notes [name=q]");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    if ($("#view-notes").hidden) {
      history.pushState(null, "", "#notes");
      showAddress();
    }
    search.focus();
    search.select();
  } else if (step && !$("#view-notes").hidden && !event.target.matches("select")) {
    event.preventDefault();
    const stops = [search, ...document.querySelectorAll("#note-list a, #note-list button:not([hidden])")];
    stops[Math.max(0, stops.indexOf(event.target)) + step]?.focus();
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

addEventListener("hashchange", showAddress);
addEventListener("keydown", onKey);
$("main").addEventListener("input", ({ target }) => amendAddress(addressWith({ [target.name]: target.value })));
$("#theme").addEventListener("click", switchTheme);
$("#reader").addEventListener("close", ({ target }) => target.open || amendAddress(addressWith({ note: "" })));
$("#reader").addEventListener("click", ({ target, currentTarget }) => target === currentTarget && target.close());
showAddress();
