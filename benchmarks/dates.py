#!/usr/bin/env python3
"""Score `relative-date` on the Recognizers-Text sentences: dates.py SENTENCES.jsonl

Each sentence becomes a note committed on its reference day. Positives are the sentences whose
relative span is plainly tied to the day of writing; negatives hold only absolute dates, or none.
A fix is right when every date that it writes falls in the expected range.
"""

from __future__ import annotations

import json
import re
import sys
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

from sandbox import note, sandbox

DEICTIC = re.compile(r"\b(yesterday|tomorrow|ago|from now|(?<!the )(last|next|this) [a-z]{3,})\b", re.I)
WRITTEN = re.compile(r"\b(\d{4})(?:-W(\d\d)|-Q([1-4])|-(\d\d)(?:-(\d\d))?)?\b")
RECALL, FALSE_ALARMS, FIXED = 0.85, 0.02, 0.25


def period(year: str, week: str, quarter: str, month: str, day: str) -> tuple[date, date]:
    """The first and last day that a written date, week, month, quarter or year covers."""
    if week:
        return date.fromisocalendar(int(year), int(week), 1), date.fromisocalendar(int(year), int(week), 7)
    if day:
        return (date(int(year), int(month), int(day)),) * 2
    first, last = (int(month),) * 2 if month else (3 * int(quarter) - 2, 3 * int(quarter)) if quarter else (1, 12)
    return date(int(year), first, 1), date(int(year) + last // 12, last % 12 + 1, 1) - timedelta(1)


def fix_is_right(row: dict[str, Any], fixed: str) -> bool:
    # "two days before 2018-05-30" is right too, though that date is not the expected one.
    literal = row["text"].strip()
    for word, days in (("yesterday", -1), ("today", 0), ("tomorrow", 1)):
        literal = re.sub(word, str(date.fromisoformat(row["reference"]) + timedelta(days)), literal, flags=re.I)
    if fixed == literal:
        return True
    written = [period(*m) for m in set(WRITTEN.findall(fixed)) - set(WRITTEN.findall(row["text"]))]
    ranges = [(span["start"] or "0", span["end"] or "9") for span in row["expected"]]
    # `end` is exclusive for a day and inclusive for some ranges, so only a range gets the benefit.
    exact = all(span["type"] == "date" for span in row["expected"])
    return bool(written) and all(
        any(str(last) >= start and (str(first) < end if exact else str(first) <= end) for start, end in ranges)
        for first, last in written
    )


def score(rows: list[dict[str, Any]]) -> bool:
    rows = sorted(rows, key=lambda row: row["reference"])
    paths = [f"memory/n{i}.md" for i in range(len(rows))]
    commits = [(0, {"memory/MEMORY.md": "# Memory\n"})] + [
        (
            int(datetime.fromisoformat(row["reference"] + "T12:00Z").timestamp()),
            {path: note(f"n{i}", f"Case n{i}", row["text"])},
        )
        for i, (path, row) in enumerate(zip(paths, rows, strict=True))
    ]
    with sandbox() as box:
        repo = box.repository("dates", commits)
        flagged = {f["path"] for f in box.memlint(repo, "check")["findings"] if f["rule"] == "relative-date"}
        box.memlint(repo, "check", "--fix")
        after = {path: (repo / path).read_text().split("\n---\n", 1)[1].strip() for path in paths}
    cases = dict(zip(paths, rows, strict=True))
    positives = [
        p for p, r in cases.items() if not r["absolute"] and any(DEICTIC.search(s["text"]) for s in r["expected"])
    ]
    negatives = [p for p, r in cases.items() if not r["expected"]]
    changed = [p for p, r in cases.items() if after[p] != r["text"].strip()]
    wrong = [p for p in changed if not fix_is_right(cases[p], after[p])]
    for label, group in (
        ("missed", set(positives) - flagged),
        ("false alarm", set(negatives) & flagged),
        ("wrong fix", wrong),
    ):
        for path in sorted(group):
            print(f"{label}: {cases[path]['reference']} {cases[path]['text']!r} -> {after[path]!r}")
    recall = len(flagged.intersection(positives)) / len(positives)
    alarms = len(flagged.intersection(negatives)) / len(negatives)
    fixed = len(set(changed).intersection(positives)) / len(positives)
    print(
        f"found {recall:.0%} of {len(positives)} (want {RECALL:.0%}), false alarms {alarms:.1%} of {len(negatives)} "
        f"(want {FALSE_ALARMS:.0%}), fixed {fixed:.0%} (want {FIXED:.0%}), wrong fixes {len(wrong)} (want 0)"
    )
    return recall >= RECALL and alarms <= FALSE_ALARMS and fixed >= FIXED and not wrong


if __name__ == "__main__":
    sys.exit(not score([json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]))
