// Shapes for groups of notes. Each is `{detail, width, height, spots, branches}`.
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

/** Each note's ring and angle. A note has a share of the circle for every leaf below it. */
function ringsOf(children, hub) {
  const leaves = new Map();
  for (const [note, own] of [...children].reverse()) {
    leaves.set(note, sum(own.map((child) => leaves.get(child))) || 1);
  }
  const share = (note) => (2 * Math.PI * leaves.get(note)) / leaves.get(hub);
  const rings = [[{ note: hub, start: 0, angle: 0 }]];
  for (const ring of rings) {
    const next = [];
    for (let { note, start } of ring) {
      for (const child of children.get(note)) {
        next.push({ note: child, start, angle: start + share(child) / 2 });
        start += share(child);
      }
    }
    if (next.length) rings.push(next);
  }
  return rings;
}

/** A group as rings around its most linked note, each wide enough that no two notes touch. */
function radialShape(members, gap, maxWidth) {
  const hub = members.reduce((a, b) => (neighbours(b).length > neighbours(a).length ? b : a));
  const children = spanningTree(members, hub);
  let radius = 0;
  const points = ringsOf(children, hub).flatMap((ring, depth) => {
    const tightest = ring
      .slice(1)
      .reduce((least, { angle }, place) => Math.min(least, angle - ring[place].angle), Math.PI);
    if (depth) radius = Math.max(radius + gap * (depth === 1 ? 1.6 : 1.15), (0.7 * gap) / tightest);
    return ring.map(({ note, angle }) => ({ note, x: radius * Math.sin(angle), y: -radius * Math.cos(angle) }));
  });
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  const scale = Math.min(1, (maxWidth - gap) / width);
  const inside = new Set(members);
  const outward = members.flatMap(neighbours).filter((other) => !inside.has(other)).length;
  const pairs = [...children].flatMap(([note, own]) => own.map((child) => [note, child]));
  return {
    title: hub.title,
    detail: outward ? ` · ${plural(outward, "link")} out` : "",
    width: width * scale + gap,
    height: height * scale + gap,
    spots: points.map(({ note, x, y }) => ({ note, x: (x - left) * scale + gap / 2, y: (y - top) * scale + gap / 2 })),
    branches: pairs.filter(([note, child]) => neighbours(child).includes(note)),
  };
}

/** Notes without links, in rows. */
function gridShape(members, gap, maxWidth) {
  const perRow = Math.min(
    members.length,
    Math.floor(maxWidth / gap),
    Math.max(8, Math.ceil(2 * Math.sqrt(members.length))),
  );
  const spots = members.map((note, place) => ({
    note,
    x: gap * ((place % perRow) + 0.5),
    y: gap * (Math.floor(place / perRow) + 0.5),
  }));
  return {
    detail: "",
    width: gap * perRow,
    height: gap * Math.ceil(members.length / perRow),
    spots,
    branches: [],
  };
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
