// Who changed what, and when.
"use strict";

const TOUCHES_SHOWN = 5;
const NO_HISTORY = ["No history yet", "Each commit that touches memory will be listed here."];
const SERIES = { added: "added", restored: "added", deleted: "removed", archived: "removed" };
const COLUMNS = 52;

const fileOf = (touch) => touch.page ?? touch.path;
const countFiles = (touches) => new Set(touches.map(fileOf)).size;

/** How many files were added, changed and removed. Each counts once, by the last addition or removal of it. */
function filesBySeries(listed) {
  const series = new Map();
  for (const touch of listed.flatMap((commit) => commit.touches)) {
    if ((series.get(fileOf(touch)) ?? "changed") === "changed")
      series.set(fileOf(touch), SERIES[touch.action] ?? "changed");
  }
  return { added: 0, changed: 0, removed: 0, ...Object.fromEntries(tally([...series.values()])) };
}

/** Files in columns of a day, a week or several weeks: the least that takes in the commits, up to a day. */
function activityChart(listed, until) {
  const end = Math.max(0, until ? daysAgo(until) : 0);
  const age = (commit) => Math.max(0, daysAgo(commit.date) - end);
  const oldest = listed.reduce((days, commit) => Math.max(days, age(commit)), 0) + 1;
  const span = oldest <= COLUMNS ? 1 : 7 * Math.ceil(oldest / 7 / COLUMNS);
  const length = Math.max(14, Math.ceil(oldest / span));
  const tickDate = span * length > 200 ? monthAndYear : shortDate;
  const inColumn = grouped(listed, (commit) => length - 1 - Math.floor(age(commit) / span));
  const columns = Array.from({ length }, (_, place) => {
    const start = today - (end + (length - place) * span - 1) * DAY;
    const lastTick = end ? shortDate(today - end * DAY) : "Today";
    return {
      title: span === 1 ? longDate(start) : `${span} days from ${longDate(start)}`,
      tick: place === length - 1 ? lastTick : [0, length >> 1].includes(place) && tickDate(start),
      parts: filesBySeries(inColumn.get(place) ?? []),
    };
  });
  const period = { 1: "day", 7: "week" }[span] ?? `${span / 7} weeks`;
  const series = ["added", "changed", "removed"].map((name) => [name, name]);
  return [columnChart(`Files per ${period}`, columns), legend(series, `files per ${period}`)];
}

function touchLine(touch) {
  return html("li", {}, html("span.action", {}, touch.action), pathLink(touch.path, null, touch.page));
}

function commitEntry(commit, detail) {
  return html(
    "div.commit",
    {},
    html("time", { datetime: commit.date }, longDate(Date.parse(commit.date))),
    html(
      "div",
      {},
      html(commit.subject ? "p.subject" : "p.muted", {}, commit.subject || "Message left out"),
      html("p.byline", {}, commit.author, " · ", html("code", {}, commit.id)),
      detail,
    ),
  );
}

function touchList(touches) {
  const list = html("ul.touches", {}, touches.slice(0, TOUCHES_SHOWN).map(touchLine));
  const rest = touches.slice(TOUCHES_SHOWN);
  const showRest = () => {
    list.lastChild.remove();
    fill(list, {}, rest.map(touchLine)).children[TOUCHES_SHOWN].querySelector("a")?.focus();
  };
  if (rest.length)
    list.append(html("li", {}, html("button", { onclick: showRest }, `and ${number(rest.length)} more`)));
  return list;
}

function historyCard() {
  if (!commits.length) return empty(...NO_HISTORY);
  const line = ([author, count]) => [
    html("a", { href: addressOf("history", { author }) }, author),
    plural(count, "commit"),
  ];
  const authors = tally(commits.map((commit) => commit.author)).slice(0, 3);
  return [activityChart(commits), briefList("Most active authors", authors.map(line))];
}

const historyView = {
  prepare() {
    const actions = commits.flatMap((commit) => [...new Set(commit.touches.map((touch) => touch.action))]);
    const inCommits = (count) => plural(count, "commit");
    addOptions($("#view-history [name=author]"), tally(commits.map((commit) => commit.author)), inCommits);
    addOptions($("#view-history [name=action]"), tally(actions), inCommits);
  },
  draw({ author, action, since, until }) {
    const listed = commits
      .filter(
        (commit) => (!author || commit.author === author) && commit.date >= since && (!until || commit.date <= until),
      )
      .map((commit) => ({ ...commit, touches: commit.touches.filter((touch) => !action || touch.action === action) }))
      .filter((commit) => commit.touches.length);
    const nothing = commits.length ? ["No commit matches", "Try another author, action or date."] : NO_HISTORY;
    if (!listed.length) return replace($("#history-list"), empty(...nothing));
    const files = countFiles(listed.flatMap((commit) => commit.touches));
    replace(
      $("#history-list"),
      html(
        "p.lead",
        { role: "status" },
        html("b", {}, plural(listed.length, "commit")),
        `, to ${plural(files, "file")}`,
      ),
      activityChart(listed, until),
      batched(listed, (commit) => commitEntry(commit, touchList(commit.touches))),
    );
  },
};
