// Which notes the agent was shown, opened or was stopped by, on the machine that made the report.
"use strict";

const USES = { shown: "shown", opened: "opened", enforced: "enforced", recurred: "ignored" };

function useText(page) {
  const counts = Object.entries(USES).filter(([use]) => page.uses[use]);
  return counts.map(([use, label]) => `${label} ${number(page.uses[use])}×`).join(", ") || "never";
}

function useCard() {
  if (totals.sessions === null) return empty("Use is left out", "It stays on its machine. `memlint status` has it.");
  if (!totals.sessions)
    return empty(
      "No session is recorded yet",
      "After `memlint link`, hooks count the notes that an agent is shown or opens.",
    );
  const all = sum(Object.values(totals.notes));
  const most = notes.filter((note) => note.useCount).sort((a, b) => b.useCount - a.useCount);
  const share = html("b", {}, `${number(totals.used)} of ${plural(all, "note")}`);
  return [
    html("p.lead", {}, "The agent met ", share, ` in ${plural(totals.sessions, "session")} on this machine.`),
    shareChart([
      ["used", totals.used, "used", "#notes?show=used&sort=use"],
      ["unused", all - totals.used, "never used", "#notes?show=unused"],
    ]),
    briefList(
      "Most used",
      most.slice(0, 3).map((note) => [pageLink(note, "a", note.title), useText(note)]),
    ),
  ];
}
