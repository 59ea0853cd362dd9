// A file's text, rendered or as it is written, with its findings and broken claims beside their lines.
"use strict";

const BLOCKS = ".code-line, .line, p, li, tr, h3, h4, h5, h6";
const CLAIM_RULES = ["outdated-claim", "dead-reference"];

/** Build a node of `markup.py`. Nothing that a note holds can name an element or an attribute. */
function element(node) {
  if (typeof node === "string") return node;
  if (typeof node === "number") return html("span", { "data-line": node });
  const [selector, { note, line, href, ...attributes }, ...children] = node;
  if (note) attributes.href = noteAddress(note, line);
  if (href) Object.assign(attributes, { href, title: href, target: "_blank", rel: "noopener noreferrer" });
  const built = html(selector, attributes, children.map(element));
  return selector === "table" ? html("div.wide", { tabindex: 0 }, built) : built;
}

function sourceLines(page) {
  const broken = grouped(page.broken, (claim) => claim.line);
  return page.text
    .replace(/\n$/, "")
    .split("\n")
    .map((line, place) => {
      const texts = (broken.get(place + 1) ?? []).map((claim) => claim.text);
      return html("div.line", { "data-line": place + 1 }, html("span", {}, marked(line, texts, "mark.broken")));
    });
}

/** Each with the line that it is about, if any. A broken claim is told once, though a rule reports it too. */
function remarksOn(page) {
  const remark = (tone, label, line, text) => {
    const place = line && html("span.muted", {}, ` line ${line}:`);
    return { line, box: html(`span.remark.${tone}`, { tabindex: -1 }, html("b", {}, label), place, " ", text) };
  };
  const { broken } = page;
  const isTold = ({ rule, line }) => CLAIM_RULES.includes(rule) && broken.some((claim) => claim.line === line);
  return [
    ...broken.map((claim) => remark("error.claim", "Broken claim", claim.line, verdictText(claim))),
    ...page.findings
      .filter((finding) => !isTold(finding))
      .map(({ severity, rule, line, message }) => remark(`${severity}.finding`, rule, line, withLinks(message))),
  ];
}

/** Where a line starts or, if it shows nothing, where the last one before it does. */
function startOfLine(starts, line) {
  return starts.findLast((start) => Number(start.dataset.line) <= line) ?? starts[0];
}

function placeBeside(block, boxes) {
  if (block.matches("tr")) block.after(html("tr", {}, html("td", { colspan: block.cells.length }, boxes)));
  else if (block.matches("li") && block.querySelector("ul, ol")) block.querySelector("ul, ol").before(...boxes);
  else if (block.matches("li")) block.append(...boxes);
  else block.after(...boxes);
}

function fileText(page, asSource) {
  if (page.isStandIn) {
    const why = "Only memory and instructions are in this report. This is code, a folder or a source.";
    return [remarksOn(page).map(({ box }) => box), html("p.muted", {}, why)];
  }
  const text = asSource
    ? html("div.source", {}, sourceLines(page))
    : html("div.markdown", {}, page.markup.map(element));
  const starts = $$("[data-line]", text);
  const lineCount = page.text.split("\n").length;
  const blockOf = ({ line }) => (line && line <= lineCount && startOfLine(starts, line)?.closest(BLOCKS)) || null;
  const remarks = grouped(remarksOn(page), blockOf);
  const boxesAt = (block) => (remarks.get(block) ?? []).map(({ box }) => box);
  for (const block of remarks.keys()) if (block) placeBeside(block, boxesAt(block));
  return [
    boxesAt(null),
    text,
    page.is_cut && html("p.notice", {}, "The text is cut short here. The file has the rest."),
  ];
}
