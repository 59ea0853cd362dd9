// What the lists of claims and of findings share. Each entry is at a line, and has a grade and a kind.
"use strict";

function gradedEntry(tag, { path, line }, kind, text) {
  const subject = html("div.subject", {}, tag, pathLink(path, line), html("span.muted", {}, kind));
  return html("div.entry", {}, subject, html("p", {}, text));
}

/** A view of `items`, filtered by the fields named `grade` and `kind`. `counts` by grade has private items too. */
function gradedView({ noun, items, grade, kind, grades, counts, build, nothing }) {
  const control = (name) => $(`#view-${noun}s [name=${name}]`);
  const countOfGrade = (name) => counts[name] ?? 0;
  return {
    prepare() {
      addOptions(
        control(grade),
        grades.map((name) => [name, countOfGrade(name)]),
      );
      addOptions(control(kind), tally(items.map((item) => item[kind])));
    },
    draw(filters) {
      const listed = items.filter((item) =>
        [grade, kind].every((name) => !filters[name] || item[name] === filters[name]),
      );
      const total = filters[grade] ? countOfGrade(filters[grade]) : sum(Object.values(counts));
      const rest = !filters[kind] && privateRest(total - listed.length);
      replace($(`#${noun}-list`), listed.length ? batched(listed, build) : empty(...nothing), rest);
    },
  };
}
