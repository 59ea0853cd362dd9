// Freshness today, and over the year ahead if no note is touched.
"use strict";

const STATES = ["expired", "stale", "fresh", "unknown"];
const SOON = 30; // days

function stateIn(days, { decay }) {
  if (decay.expired_in !== null && days >= decay.expired_in) return "expired";
  if (decay.stale_in !== null && days >= decay.stale_in) return "stale";
  return decay.state;
}

const fadesSoon = (page) => page.decay?.state === "fresh" && stateIn(SOON, page) !== "fresh";
const daysLeft = ({ decay }) => Math.min(decay.stale_in ?? Infinity, decay.expired_in ?? Infinity);

function statesIn(days) {
  const counts = Object.fromEntries(STATES.map((state) => [state, 0]));
  for (const note of notes) counts[stateIn(days, note)] += 1;
  return counts;
}

function decayCard() {
  if (!notes.length) return empty("No notes yet", "`memlint add` writes the first one.");
  const now = statesIn(0);
  const soon = notes.filter(fadesSoon).length;
  const columns = Array.from({ length: 27 }, (_, fortnight) => ({
    title: longDate(today + fortnight * 14 * DAY),
    tick: { 0: "Today", 13: "In 6 months", 26: "In a year" }[fortnight],
    parts: statesIn(fortnight * 14),
  }));
  const next = notes.filter((note) => note.decay.state === "fresh" && daysLeft(note) < Infinity);
  next.sort((a, b) => daysLeft(a) - daysLeft(b));
  if (!next.length && !now.stale && !now.expired) {
    if (now.unknown) return empty("Ages are unknown", "Freshness is worked out from git history.");
    return empty("Nothing decays", "These notes hold until they are changed. `decay` and `expires` set a limit.");
  }
  const drawn = STATES.filter((state) => columns.some((column) => column.parts[state]));
  return [
    html(
      "p.lead",
      {},
      "Left alone, ",
      soon ? html("a", { href: "#notes?show=soon" }, html("b", {}, plural(soon, "fresh note"))) : "no fresh note",
      ` will go stale or expire within ${SOON} days.`,
    ),
    columnChart("Notes by state, every two weeks for the year ahead", columns),
    legend(
      drawn.map((state) => [state, `${number(now[state])} ${state}`, `#notes?show=${state}`]),
      "notes today",
    ),
    briefList("Next to go stale", next.slice(0, 3).map(nextToFade)),
  ];
}

function nextToFade(note) {
  const verb = daysLeft(note) === note.decay.expired_in ? "expires" : "stale";
  return [pageLink(note, "a", note.title), `${verb} in ${plural(daysLeft(note), "day")}`];
}
