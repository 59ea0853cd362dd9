#!/usr/bin/env python3
"""Fit the weights by which a note's text is matched to an action: moments_fit.py MOMENTS.jsonl OWNER/NAME=CLONE...

A moment is a line of JSON: `repository`, `store`, `kind` (command, failure or edit), `command` and `output` or `path`
and `new`, and the right `notes`, which are none for an ordinary moment. Each store is scored with weights and a
threshold fitted on the others. Needs numpy and scipy.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy as np
from sandbox import sandbox
from scipy.optimize import minimize

from memlint.memory.view import View
from memlint.recall.moments.action import Action, shell_action
from memlint.recall.moments.by_text import THRESHOLD, WEIGHTS, weigh_notes
from memlint.recall.moments.circumstances import circumstances
from memlint.recall.moments.clues import clues_of
from memlint.recall.moments.lessons import Lessons
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project

SHOWN, SILENCE, PENALTY = 2, 0.94, 0.5


class Sample(NamedTuple):
    features: np.ndarray  # a row for each note that was weighed, a column for each of WEIGHTS
    right: np.ndarray
    is_due: bool


class Model(NamedTuple):
    weights: np.ndarray
    threshold: float


def action_of(moment: dict[str, Any], root: Path) -> Action:
    if moment["kind"] == "edit":
        return Action(changed=[root / moment["path"]], new_text=moment["new"])
    return shell_action(moment["command"], root, moment.get("output"))


def samples(source: Path, moments: list[dict[str, Any]]) -> Iterator[Sample]:
    with sandbox() as box:
        os.environ.update(box.env)
        root = box.sparse_clone(source, moments[0]["store"])
        (index,) = Lessons(View(Project.find(ProjectOptions(root)))).indexes
        for moment in moments:
            action = action_of(moment, root)
            found = list(weigh_notes(index, clues_of(action, index.layer), circumstances(action)))
            features = np.array([[each.features[name] for name in WEIGHTS] for each in found]).reshape(-1, len(WEIGHTS))
            yield Sample(
                features, np.array([each.path in moment["notes"] for each in found], bool), bool(moment["notes"])
            )


def fit(found: list[Sample]) -> Model:
    """A logistic regression, and the threshold at which it is as silent as it should be."""
    features = np.vstack([np.c_[sample.features, np.ones(len(sample.right))] for sample in found])
    signs = np.concatenate([np.where(sample.right, 1, -1) for sample in found])
    # A word at an ordinary moment costs more than a second, wrong note beside a right one.
    costs = np.concatenate([np.full(len(sample.right), 1 if sample.is_due else 2) for sample in found])

    def loss(weights: np.ndarray) -> float:
        return costs @ np.logaddexp(0, -signs * (features @ weights)) + PENALTY * weights[:-1] @ weights[:-1]

    weights = minimize(loss, np.zeros(features.shape[1]), method="L-BFGS-B").x[:-1]
    loudest = [max(sample.features @ weights, default=0) for sample in found if not sample.is_due]
    return Model(weights, float(np.quantile(loudest, SILENCE)))


def is_right(sample: Sample, model: Model) -> bool:
    scores = sample.features @ model.weights
    shown = [at for at in np.argsort(-scores)[:SHOWN] if scores[at] > model.threshold]
    return bool(sample.right[shown].any()) if sample.is_due else not shown


def report(label: str, judged: list[tuple[Sample, Model]]) -> None:
    hits, silence = (mean(is_right(*pair) for pair in judged if pair[0].is_due == due) for due in (True, False))
    print(f"{label:40}right note {hits:.2f}, silent {silence:.2f}")


def study(stores: dict[str, list[Sample]]) -> None:
    judged = []
    for name, own in stores.items():
        model = fit([sample for other in stores.values() if other is not own for sample in other])
        judged += [(sample, model) for sample in own]
        report(name, judged[-len(own) :])
    report("each store left out", judged)
    report("shipped weights", [(sample, Model(np.array([*WEIGHTS.values()]), THRESHOLD)) for sample, _ in judged])
    weights, threshold = fit([sample for sample, _ in judged])
    print("fitted on all:", dict(zip(WEIGHTS, weights.round(2).tolist(), strict=True)), f"threshold {threshold:.2f}")


if __name__ == "__main__":
    rows = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    clones = dict(spec.split("=") for spec in sys.argv[2:])
    study(
        {
            name: list(samples(Path(clone), [m for m in rows if m["repository"] == name]))
            for name, clone in clones.items()
        }
    )
