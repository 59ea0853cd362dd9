// What outlasts a reload. A browser may forbid storage, and the page works without it.
"use strict";

function recall(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(`memlint-${key}`));
  } catch {
    return null;
  }
}

function keep(storage, key, value) {
  try {
    window[storage].setItem(`memlint-${key}`, JSON.stringify(value));
  } catch {}
}
