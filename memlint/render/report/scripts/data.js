// The embedded overview, with the cross-references that the views need.
"use strict";

const report = JSON.parse($("#data").textContent);
const { pages, commits, plan } = report;
const notes = pages.filter((page) => page.decay);
const pageAt = new Map(pages.map((page) => [page.path, page]));

for (const page of pages) {
  page.links = page.links.map((place) => pages[place]);
  page.twins = page.twins.map((place) => pages[place]);
  page.isOrphan = page.findings.some((finding) => finding.rule === "orphan");
  page.backlinks = [];
  page.history = [];
}
for (const page of pages) for (const target of page.links) target.backlinks.push(page);
for (const commit of commits) {
  for (const touch of commit.touches) pages[touch.page]?.history.push({ commit, touch });
}

/** The notes that a note links to or is linked from, without indexes and instructions. */
function neighbours(page) {
  if (page.is_signpost) return [];
  page.neighbours ??= [...new Set([...page.links, ...page.backlinks])].filter((o) => o.decay && !o.is_signpost);
  return page.neighbours;
}

const DAY = 86_400_000;
const today = Date.parse(report.today);
const dateFormat = (parts) => new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...parts }).format;
const longDate = dateFormat({ day: "numeric", month: "short", year: "numeric" });
const shortDate = dateFormat({ day: "numeric", month: "short" });
const monthAndYear = dateFormat({ month: "short", year: "numeric" });
const daysAgo = (date) => Math.round((today - Date.parse(date)) / DAY);
