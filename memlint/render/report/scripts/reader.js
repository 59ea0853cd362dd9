// One file, opened: its facts, its text, its links and its history.
"use strict";

/** A long text would bury what is in it and below it. */
function jumpTo(selector, count, noun) {
  return count > 0 && html("button", { onclick: () => $(selector).focus() }, plural(count, noun));
}

function facts(page) {
  const { decay } = page;
  const listed = [
    ["Type", page.kind],
    ["Tokens", number(page.tokens)],
    ["Freshness", decay && freshnessMeter(decay)],
    ["Last confirmed", decay?.since && longDate(Date.parse(decay.since))],
    ["Half-life", decay?.half_life && plural(decay.half_life, "day")],
    ["Findings", jumpTo(".remark", page.findings.length, "finding")],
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

function readerContent(page) {
  const lineCount = page.text.trimEnd().split("\n").length;
  const related = (other) =>
    html("div.related", {}, pageLink(other, "a", other.title), html("span.path", {}, other.path));
  const change = ({ commit, touch }) =>
    commitEntry(commit, html("p.byline", {}, touch.action, touch.path !== page.path && ` as ${touch.path}`));
  const close = html("button.icon", { "aria-label": "Close", onclick: () => $("#reader").close() }, "✕");
  return [
    html(
      "header",
      {},
      html("div", {}, html("h2", { id: "reader-title" }, page.title), html("p.path", {}, page.path)),
      close,
    ),
    html(
      "div.content",
      { tabindex: 0, autofocus: "" },
      facts(page),
      page.findings.filter((finding) => !finding.line || finding.line > lineCount).map(remark),
      html("div.source", {}, sourceLines(page)),
      page.is_cut && html("p.notice", {}, "The text is cut short here. The file has the rest."),
      part("Says the same as", page.twins, related),
      html(
        "div",
        { id: "reader-links", tabindex: -1 },
        part("Links to", page.links, related),
        part("Linked from", page.backlinks, related),
      ),
      html("div", { id: "reader-history", tabindex: -1 }, part("History", page.history, change)),
    ),
  ];
}

function showInReader(page) {
  const reader = $("#reader");
  if (!page) return reader.close();
  replace(reader, readerContent(page));
  if (!reader.open) reader.showModal();
  reader.querySelector(".content").focus();
}
