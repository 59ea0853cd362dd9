// One file, opened: its facts, its text, its links and its history.
"use strict";

/** A long text would bury what is in it and below it. */
function jumpTo(selector, count, noun) {
  const onclick = () => ($(`#reader ${selector}`) ?? $("#reader .remark")).focus();
  return count > 0 && html("button", { onclick }, plural(count, noun));
}

function claimsFact({ claims }) {
  const count = (verdict) => claims.filter((claim) => claim.verdict === verdict).length;
  const parts = Object.entries(VERDICTS).filter(([verdict]) => count(verdict));
  const text = parts.map(([verdict, label]) => `${number(count(verdict))} ${label}`).join(", ");
  const onclick = () => $(count("broken") ? "#reader .remark.claim" : "#reader-claims").focus();
  return text ? html(count("broken") ? "button.error" : "button", { onclick }, text) : "none";
}

function facts(page) {
  const { decay } = page;
  const listed = [
    ["Type", page.kind],
    ["Claims", claimsFact(page)],
    ["Use", report.loaded.includes(page.path) ? "in every session" : totals.sessions && decay && useText(page)],
    ["Tokens", number(page.tokens)],
    ["Freshness", decay && freshnessMeter(decay)],
    ["Last confirmed", decay?.since && longDate(Date.parse(decay.since))],
    ["Half-life", decay?.half_life && plural(decay.half_life, "day")],
    ["Findings", jumpTo(".remark.finding", page.findings.length, "finding")],
    ["Links", jumpTo("#reader-links", page.links.length + page.backlinks.length, "link")],
    ["History", jumpTo("#reader-history", page.history.length, "commit")],
  ];
  const build = ([name, value]) => value && html("div", {}, html("dt", {}, name), html("dd", {}, value));
  return html("dl.facts", {}, listed.map(build));
}

function part(title, items, build) {
  if (!items.length) return null;
  return html(
    "section",
    {},
    html("h3", {}, title, " ", html("span.count", {}, number(items.length))),
    batched(items, build, 20),
  );
}

function readerHeader(page, asSource) {
  const title = html("div", {}, html("h2", { id: "reader-title" }, page.title), html("p.path", {}, page.path));
  const toggle = html("button.toggle", { onclick: () => switchText(asSource) }, asSource ? "Rendered" : "Source");
  const close = html("button.icon", { "aria-label": "Close", onclick: () => $("#reader").close() }, "✕");
  return html("header", {}, title, !page.isStandIn && toggle, close);
}

function readerContent(page, asSource) {
  const related = (other) =>
    html("div.related", {}, pageLink(other, "a", other.title), html("span.path", {}, other.path));
  const change = ({ commit, touch }) =>
    commitEntry(commit, html("p.byline", {}, touch.action, touch.path !== page.path && ` as ${touch.path}`));
  const target = (id, ...parts) => html("div", { id, tabindex: -1 }, parts);
  return html(
    "div.content",
    { tabindex: 0, autofocus: "" },
    !page.isStandIn && facts(page),
    fileText(page, asSource),
    target("reader-claims", part("Claims", page.claims, claimEntry)),
    part("Says the same as", page.twins, related),
    target("reader-links", part("Links to", page.links, related), part("Linked from", page.backlinks, related)),
    target("reader-history", part("History", page.history, change)),
  );
}

/** Switch between the rendered text and the source, and stay at the line that is on top. */
function switchText(isSource) {
  const content = $("#reader .content");
  const { top } = content.getBoundingClientRect();
  const first =
    content.scrollTop && $$("[data-line]", content).find((start) => start.getBoundingClientRect().top >= top);
  amend({ as: isSource ? "" : "source" });
  if (first) startOfLine($$("#reader [data-line]"), Number(first.dataset.line))?.scrollIntoView();
  $("#reader .toggle").focus();
}

function showLine(line) {
  const start = startOfLine($$("#reader [data-line]"), line);
  start?.closest(BLOCKS)?.classList.add("target");
  start?.scrollIntoView({ block: "center" });
}

function showInReader(params) {
  const [reader, page, asSource] = [$("#reader"), pageAt.get(params.get("note")), params.get("as") === "source"];
  if (!page) return reader.close();
  replace(reader, readerHeader(page, asSource), readerContent(page, asSource));
  if (!reader.open) reader.showModal();
  reader.querySelector(".content").focus();
  if (params.has("line")) showLine(Number(params.get("line")));
}
