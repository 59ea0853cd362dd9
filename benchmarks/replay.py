#!/usr/bin/env python3
"""List the past commits that the gate would have refused: replay.py [--commits N] CLONE:STORE..."""

from __future__ import annotations

import argparse
from pathlib import Path

from sandbox import sandbox


def replay(source: Path, store: str, most: int) -> None:
    with sandbox() as box:
        repo = box.sparse_clone(source, store)
        log = box.git(
            repo, "log", f"-{most}", "--reverse", "--no-merges", "--min-parents=1", "--format=%H %as", "--", store
        )
        commits = [line.split() for line in log.splitlines()]
        refused = 0
        for commit, day in commits:
            box.git(repo, "checkout", "-q", "-f", "--detach", commit)
            findings = box.memlint(repo, "check", "--since", "HEAD^", "--today", day)["findings"]
            errors = [finding for finding in findings if finding["severity"] == "error"]
            refused += bool(errors)
            for error in errors:
                print(f"{commit[:8]} {error['path']}:{error['line']} [{error['rule']}] {error['message']}")
    print(f"{store}: {refused} of {len(commits)} commits refused")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="+", metavar="CLONE:STORE")
    parser.add_argument("--commits", type=int, default=200)
    args = parser.parse_args()
    for clone, _, store in (spec.rpartition(":") for spec in args.stores):
        replay(Path(clone), store, args.commits)
