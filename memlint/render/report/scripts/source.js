// A file's text, with its findings in place. Every character is shown as written: markdown only changes its type.
"use strict";

const INLINE = /(`[^`]{1,300}`|\*\*[^*]{1,300}\*\*|\[\[[^[\]]{1,300}\]\]|\[[^[\]]{1,300}\]\([^()]{1,300}\))/;

function remark(finding) {
  const parts = [html("b", {}, finding.rule), " ", withCode(finding.message)];
  return html(`p.remark.${finding.severity}`, { tabindex: -1 }, parts);
}

/** Which of the page's own links is written here. No address is ever taken from the text. */
function linkTarget(page, written) {
  const stem = (path) => folded(path.split("/").at(-1).replace(/\.md$/, "").replaceAll("%20", " "));
  const name = stem(written.replace(/^\[\[|^.*\]\(/, "").replace(/[#|)\]].*/, ""));
  const meant = page.links.filter((other) => stem(other.path) === name || folded(other.title) === name);
  return meant.length === 1 ? meant[0] : null;
}

function inlineParts(page, line) {
  return line.split(INLINE).map((part, place) => {
    if (place % 2 === 0) return part;
    if (part.startsWith("`")) return html("code", {}, part);
    if (part.startsWith("*")) return html("b", {}, part);
    const target = linkTarget(page, part);
    return target ? pageLink(target, "a", part) : part;
  });
}

function sourceLines(page) {
  const lines = page.text.trimEnd().split("\n");
  const headerEnd = lines[0] === "---" ? lines.indexOf("---", 1) : -1;
  let isFenced = false;
  return lines.map((line, place) => {
    const isFence = /^\s*(```|~~~)/.test(line);
    if (isFence) isFenced = !isFenced;
    let style = /^#+ /.test(line) ? "headline" : "prose";
    if (isFence || isFenced || line.startsWith("|")) style = "fixed";
    if (place <= headerEnd) style = "frontmatter";
    if (line === report.withheld) style = "withheld";
    return [
      html(
        `div.line.${style}`,
        { "data-number": place + 1 },
        html("span", {}, isFenced ? line : inlineParts(page, line)),
      ),
      page.findings.filter((finding) => finding.line === place + 1).map(remark),
    ];
  });
}
