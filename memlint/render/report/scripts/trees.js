// Shapes for groups of notes. Each is `{title, width, height, spots, branches}`, with spots measured from its corner.
"use strict";

/** Each member's children, on the shortest routes from the hub. One that no route reaches hangs from the hub. */
function spanningTree(members, hub) {
  const waiting = new Set(members);
  waiting.delete(hub);
  const children = new Map([[hub, []]]);
  for (const [note, own] of children) {
    for (const other of neighbours(note)) {
      if (!waiting.delete(other)) continue;
      own.push(other);
      children.set(other, []);
    }
  }
  for (const stray of waiting) {
    children.get(hub).push(stray);
    children.set(stray, []);
  }
  return children;
}

/** A group as rings around its most linked note. `gap` is the least room for one note. */
function radialShape(members, gap, maxWidth) {
  const hub = members.reduce((a, b) => (neighbours(b).length > neighbours(a).length ? b : a));
  const children = spanningTree(members, hub);
  const leaves = new Map();
  for (const [note, own] of [...children].reverse()) {
    leaves.set(note, own.reduce((sum, child) => sum + leaves.get(child), 0) || 1);
  }
  const sectors = new Map([[hub, { depth: 0, start: 0 }]]);
  for (const [note, own] of children) {
    let { depth, start } = sectors.get(note);
    for (const child of own) {
      sectors.set(child, { depth: depth + 1, start });
      start += leaves.get(child);
    }
  }
  const rings = [...sectors.values()].at(-1).depth;
  const wanted = Math.max(rings * gap * 1.7, (leaves.get(hub) * gap) / (2 * Math.PI));
  const radius = Math.min(wanted, maxWidth / 2 - gap);
  const centre = radius + gap * 0.7;
  const spots = [...sectors].map(([note, { depth, start }]) => {
    const angle = (2 * Math.PI * (start + leaves.get(note) / 2)) / leaves.get(hub) - Math.PI / 2;
    const distance = radius * (depth / rings) ** 0.75; // inner rings get more than their share, being shorter
    return { note, x: centre + distance * Math.cos(angle), y: centre + distance * Math.sin(angle) };
  });
  const pairs = [...children].flatMap(([note, own]) => own.map((child) => [note, child]));
  const branches = pairs.filter(([note, child]) => neighbours(child).includes(note));
  return { title: hub.title, width: 2 * centre, height: 2 * centre, spots, branches };
}

/** Notes without links, in rows. */
function gridShape(title, members, gap, maxWidth) {
  const perRow = Math.min(members.length, Math.floor(maxWidth / gap), Math.max(8, Math.ceil(2 * Math.sqrt(members.length))));
  const spots = members.map((note, place) => ({
    note,
    x: gap * ((place % perRow) + 0.5),
    y: gap * (Math.floor(place / perRow) + 0.5),
  }));
  return { title, width: gap * perRow, height: gap * Math.ceil(members.length / perRow), spots, branches: [] };
}

/** Split shapes into rows that fit the width. Each gets a `slot`, which has room for its caption too. */
function rowsOf(shapes, width, minSlot) {
  const rows = [];
  let used = Infinity;
  for (const shape of shapes) {
    shape.slot = Math.min(width, Math.max(shape.width + 16, minSlot));
    if (used + shape.slot > width) {
      rows.push([]);
      used = 0;
    }
    rows.at(-1).push(shape);
    used += shape.slot;
  }
  return rows;
}
