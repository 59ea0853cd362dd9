// Finding words and "quoted phrases". Letter case, line breaks and the marks of emphasis and code don't count.
"use strict";

const plainText = (text) => text.normalize("NFC").replace(/[`*]/g, "").replace(/\s+/g, " ");
const folded = (text) => plainText(text).toLowerCase();

/** The words and phrases of a query. A phrase that is still being typed runs to its end. */
function termsOf(query) {
  const parts = folded(query).split(/["“”„]/);
  return parts.flatMap((part, place) => (place % 2 ? [part.trim()] : part.split(" "))).filter(Boolean);
}

/** 0 if every term is in the name or path, 1 if the description is needed, 2 if the text is, and else -1. */
function closeness(page, terms) {
  page.layers ??= [`${page.title} | ${page.path}`, page.description, page.text].map(folded);
  const found = terms.map((term) => page.layers.findIndex((layer) => layer.includes(term)));
  return found.includes(-1) ? -1 : Math.max(...found);
}

/** A text, with these terms in elements of their own. */
function marked(text, terms, selector = "mark") {
  if (!terms.length) return text;
  const pattern = terms.map((term) => term.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|");
  return text
    .split(new RegExp(`(${pattern})`, "i"))
    .map((part, place) => (place % 2 ? html(selector, {}, part) : part));
}

/** The description, or the passage that matched if the description doesn't show why the note is listed. */
function excerpt(page, terms) {
  const inText = terms.find((term) => !page.layers[0].includes(term) && !page.layers[1].includes(term));
  if (!inText) return plainText(page.description.slice(0, 300));
  const start = Math.max(0, page.layers[2].indexOf(inText) - 30);
  return `…${plainText(page.text).slice(start, start + 240)}`;
}
