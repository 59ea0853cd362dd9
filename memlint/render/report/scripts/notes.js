// The list of notes: search, filters and order.
"use strict";

const CONDITIONS = {
  findings: ["With findings", (page) => page.findings.length > 0],
  decayed: ["Stale or expired", (page) => ["stale", "expired"].includes(page.decay?.state)],
  stale: ["Stale", (page) => page.decay?.state === "stale"],
  expired: ["Expired", (page) => page.decay?.state === "expired"],
  soon: [`Stale within ${SOON} days`, fadesSoon],
  fresh: ["Fresh", (page) => page.decay?.state === "fresh"],
  unknown: ["Age unknown", (page) => page.decay?.state === "unknown"],
  linked: ["Linked to other notes", (page) => page.decay && !page.isOrphan && neighbours(page).length > 0],
  alone: ["On their own", (page) => page.decay && !page.isOrphan && !neighbours(page).length],
  orphan: ["Orphans", (page) => page.isOrphan],
  twin: ["Duplicate or similar", (page) => page.twins.length > 0],
  loaded: ["Always loaded", (page) => report.loaded.includes(page.path)],
};

const lastChanged = (page) => page.history[0]?.commit.date;
const countOf = (page, severity) => page.findings.filter((finding) => finding.severity === severity).length;

// Each gives a number to sort by, the lowest first. Ties stay in the order of their paths.
const ORDERS = {
  newest: (page) => (page.decay ? 0 : 1e6) + daysAgo(lastChanged(page) ?? report.today),
  freshness: ({ decay }) => (decay?.state === "expired" ? -1 : (decay?.value ?? 2)),
  findings: (page) => -1e6 * countOf(page, "error") - page.findings.length,
  tokens: (page) => -page.tokens,
  path: () => 0,
};

const folded = (text) => text.normalize("NFC").toLowerCase();

/** 0 if every word is in the name or path, 1 if the description is needed, 2 if the text is, and else -1. */
function closeness(page, words) {
  page.layers ??= [`${page.title}\n${page.path}`, page.description, page.text].map(folded);
  const found = words.map((word) => page.layers.findIndex((layer) => layer.includes(word)));
  return found.includes(-1) ? -1 : Math.max(...found);
}

function marked(text, words) {
  if (!words.length) return text;
  const pattern = words.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|");
  return text.split(new RegExp(`(${pattern})`, "i")).map((part, place) => (place % 2 ? html("mark", {}, part) : part));
}

/** The description, or the passage that matched if the description doesn't show why the note is listed. */
function excerpt(page, words) {
  const inText = words.find((word) => !page.layers[0].includes(word) && !page.layers[1].includes(word));
  if (!inText) return page.description.slice(0, 300) || page.path;
  const start = Math.max(0, page.layers[2].indexOf(inText) - 30);
  return `…${page.text.slice(start, start + 240)}`;
}

function findingTags(page) {
  const tag = (severity, count) => count > 0 && html(`span.tag.${severity}`, {}, plural(count, severity));
  return ["error", "warning"].map((severity) => tag(severity, countOf(page, severity)));
}

function noteRow(page, words) {
  const changed = lastChanged(page);
  return pageLink(
    page,
    "a.row",
    html(
      "span.about",
      {},
      html("span.title", {}, html("b", {}, marked(page.title, words)), findingTags(page)),
      html("span.excerpt", {}, marked(excerpt(page, words), words)),
    ),
    html("span.kind", {}, page.kind),
    page.decay ? freshnessMeter(page.decay) : html("span"),
    html("span.number", {}, number(page.tokens)),
    html("span.number", {}, changed && longDate(Date.parse(changed))),
  );
}

const notesView = {
  prepare() {
    const conditions = Object.entries(CONDITIONS).map(([name, [label, test]]) => [
      name,
      pages.filter(test).length,
      label,
    ]);
    addOptions($("#view-notes [name=kind]"), tally(pages.map((page) => page.kind)));
    addOptions($("#view-notes [name=show]"), conditions);
  },
  draw({ q, kind, show, sort }) {
    const words = folded(q).split(/\s+/).filter(Boolean);
    const found = pages
      .filter((page) => (!kind || page.kind === kind) && (!show || CONDITIONS[show][1](page)))
      .map((page) => ({ page, match: words.length && closeness(page, words), order: ORDERS[sort || "newest"](page) }))
      .filter(({ match }) => match >= 0)
      .sort((a, b) => (sort ? 0 : a.match - b.match) || a.order - b.order);
    const total = plural(pages.length, "file");
    $("#note-count").textContent = found.length === pages.length ? total : `${number(found.length)} of ${total}`;
    const nothing = empty("Nothing matches", "Try fewer words, or another filter.");
    replace($("#note-list"), found.length ? batched(found, ({ page }) => noteRow(page, words)) : nothing);
  },
};
