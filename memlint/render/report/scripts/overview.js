// The first view: a card for each question.
"use strict";

function linksCard() {
  if (!notes.length) return empty("No notes yet", "Their links will be counted here.");
  const count = (condition) => notes.filter(CONDITIONS[condition][1]).length;
  const parts = ["linked", "alone", "orphan"].map((name) => [name, count(name)]);
  const labels = { linked: "linked", alone: "on their own", orphan: "orphaned", twin: "duplicate or similar" };
  const entry = ([name, count]) => count > 0 && [name, `${number(count)} ${labels[name]}`, `#notes?show=${name}`];
  return [shareBar(parts), legend([...parts, ["twin", count("twin")]].map(entry).filter(Boolean))];
}

const overviewView = {
  prepare() {
    replace($("#decay"), decayCard());
    replace($("#first"), planCard());
    replace($("#connected"), linksCard());
    replace($("#changed"), historyCard());
  },
};
