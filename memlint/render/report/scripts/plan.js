// The decisions of `memlint curate`. Beside a command that does several things, all of them are told.
"use strict";

const ITEMS_SHOWN = 3;
const NOTHING_TO_DO = ["Nothing to do", "No note in this report needs curating."];

const kindLabel = (kind) => (kind === "fix" ? "safe fix" : kind.replaceAll("-", " "));
const kindLink = (kind, text) => html("a", { href: addressOf("plan", { kind }) }, text);
const isFolded = (decision) => decision.items.length + decision.left_out > 1;
const itemLink = (item) => pathLink(item.path, item.line > 1 && item.line);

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

function task(place, kind, subject, ...details) {
  const tag = html(kind === "error" ? "span.tag.error" : "span.tag", {}, kindLabel(kind));
  const body = html("div", {}, html("div.subject", {}, tag, subject), details);
  return html("div.task", {}, html("span.rank", {}, String(place + 1)), body);
}

function evidenceList(lines) {
  const build = (line) => html("li", {}, line);
  return lines.length > 0 && html("ul.evidence", {}, lines.map(build));
}

function itemTask(item, place) {
  return task(
    place,
    item.kind,
    itemLink(item),
    html("p", {}, withLinks(item.summary)),
    evidenceList(item.evidence.map(withLinks)),
    item.diff && html("details", {}, html("summary", {}, "How the code changed"), html("pre", {}, item.diff)),
    item.command && commandLine(item.command),
    item.mechanical && html("p.muted", {}, `It ${plan.effects[item.kind]}.`),
  );
}

const privateAmong = (count) => (count ? `, ${number(count)} of them private and not shown` : "");

function bulkCommand({ kind, command, items, left_out }) {
  if (!command) return null;
  const count = `${number(items.length + left_out)}${privateAmong(left_out)}`;
  return html(
    "div.bulk",
    {},
    html("p", {}, `For each of these ${count}, this ${plan.effects[kind]}:`),
    commandLine(command),
  );
}

function decisionTask(decision, place) {
  const { kind, summary, items } = decision;
  if (!isFolded(decision)) return itemTask(items[0], place);
  const first = items.slice(0, ITEMS_SHOWN).map((item) => [itemLink(item), " ", withLinks(item.summary)]);
  const all = kindLink(kind, `See all ${number(items.length)}, one by one`);
  return task(place, kind, html("b", {}, summary), evidenceList([...first, all]), bulkCommand(decision));
}

/** `curate --apply` heeds no filter, so it is offered only above the whole plan. */
function allMechanical() {
  const counts = Object.entries(plan.mechanical);
  const total = plural(sum(counts.map(([, count]) => count)), "item");
  const effect = ([kind, count]) => [
    kindLink(kind, `${kindLabel(kind)} (${number(count)})`),
    `: it ${plan.effects[kind]}`,
  ];
  const title = html(
    "b",
    {},
    `One command does all that takes no judgement: ${total}${privateAmong(plan.private_mechanical)}`,
  );
  return (
    counts.length > 0 && html("div.bulk.all", {}, title, evidenceList(counts.map(effect)), commandLine(plan.apply))
  );
}

function planCard() {
  if (!plan.decisions.length) return empty(...NOTHING_TO_DO);
  return plan.decisions.slice(0, ITEMS_SHOWN).map((decision, place) => {
    const [{ kind, summary }, [item]] = [decision, decision.items];
    if (isFolded(decision)) return task(place, kind, kindLink(kind, summary));
    return task(place, kind, itemLink(item), html("p", {}, withLinks(summary)));
  });
}

const planView = {
  prepare() {
    const kinds = tally(plan.decisions.flatMap(({ items }) => items.map((item) => item.kind)));
    addOptions(
      $("#view-plan [name=kind]"),
      kinds.map(([kind, count]) => [kind, count, kindLabel(kind)]),
    );
  },
  draw({ kind }) {
    const list = $("#plan-list");
    if (!kind) {
      const decisions = plan.decisions.length ? plan.decisions.map(decisionTask) : empty(...NOTHING_TO_DO);
      return replace(list, allMechanical(), decisions, privateRest(plan.left_out));
    }
    const chosen = plan.decisions.filter((decision) => decision.kind === kind);
    const apart = chosen.filter((decision) => !decision.command).flatMap((decision) => decision.items);
    const together = (decision) => html("div.group", {}, bulkCommand(decision), batched(decision.items, itemTask));
    replace(list, batched(apart, itemTask), chosen.filter((decision) => decision.command).map(together));
  },
};
