#!/usr/bin/env python3
"""Compare reviews of past commits with their diffs of memory: review.py [--commits N] CLONE:STORE..."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from sandbox import sandbox


class Sizes(NamedTuple):
    diff: int  # characters, as are the next two
    lead: int
    whole: int
    lead_lines: int
    called_out: int


def measure(source: Path, store: str, most: int) -> Iterator[Sizes]:
    with sandbox() as box:
        repo = box.sparse_clone(source, store)
        for commit in box.git(
            repo, "rev-list", f"-{most}", "--no-merges", "--min-parents=1", "HEAD", "--", store
        ).split():
            box.git(repo, "checkout", "-q", "-f", "--detach", commit)
            found = box.memlint(repo, "review", "HEAD^", "HEAD")
            paths = [revision["path"] for part in ("instructions", "config", "notes") for revision in found[part]]
            if paths:
                diff = box.git(repo, "--literal-pathspecs", "diff", "HEAD^", "HEAD", "--", *paths)
                review = box.run(repo, "memlint", "review", "HEAD^", "HEAD", "--format", "markdown").stdout
                lead = review.partition("\n<details>")[0]
                yield Sizes(
                    len(diff),
                    len(lead),
                    len(review),
                    len(list(filter(None, lead.splitlines()))),
                    len(found["concerns"]),
                )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="+", metavar="CLONE:STORE")
    parser.add_argument("--commits", type=int, default=25)
    args = parser.parse_args()
    specs = (spec.rpartition(":") for spec in args.stores)
    sizes = [each for clone, _, store in specs for each in measure(Path(clone), store, args.commits)]
    for part in ("lead", "whole"):
        shares = [getattr(each, part) / each.diff for each in sizes]
        print(f"{part}: {median(shares):.0%} of the diff at the median; longer than it in {sum(s > 1 for s in shares)}")
    lines = [each.lead_lines for each in sizes]
    print(f"lines of the lead: {median(lines)} at the median, and at most {max(lines)}")
    print(f"{sum(each.called_out > 0 for each in sizes)} of {len(sizes)} commits had something called out")
