"""Stores that are hard in other ways than by their size."""

from __future__ import annotations

import random

from sandbox import note

Commits = list[tuple[int, dict[str, str]]]


def look_alike(commits: Commits, seed: int) -> Commits:
    """The same notes, with four in five of them filled in from one template."""
    rng = random.Random(seed)

    def templated(path: str, text: str) -> str:
        name = path.removeprefix("memory/").removesuffix(".md")
        if name.count("-") != 2 or rng.random() < 0.2:
            return text
        service = name.split("-")[0]
        body = (
            f"The {service} service is deployed through the staging cluster, and waits there for the smoke tests. "
            f"Its health check times out after {rng.randint(1, 60)} seconds. Page the on-call engineer before a "
            "rollback, and post the commit range in the release channel.\n\n**Why:** A bad deploy once took "
            "the checkout down.\n\n**How to apply:** Follow the steps in order, and watch the error rate."
        )
        return note(name, f"How to deploy the {service} service safely", body)

    return [(when, {path: templated(path, text) for path, text in files.items()}) for when, files in commits]


def beside_code(commits: Commits, files: int, history: int, seed: int) -> Commits:
    """The same store, after a long history of a large code base."""
    rng = random.Random(seed)
    paths = [f"packages/p{i % 50}/m{i // 50 % 40}/file{i}.py" for i in range(files)]
    start = commits[0][0] - 60 * (history + 1)
    edits = (dict.fromkeys(rng.sample(paths, 2), f"value = {i}\n") for i in range(history))
    code = [{path: f"# {path}\n" for path in paths}, *edits]
    return [*((start + 60 * i, changed) for i, changed in enumerate(code)), *commits]
