#!/usr/bin/env python3
"""How often the router speaks without --limit: router_silence.py [--cases N] CLONE:STORE...

Each store, at its last commit, is given the subjects and paths of router.py's cases: the other repositories', for
which it should stay silent, and its own, for which it should not.
"""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from statistics import mean

from router import Case, cases
from sandbox import sandbox

from memlint.memory.view import View
from memlint.recall.routing.router import rank_notes
from memlint.recall.routing.work_context import read_context
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project


def silence(view: View, asked: list[Case]) -> list[float]:
    """The share that gets nothing: for the prompt, for the paths, and for both."""
    forms = [(((), case.subject), (case.paths, ""), (case.paths, case.subject)) for case in asked]
    return [mean(not rank_notes(view, read_context(view, *ask)) for ask in form) for form in zip(*forms, strict=True)]


def measure(stores: list[tuple[Path, str]], most: int) -> None:
    with sandbox() as box:
        os.environ.update(box.env)
        repos = {box.sparse_clone(source, store): store for source, store in stores}
        found = {repo: list(cases(box, repo, store)) for repo, store in repos.items()}
        drawn = {repo: own[:: max(1, len(own) // most)][:most] for repo, own in found.items()}
        rows = []
        print(f"{'silent for':20}others' prompts, paths, both; its own prompts, paths, both")
        for repo, store in repos.items():
            view = View(Project.find(ProjectOptions(repo, [repo / store])))
            foreign = [case for other in repos if other != repo for case in drawn[other]]
            rows.append([*silence(view, foreign), *silence(view, drawn[repo])])
            print(f"{store:20}" + "  ".join(f"{share:.2f}" for share in rows[-1]))
        print(f"{'mean':20}" + "  ".join(f"{mean(column):.2f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="+", metavar="CLONE:STORE")
    parser.add_argument("--cases", type=int, default=30, help="this many from each store, evenly spaced")
    args = parser.parse_args()
    measure([(Path(c), s) for c, _, s in (spec.rpartition(":") for spec in args.stores)], args.cases)
