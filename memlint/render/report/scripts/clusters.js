// Groups of notes that link to each other more than to the rest, by the Louvain method.
"use strict";

const MAX_PASSES = 12;

/** A graph is an array that holds, for each node, a map from neighbour to weight. Returns each node's group. */
function bestGroups(graph) {
  const degrees = graph.map((edges) => sum([...edges.values()]));
  const total = sum(degrees);
  const groups = graph.map((_, node) => node);
  const mass = [...degrees];
  for (let pass = 0, moved = true; moved && pass < MAX_PASSES; pass++) {
    moved = false;
    graph.forEach((edges, node) => {
      const pull = new Map([[groups[node], 0]]);
      for (const [other, weight] of edges) {
        if (other !== node) pull.set(groups[other], (pull.get(groups[other]) ?? 0) + weight);
      }
      mass[groups[node]] -= degrees[node];
      const gain = (group) => pull.get(group) - (mass[group] * degrees[node]) / total;
      const best = [...pull.keys()].reduce((a, b) => (gain(b) > gain(a) ? b : a));
      mass[best] += degrees[node];
      moved ||= best !== groups[node];
      groups[node] = best;
    });
  }
  const numbers = new Map([...new Set(groups)].map((group, place) => [group, place]));
  return groups.map((group) => numbers.get(group));
}

/** The notes in groups, the largest first. Each must have a neighbour. */
function clustersOf(linked) {
  const places = new Map(linked.map((note, place) => [note, place]));
  let graph = linked.map((note) => new Map(neighbours(note).map((other) => [places.get(other), 1])));
  let clusters = linked.map((note) => [note]);
  for (;;) {
    const groups = bestGroups(graph);
    const length = new Set(groups).size;
    if (length === graph.length) return clusters.sort((a, b) => b.length - a.length);
    // Each group becomes one node of the next round.
    const merged = Array.from({ length }, () => new Map());
    const members = Array.from({ length }, () => []);
    graph.forEach((edges, node) => {
      const own = merged[groups[node]];
      for (const [other, weight] of edges) own.set(groups[other], (own.get(groups[other]) ?? 0) + weight);
      members[groups[node]].push(clusters[node]);
    });
    graph = merged;
    clusters = members.map((lists) => lists.flat());
  }
}
