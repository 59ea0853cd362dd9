// What the notes say of the code, and whether it holds.
"use strict";

const VERDICTS = { broken: "broken", unknown: "unknown", holds: "hold" };
const NO_CLAIMS = ["No claims to check", "A claim is a path, name, command or value that a note took from the code."];

const claims = Object.keys(VERDICTS).flatMap((verdict) =>
  pages.flatMap((page) => page.claims.filter((claim) => claim.verdict === verdict)),
);

/** What the code says now, or where it agrees. */
function verdictText({ verdict, text, now, evidence, broken_by }) {
  if (verdict === "broken")
    return [withCode(now), broken_by && [" Since commit ", html("code", {}, broken_by.slice(0, 8)), "."]];
  const place = evidence && html("span.path", {}, evidence.path, evidence.line && `:${evidence.line}`);
  return [
    html("code", {}, text),
    verdict === "holds" ? place && [" at ", place] : " The history that would tell is missing.",
  ];
}

function claimEntry(claim) {
  const tag = html(claim.verdict === "broken" ? "span.tag.error" : "span.tag", {}, claim.verdict);
  return gradedEntry(tag, claim, claim.kind, verdictText(claim));
}

function claimsCard() {
  const total = sum(Object.values(totals.claims));
  if (!total) return empty(...NO_CLAIMS);
  const wrong = pages.filter((page) => page.broken.length);
  // Each session is misled by what always loads.
  const urgency = (page) => 1e6 * report.loaded.includes(page.path) + page.useCount + page.broken.length;
  wrong.sort((a, b) => urgency(b) - urgency(a));
  const part = ([verdict, label]) => [verdict, totals.claims[verdict], label, addressOf("claims", { verdict })];
  const example = ({ broken: [claim] }) =>
    html("div.entry", {}, pathLink(claim.path, claim.line), html("p", {}, withCode(claim.now)));
  const lead = totals.claims.broken
    ? ["The code contradicts ", html("b", {}, `${number(totals.claims.broken)} of ${plural(total, "claim")}`), "."]
    : `The code contradicts none of ${plural(total, "claim")}. What it can't confirm is not counted.`;
  return [html("p.lead", {}, lead), shareChart(Object.entries(VERDICTS).map(part)), wrong.slice(0, 2).map(example)];
}

const claimsView = gradedView({
  noun: "claim",
  items: claims,
  grade: "verdict",
  kind: "kind",
  grades: Object.keys(VERDICTS),
  counts: totals.claims,
  build: claimEntry,
  nothing: claims.length ? ["No such claim", "Try another verdict or kind."] : NO_CLAIMS,
});
