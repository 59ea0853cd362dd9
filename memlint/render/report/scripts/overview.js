// The first view: a card for each question.
"use strict";

function linksCard() {
  if (!notes.length) return empty("No notes yet", "Their links will be counted here.");
  const part = (show, label) => [show, notes.filter(CONDITIONS[show][1]).length, label, addressOf("notes", { show })];
  const hubs = notes
    .filter((note) => neighbours(note).length)
    .sort((a, b) => neighbours(b).length - neighbours(a).length);
  const line = (note) => [pageLink(note, "a", note.title), plural(neighbours(note).length, "link")];
  const parts = [part("linked", "linked"), part("alone", "on their own"), part("orphan", "orphaned")];
  return [
    shareChart(parts, [part("twin", "duplicate or similar")]),
    briefList("Most linked", hubs.slice(0, 3).map(line)),
  ];
}

function commonestTypes() {
  const types = tally(notes.map((note) => note.kind)).slice(0, 6);
  const entry = ([kind, count]) =>
    html("li", {}, html("a", { href: addressOf("notes", { kind }) }, `${number(count)} ${kind}`));
  return html("ul.legend", { "aria-label": "Commonest types" }, types.map(entry));
}

const overviewView = {
  prepare() {
    $("#believed").append(commonestTypes());
    replace($("#false"), claimsCard());
    replace($("#used"), useCard());
    replace($("#first"), planCard());
    replace($("#decay"), decayCard());
    replace($("#changed"), historyCard());
    replace($("#connected"), linksCard());
  },
};
