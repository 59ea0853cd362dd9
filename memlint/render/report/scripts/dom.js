// Building elements. Strings only ever become text nodes, so nothing in a note is read as HTML.
"use strict";

const $ = (selector) => document.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

/** `html("p.lead", {title: "x"}, "text")`. Empty children are skipped. */
function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function replace(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}

const number = (value) => value.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (counts) => counts.reduce((total, count) => total + count, 0);
const empty = (title, hint) => html("div.empty", {}, html("strong", {}, title), html("p", {}, withCode(hint)));

/** Text in which `this` is set as code. */
function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? html("code", {}, part) : part));
}

/** A list that builds a batch of rows at a time, so that its length costs nothing. */
function batched(items, build, size = 60) {
  const rows = html("div.rows");
  const more = html("button.more", { onclick: showMore, onrefill: addBatch });
  let shown = 0;
  function addBatch() {
    const batch = items.slice(shown, shown + size).map((item, place) => build(item, shown + place));
    rows.append(...batch);
    shown += batch.length;
    more.hidden = shown === items.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    return batch[0];
  }
  function showMore() {
    const first = addBatch();
    (first.querySelector("a") ?? first).focus();
  }
  addBatch();
  return [rows, more];
}

/** Each value with how often it occurs, the commonest first. */
function tally(values) {
  const counts = [...grouped(values, (value) => value)].map(([value, all]) => [value, all.length]);
  return counts.sort((a, b) => b[1] - a[1]);
}

/** The items of each key, in their order. */
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** A few lines, each with a name on the left and a figure on the right. */
function briefList(label, lines) {
  const build = ([name, figure]) => html("li", {}, name, html("span", {}, figure));
  return lines.length > 0 && html("ul.brief", { "aria-label": label }, lines.map(build));
}

/** What a list lacks, against a total that counts private notes too. */
function privateRest(count) {
  return count > 0 && html("p.caption.rest", {}, `${number(count)} more of private notes, not shown.`);
}

function addOptions(select, counts, inWords = number) {
  for (const [value, count, label = value] of counts) select.append(new Option(`${label} (${inWords(count)})`, value));
}
