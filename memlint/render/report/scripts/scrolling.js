// Each step of history keeps its scroll positions, through Back, Forward and a reload.
"use strict";

// The browser would restore them before the lists have their rows.
history.scrollRestoration = "manual";
const positions = new Map(recall("sessionStorage", "positions"));
const STEPS_KEPT = 100;

function rememberPosition(id) {
  positions.set(id, { page: scrollY, reader: $("#reader[open] .content")?.scrollTop });
}

function storePositions() {
  keep("sessionStorage", "positions", [...positions].slice(-STEPS_KEPT));
}

/** Scroll to a position, after building as many more rows as it takes to reach it. */
function scrollDown(scroller, lists, top) {
  for (const more of $$(".more", lists)) {
    while (!more.hidden && scroller.scrollHeight < top + scroller.clientHeight) more.dispatchEvent(new Event("refill"));
  }
  scroller.scrollTop = top;
}

function restorePosition(id, section) {
  const [position, content] = [positions.get(id), $("#reader[open] .content")];
  if (position) scrollDown(document.scrollingElement, section, position.page);
  if (position?.reader !== undefined && content) scrollDown(content, content, position.reader);
}
