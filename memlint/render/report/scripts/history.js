// Who changed what, and when.
"use strict";

const TOUCHES_SHOWN = 5;
const NO_HISTORY = ["No history yet", "Each commit that touches memory will be listed here."];
const SERIES = { added: "added", restored: "added", deleted: "removed", archived: "removed" };
const COLUMNS = 52;

/** Changes to files, in columns of a day, a week or several weeks: the least that takes in all history. */
function activityChart(listed) {
  const oldest = commits.reduce((days, commit) => Math.max(days, daysAgo(commit.date)), 0) + 1;
  const span = oldest <= COLUMNS ? 1 : 7 * Math.ceil(oldest / 7 / COLUMNS);
  const length = Math.max(14, Math.ceil(oldest / span));
  const tickDate = span * length > 200 ? monthAndYear : shortDate;
  const columns = Array.from({ length }, (_, place) => {
    const start = today - ((length - place) * span - 1) * DAY;
    return {
      title: span === 1 ? longDate(start) : `${span} days from ${longDate(start)}`,
      tick: place === length - 1 ? "Today" : [0, length >> 1].includes(place) && tickDate(start),
      parts: { added: 0, changed: 0, removed: 0 },
    };
  });
  for (const commit of listed) {
    const { parts } = columns[length - 1 - Math.floor(Math.max(0, daysAgo(commit.date)) / span)];
    for (const touch of commit.touches) parts[SERIES[touch.action] ?? "changed"] += 1;
  }
  const period = { 1: "day", 7: "week" }[span] ?? `${span / 7} weeks`;
  const key = legend(
    ["added", "changed", "removed"].map((name) => [name, name]),
    `files per ${period}`,
  );
  return [columnChart(`Files changed per ${period}`, columns), key];
}

function touchLine(touch) {
  return html("li", {}, html("span.action", {}, touch.action), pathLink(touch.path, pages[touch.page]));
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
  const author = ([name, count]) => {
    const link = html("a", { href: `#history?${new URLSearchParams({ author: name })}` }, name);
    return html("li", {}, link, html("span", {}, plural(count, "commit")));
  };
  const authors = tally(commits.map((commit) => commit.author)).slice(0, 3);
  return [activityChart(commits), html("ul.brief", { "aria-label": "Most active authors" }, authors.map(author))];
}

const historyView = {
  prepare() {
    addOptions($("#view-history [name=author]"), tally(commits.map((commit) => commit.author)));
    addOptions($("#view-history [name=action]"), tally(commits.flatMap((c) => c.touches.map((touch) => touch.action))));
  },
  draw({ author, action }) {
    const listed = commits
      .filter((commit) => !author || commit.author === author)
      .map((commit) => ({ ...commit, touches: commit.touches.filter((touch) => !action || touch.action === action) }))
      .filter((commit) => commit.touches.length);
    const nothing = commits.length ? ["No commit matches", "Try another author or action."] : NO_HISTORY;
    const entry = (commit) => commitEntry(commit, touchList(commit.touches));
    replace($("#history-list"), listed.length ? [activityChart(listed), batched(listed, entry)] : empty(...nothing));
  },
};
