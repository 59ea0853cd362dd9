#!/usr/bin/env python3
"""Fit the router's weights, and see what each signal adds: router_fit.py [--cases N] CLONE:STORE...

The cases are those of router.py. Their signals are read once, in process. Each store is then scored with weights
fitted on the others, as a conditional logit. Needs numpy and scipy.
"""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from router import cases
from sandbox import sandbox
from scipy.optimize import minimize

from memlint.git.repository import discover
from memlint.git.snapshot import commit_snapshot
from memlint.memory.view import View
from memlint.recall.routing.candidates import Candidates
from memlint.recall.routing.router import WEIGHTS, gather
from memlint.recall.routing.work_context import read_context
from memlint.storage.layer import Layer, ProjectOptions
from memlint.storage.project import Project

FITTED = [name for name in WEIGHTS if name not in ("paths", "routing table")]
PENALTY = 0.01


class Sample(NamedTuple):
    scores: np.ndarray  # a row for each note, a column for each of FITTED
    edited: np.ndarray


def samples(source: Path, store: str, most: int | None) -> Iterator[Sample]:
    with sandbox() as box:
        os.environ.update(box.env)
        repo = box.sparse_clone(source, store)
        found = list(cases(box, repo, store))
        if most and len(found) > most:
            found = [found[i * len(found) // most] for i in range(most)]
        clone = discover(repo)
        for case in found:
            repository = clone._replace(head=clone.commit_id(f"{case.commit}^"))
            layer = Layer(repo, repository, ProjectOptions(today=date.fromisoformat(case.day)), stores=[store])
            view = View(Project(layer))
            memory = view.main = view.read(layer, commit_snapshot(repository, repository.head))
            candidates = Candidates(memory)
            signals = gather(candidates, read_context(view, case.paths, case.subject))
            notes = sorted(filter(candidates.allows, candidates.paths))
            scores = [[signals[name].scores.get(note, 0.0) for name in FITTED] for note in notes]
            yield Sample(np.array(scores), np.array([note in case.notes for note in notes]))


def fit(stores: list[list[Sample]], used: np.ndarray) -> np.ndarray:
    """The weights that make the edited notes likeliest, with every store counting alike."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = PENALTY * weights @ weights, 2 * PENALTY * weights
        for store in stores:
            for scores, edited in (sample for sample in store if sample.edited.any()):
                odds = np.exp(scores @ (weights * used))
                right = odds * edited
                total += np.log(odds.sum() / right.sum()) / len(store)
                slope += used * (scores.T @ (odds / odds.sum() - right / right.sum())) / len(store)
        return total, slope

    return minimize(loss, np.zeros(len(FITTED)), jac=True, method="L-BFGS-B").x * used


def hit_rate(store: list[Sample], weights: np.ndarray) -> float:
    return mean(bool(edited[np.argsort(-scores @ weights, kind="stable")[:3]].any()) for scores, edited in store)


def report(label: str, rates: list[float]) -> None:
    print(f"{label:28}{mean(rates):.3f}  ({', '.join(f'{rate:.2f}' for rate in rates)})")


def study(stores: list[list[Sample]]) -> None:
    for dropped in (None, *FITTED):
        used = np.array([name != dropped for name in FITTED])
        rates = [hit_rate(store, fit([other for other in stores if other is not store], used)) for store in stores]
        report(f"without {dropped}" if dropped else "each store left out", rates)
    report("shipped weights", [hit_rate(store, np.array([WEIGHTS[name] for name in FITTED])) for store in stores])
    print("fitted on all:", dict(zip(FITTED, fit(stores, np.ones(len(FITTED))).round(2).tolist(), strict=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="+", metavar="CLONE:STORE")
    parser.add_argument("--cases", type=int, help="at most this many a store, evenly spaced")
    args = parser.parse_args()
    specs = (spec.rpartition(":") for spec in args.stores)
    study([list(samples(Path(clone), store, args.cases)) for clone, _, store in specs])
