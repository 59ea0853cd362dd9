// The embedded overview, with the cross-references that the views need.
"use strict";

const report = JSON.parse($("#data").textContent);
const { totals, commits, plan } = report;
const pages = $$("script.pages").flatMap((batch) => JSON.parse(batch.textContent));
const notes = pages.filter((page) => page.decay);
const pageAt = new Map(pages.map((page) => [page.path, page]));

/** The page of a path. Code, folders and sources have only a stand-in, which says what leads to them. */
function pageFor(path) {
  if (!pageAt.has(path)) {
    const lists = { links: [], twins: [], claims: [], broken: [], findings: [], backlinks: [], history: [] };
    pageAt.set(path, { path, title: path.replace(/.*\/(?=.)/, ""), isStandIn: true, ...lists });
  }
  return pageAt.get(path);
}

const folderOf = (path) => path.replace(/[^/]*$/, "") || "./";

/** For each of some different paths, as few of its last parts as tell it from the others. */
function distinctEndings(paths) {
  const [parts, found] = [paths.map((path) => path.split(/(?<=\/)/)), paths.map(() => null)];
  for (let count = 1; found.includes(null); count++) {
    const endings = parts.map((own) => own.slice(-count).join(""));
    const uses = new Map(tally(endings));
    endings.forEach((ending, place) => {
      if (uses.get(ending) === 1 || count > parts[place].length) found[place] ??= ending;
    });
  }
  return found;
}

for (const namesakes of grouped(pages, (page) => page.title).values()) {
  const endings = namesakes.length > 1 ? distinctEndings(namesakes.map((page) => page.path)) : [];
  endings.forEach((ending, place) => {
    namesakes[place].title += ` (${ending})`;
  });
}
for (const page of pages) Object.assign(page, { findings: [], backlinks: [], history: [] });
for (const finding of report.findings) pageFor(finding.path).findings.push(finding);
for (const page of pages) {
  page.links = page.links.map(pageFor);
  page.twins = page.twins.map(pageFor);
  page.isOrphan = page.findings.some((finding) => finding.rule === "orphan");
  page.broken = page.claims.filter((claim) => claim.verdict === "broken");
  page.useCount = sum(Object.values(page.uses));
  for (const target of page.links) target.backlinks.push(page);
}
for (const commit of commits) {
  for (const touch of commit.touches) pageAt.get(touch.page)?.history.push({ commit, touch });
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
