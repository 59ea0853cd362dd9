// The curation plan.
"use strict";

const EVIDENCE_SHOWN = 4;
const NOTHING_TO_DO = ["Nothing to do", "No note in this report needs curating."];

const kindLabel = (kind) => (kind === "fix" ? "safe fix" : kind.replaceAll("-", " "));

function commandLine(command) {
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(target.previousSibling);
    await navigator.clipboard.writeText(command);
    target.textContent = "Copied";
  };
  const button = navigator.clipboard && html("button", { onclick: copy, "aria-label": `Copy ${command}` }, "Copy");
  const proviso = command.startsWith("memlint verify ") && html("span.muted", {}, "once it is read, and true");
  return html("div.command", {}, html("code", {}, command), button, proviso);
}

function task(rank, kind, subject, ...details) {
  const heading = html(
    "div.subject",
    {},
    html(kind === "error" ? "span.tag.error" : "span.tag", {}, kindLabel(kind)),
    subject,
  );
  return html("div.task", {}, html("span.rank", {}, String(rank)), html("div", {}, heading, details));
}

function planItem(item, place, isBrief = false) {
  const evidence = isBrief ? [] : item.evidence.slice(0, EVIDENCE_SHOWN);
  if (!isBrief && item.evidence.length > EVIDENCE_SHOWN)
    evidence.push(`and ${item.evidence.length - EVIDENCE_SHOWN} more`);
  return task(
    place + 1,
    item.kind,
    pathLink(item.line > 1 ? `${item.path}:${item.line}` : item.path, pageAt.get(item.path)),
    html("p", {}, withCode(item.summary)),
    evidence.length > 0 &&
      html(
        "ul.evidence",
        {},
        evidence.map((line) => html("li", {}, withCode(line))),
      ),
    !isBrief && item.command && !item.mechanical && commandLine(item.command),
  );
}

/** One command does all the mechanical items, so they stand together. */
function mechanicalBox(items) {
  const kinds = tally(items.map((item) => item.kind)).map(([kind, count]) => [
    " · ",
    html("a", { href: `#plan?kind=${kind}` }, `${kindLabel(kind)} (${number(count)})`),
  ]);
  const summary = html("p", {}, html("b", {}, `One command settles ${plural(items.length, "item")}`), kinds);
  return html("div.mechanical", {}, summary, commandLine(report.apply));
}

function planCard() {
  if (!plan.length) return empty(...NOTHING_TO_DO);
  const mechanical = plan.filter((item) => item.mechanical);
  const first = plan.filter((item) => !item.mechanical).slice(0, mechanical.length ? 4 : 5);
  return [mechanical.length > 0 && mechanicalBox(mechanical), first.map((item, place) => planItem(item, place, true))];
}

const planView = {
  prepare() {
    const kinds = tally(plan.map((item) => item.kind)).map(([kind, count]) => [kind, count, kindLabel(kind)]);
    addOptions($("#view-plan [name=kind]"), kinds);
  },
  draw({ kind }) {
    const chosen = plan.filter((item) => !kind || item.kind === kind);
    const mechanical = chosen.filter((item) => item.mechanical);
    const listed = kind ? chosen : chosen.filter((item) => !item.mechanical);
    replace(
      $("#plan-list"),
      mechanical.length > 0 && mechanicalBox(mechanical),
      chosen.length ? batched(listed, planItem) : empty(...NOTHING_TO_DO),
    );
  },
};
