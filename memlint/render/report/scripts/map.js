// The map of links. It draws one tree for each group, and a note's other links only while it is pointed at.
"use strict";

const CAPTION = 44; // the height under a shape, besides its name's
const LINE = 16;
const MIN_SLOT = 156;
const MAX_FOLDERS = 11;
const MAX_NAME = 120;
const LETTER = 7.2; // about how wide one is in a caption

function groupsOfNotes() {
  const alone = notes.filter((note) => !neighbours(note).length);
  const byFolder = [...grouped(alone, (note) => folderOf(note.path))];
  byFolder.sort((a, b) => b[1].length - a[1].length);
  const rest = byFolder.splice(MAX_FOLDERS).flatMap(([, members]) => members);
  const names = distinctEndings(byFolder.map(([folder]) => folder));
  const folders = byFolder.map(([, members], place) => [names[place], members]);
  if (rest.length) folders.push(["Other folders", rest]);
  return { clusters: clustersOf(notes.filter((note) => neighbours(note).length)), folders };
}

/** A shape's name in lines that fit its slot, broken between words where it has any. */
function nameLines({ title, slot }) {
  const room = Math.max(8, Math.floor((slot - 12) / LETTER));
  const name = title.length > MAX_NAME ? `${title.slice(0, MAX_NAME)}…` : title;
  return name.match(new RegExp(`.{1,${room}}$|.{1,${room - 1}}[\\s/_-]|.{1,${room}}`, "gu")) ?? [];
}

function caption(shape, x, y) {
  const lines = nameLines(shape).map((line, place) => svg("tspan", { x, y: y + 18 + LINE * place }, line));
  return [
    svg("text", { class: "name" }, lines),
    svg("text", { x, y: y + 18 + LINE * lines.length }, plural(shape.spots.length, "note"), shape.detail),
  ];
}

/** Lay sections of shapes out from top to bottom. Returns where each note is, the lettering, and the height. */
function arrange(sections, width) {
  const spots = new Map();
  const lettering = [];
  let y = 0;
  for (const [heading, shapes] of sections.filter(([, shapes]) => shapes.length)) {
    lettering.push(svg("path", { d: `M0 ${y + 0.5}H${width}`, class: "rule" }));
    lettering.push(svg("text", { y: y + 26, class: "heading" }, heading));
    y += 44;
    for (const row of rowsOf(shapes, width, MIN_SLOT)) {
      const height = Math.max(...row.map((shape) => shape.height));
      const spare = (width - sum(row.map((shape) => shape.slot))) / row.length;
      let x = 0;
      for (const shape of row) {
        shape.slot += spare;
        const middle = x + shape.slot / 2;
        const [left, top] = [middle - shape.width / 2, y + (height - shape.height) / 2];
        for (const spot of shape.spots) spots.set(spot.note, { x: left + spot.x, y: top + spot.y });
        lettering.push(caption(shape, middle, y + height));
        x += shape.slot;
      }
      y += height + CAPTION + LINE * Math.max(...row.map((shape) => nameLines(shape).length));
    }
  }
  return { spots, lettering, height: y };
}

function drawMap(container, { clusters, folders }) {
  const width = container.clientWidth;
  const gap = notes.length > 1500 ? 9 : notes.length > 300 ? 14 : 22;
  const trees = clusters.map((members) => radialShape(members, gap, width));
  const grids = folders.map(([title, members]) => ({ title, ...gridShape(members, gap, width) }));
  const { spots, lettering, height } = arrange(
    [
      ["Linked groups", trees],
      ["No links to other notes", grids],
    ],
    width,
  );

  const at = (note) => `${spots.get(note).x.toFixed(1)} ${spots.get(note).y.toFixed(1)}`;
  const lines = (name, pairs) => svg("path", { class: name, d: pairs.map(([a, b]) => `M${at(a)}L${at(b)}`).join("") });
  const dot = (note, extra = 0) => {
    const r = gap * Math.min(0.33, 0.17 + 0.035 * Math.sqrt(neighbours(note).length)) + extra;
    const kind = [note.isOrphan && "orphan", note.twins.length > 0 && "twin"].filter(Boolean).join(" ");
    return svg("circle", { cx: spots.get(note).x, cy: spots.get(note).y, r, class: kind });
  };
  const base = svg(
    "svg",
    { width, height, class: "base", "aria-hidden": true },
    lines(
      "branches",
      trees.flatMap((tree) => tree.branches),
    ),
    lettering,
    [...spots.keys()].map((note) => dot(note)),
  );
  const overlay = svg("svg", { width, height, class: "overlay", "aria-hidden": true });
  const highlight = (note) => {
    if (!note) return replace(overlay);
    const [linked, twins] = [neighbours(note), note.twins.filter((twin) => spots.has(twin))];
    const from = (others) => others.map((other) => [note, other]);
    const dots = [...linked, ...twins].map((other) => dot(other, 0.5));
    replace(overlay, lines("links", from(linked)), lines("twins", from(twins)), dots, dot(note, 2.5));
  };
  replace(container, explorable(spots, width, highlight, base, overlay));
}

/** A surface on which the pointer, or the arrow keys, choose a note. */
function explorable(spots, width, highlight, ...layers) {
  const tip = html("div.tip", { role: "status" });
  const order = [...spots.keys()];
  let chosen;
  function choose(note) {
    if (note === chosen) return;
    chosen = note;
    surface.classList.toggle("choosing", Boolean(note));
    highlight(note);
    if (!note) return replace(tip);
    const details = [
      plural(neighbours(note).length, "link"),
      note.isOrphan && "orphan",
      note.twins.length && "duplicate or similar",
    ];
    replace(tip, html("b", {}, note.title), details.filter(Boolean).join(" · "));
    const { x, y } = spots.get(note);
    tip.style.left = `${Math.max(0, Math.min(x - tip.offsetWidth / 2, width - tip.offsetWidth))}px`;
    tip.style.top = `${y - tip.offsetHeight - 14}px`;
  }
  function point({ clientX, clientY }) {
    const { left, top } = surface.getBoundingClientRect();
    const distance = (note) => Math.hypot(spots.get(note).x + left - clientX, spots.get(note).y + top - clientY);
    const nearest = order.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    choose(distance(nearest) < 16 ? nearest : undefined);
  }
  function onkeydown(event) {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, PageDown: 25, PageUp: -25 }[event.key];
    if (!step && !(event.key === "Enter" && chosen)) return;
    event.preventDefault();
    if (!step) return openNote(chosen.path);
    choose(order.at((order.indexOf(chosen) + step) % order.length));
    tip.scrollIntoView({ block: "nearest" });
  }
  function onclick(event) {
    point(event);
    if (chosen) openNote(chosen.path);
  }
  const label = "Map of notes. The arrow keys choose one, and Enter opens it.";
  const handlers = { onkeydown, onclick, onpointermove: point, onpointerleave: () => choose(undefined) };
  const surface = html("div.map", { tabindex: 0, role: "application", "aria-label": label, ...handlers }, layers, tip);
  return surface;
}

const linksView = {
  prepare() {
    if (!notes.length) return replace($("#map"), empty("No notes yet", "Notes and their links will be drawn here."));
    const groups = groupsOfNotes();
    const container = $("#map");
    let drawnWidth = container.clientWidth;
    drawMap(container, groups);
    new ResizeObserver(() => {
      if (!container.clientWidth || container.clientWidth === drawnWidth) return;
      drawnWidth = container.clientWidth;
      requestAnimationFrame(() => drawMap(container, groups));
    }).observe(container);
  },
};
