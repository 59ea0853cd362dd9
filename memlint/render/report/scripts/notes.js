// The list of notes: search, filters and order.
"use strict";

const countOf = (page, severity) => page.findings.filter((finding) => finding.severity === severity).length;

const CONDITIONS = {
  broken: ["With broken claims", (page) => page.broken.length > 0],
  errors: ["With errors", (page) => countOf(page, "error") > 0],
  warnings: ["With warnings", (page) => countOf(page, "warning") > 0],
  findings: ["With any finding", (page) => page.findings.length > 0],
  used: ["Used", (page) => page.decay && page.useCount > 0],
  unused: ["Never used", (page) => totals.sessions && page.decay && !page.useCount],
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

// Each gives a number to sort by, the lowest first. Ties stay in the order of their paths.
const ORDERS = {
  newest: (page) => (page.decay ? 0 : 1e6) + daysAgo(lastChanged(page) ?? report.today),
  freshness: ({ decay }) => (decay?.state === "expired" ? -1 : (decay?.value ?? 2)),
  findings: (page) => -1e6 * countOf(page, "error") - page.findings.length,
  use: (page) => -page.useCount,
  tokens: (page) => -page.tokens,
  path: () => 0,
};

function findingTags(page) {
  const tag = (severity, count) => count > 0 && html(`span.tag.${severity}`, {}, plural(count, severity));
  const broken = page.broken.length > 0 && html("span.tag.error", {}, plural(page.broken.length, "broken claim"));
  return [broken, ["error", "warning"].map((severity) => tag(severity, countOf(page, severity)))];
}

function noteRow(page, terms) {
  const [changed, shown] = [lastChanged(page), excerpt(page, terms)];
  return pageLink(
    page,
    "a.row",
    html(
      "span.about",
      {},
      html("span.title", {}, html("b", {}, marked(page.title, terms)), findingTags(page)),
      html(shown ? "span.excerpt" : "span.path", {}, marked(shown || page.path, terms)),
    ),
    html("span.kind", {}, page.kind),
    page.decay ? freshnessMeter(page.decay) : html("span"),
    html("span.number", {}, page.claims.length > 0 && number(page.claims.length)),
    html("span.number", {}, page.useCount > 0 && number(page.useCount)),
    html("span.number", {}, number(page.tokens)),
    html("span.number", {}, changed && longDate(Date.parse(changed))),
  );
}

function countText(listed) {
  const count = listed.filter((page) => page.decay).length;
  const hidden = listed.length === pages.length && totals.private && `${number(totals.private)} private, not shown`;
  const others = listed.length > count && plural(listed.length - count, "other file");
  return [plural(count, "note"), hidden, others].filter(Boolean).join(" · ");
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
    const terms = termsOf(q);
    const found = pages
      .filter((page) => (!kind || page.kind === kind) && (!show || CONDITIONS[show][1](page)))
      .map((page) => ({ page, match: terms.length && closeness(page, terms), order: ORDERS[sort || "newest"](page) }))
      .filter(({ match }) => match >= 0)
      .sort((a, b) => (sort ? 0 : a.match - b.match) || a.order - b.order);
    $("#note-count").textContent = countText(found.map(({ page }) => page));
    const nothing = empty("Nothing matches", "Try fewer words, or another filter.");
    replace($("#note-list"), found.length ? batched(found, ({ page }) => noteRow(page, terms)) : nothing);
  },
};
