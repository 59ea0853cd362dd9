// Charts. Every scale starts at zero, and every column says its values when pointed at.
"use strict";

/** A round number at or above `value`, whose half is whole too. */
function roundUp(value) {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(value)) - 1);
  return [2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 50, 60, 80, 100].find((step) => step * unit >= value) * unit;
}

function sized(element, property, share) {
  element.style[property] = `${100 * share}%`;
  return element;
}

/** Stacked columns. Each is `{title, tick, parts: {name: count}}`, with its first part at the bottom. */
function columnChart(label, columns) {
  const total = (column) => sum(Object.values(column.parts));
  const top = roundUp(Math.max(1, ...columns.map(total)));
  const build = (column) => {
    const parts = Object.entries(column.parts).filter(([, count]) => count);
    const values = parts.map(([name, count]) => `${number(count)} ${name}`).join(", ");
    return html(
      "div.column",
      { title: `${column.title}: ${values || "none"}` },
      parts.map(([name, count]) => sized(html(`i.${name}`), "height", count / top)),
      column.tick && html("span.tick", {}, column.tick),
    );
  };
  return html(
    "div.chart",
    { role: "img", "aria-label": label },
    html(
      "div.axis",
      {},
      [top, top / 2, 0].map((value) => html("span", {}, number(value))),
    ),
    html("div.columns", {}, columns.map(build)),
  );
}

/** Each entry is `[class, text, address]`. `unit` says what is counted. */
function legend(entries, unit) {
  const build = ([name, text, href]) =>
    html("li", {}, html(href ? "a" : "span", { href }, html(`i.dot.${name}`), text));
  return html("ul.legend", {}, entries.map(build), unit && html("li.unit", {}, unit));
}

/** One bar and its legend. Each part is `[class, count, label, address]`. `others` are only in the legend. */
function shareChart(parts, others = []) {
  const total = sum(parts.map(([, count]) => count));
  const present = (entries) => entries.filter(([, count]) => count);
  const bars = present(parts).map(([name, count]) => sized(html(`i.${name}`), "width", count / total));
  const entry = ([name, count, label, address]) => [name, `${number(count)} ${label}`, address];
  return [html("div.shares", { "aria-hidden": true }, bars), legend(present([...parts, ...others]).map(entry))];
}

function freshnessMeter(decay) {
  const isAgeless = decay.state === "fresh" && !decay.half_life;
  if (decay.state === "unknown") return html("span.freshness.muted", {}, "age unknown");
  if (isAgeless) return html("span.freshness.muted", {}, "doesn't decay");
  const bar = html("span.meter", {}, sized(html(`i.${decay.state}`), "width", decay.value ?? 0));
  const percent = `${Math.floor(100 * decay.value)}%`;
  return html(
    "span.freshness",
    {},
    bar,
    { fresh: percent, stale: `${percent} · stale`, expired: "expired" }[decay.state],
  );
}
