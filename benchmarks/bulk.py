#!/usr/bin/env python3
"""Time the jobs that touch every note, on a store and on one ten times its size: bulk.py [--notes N] [--seed S]

Each runs once, with no cache. It exits 0 if none takes over twelve times as long on the larger store.
"""

from __future__ import annotations

import argparse
import random
import string
import sys
import time
from typing import NamedTuple

from sandbox import note, sandbox

MOST_GROWTH = 12
PAGE = 100  # notes that a sub-index lists


class Job(NamedTuple):
    """In `field` and `text`, `{number}` is the note's own, `{last}` that of the one before, and `{word}` a new one."""

    arguments: str
    field: str = ""
    text: str = ""
    is_listed: bool = True


JOBS = {
    "list orphans": Job("curate --apply", is_listed=False),
    "archive the expired": Job("curate --apply", field="expires: 2020-01-01"),
    "archive the superseded": Job("curate --apply", field="supersedes: n{last}"),
    "fix dates": Job("check --fix", text="It broke yesterday."),
    "plan for dead links": Job("curate", text="[[{word}]] and [this]({word}.md)."),
    "rename a hub": Job("mv n0 hub", text="[[n0]] and [this](n0.md)."),
    "route by triggers": Job("route --command tool3", field="commands: [tool{number}]\n  paths: [src/m{number}/**]"),
    "judge claims": Job("claims", text="`name_{number}` is in `app.py`."),
    "review": Job("review HEAD~1"),
    "report": Job("report --output ../report.html"),
}


def store(job: Job, count: int, rng: random.Random) -> dict[str, str]:
    def words(length: int) -> str:
        return " ".join("".join(rng.choices(string.ascii_lowercase, k=7)) for _ in range(length))

    files = {"memlint.toml": 'audience = "personal"\n', "memory/MEMORY.md": "# Memory\n"}
    for number in range(count):
        field, text = (part.format(number=number, last=number - 1, word=words(1)) for part in (job.field, job.text))
        files[f"memory/n{number}.md"] = note(f"n{number}", words(6), f"{words(20)}. {text}", f"project\n  {field}")
    for first in range(0, count, PAGE) if job.is_listed else ():
        entries = "\n".join(f"- [n{number}](n{number}.md)" for number in range(first, min(count, first + PAGE)))
        files[f"memory/part{first}.md"] = note(f"part{first}", words(5), entries, "reference")
        files["memory/MEMORY.md"] += f"- [From {first}](part{first}.md)\n"
    return files


def seconds(job: Job, count: int, seed: int) -> float:
    now, files = int(time.time()), store(job, count, random.Random(seed))
    with sandbox() as box:
        repo = box.repository("store", [(now - 2000, {"app.py": "name_1 = 1\n"}), (now - 1000, files)])
        start = time.perf_counter()
        done = box.run(repo, "memlint", *job.arguments.split())
        if done.returncode not in (0, 1) or "Traceback" in done.stderr:
            sys.exit(f"{job.arguments} exited {done.returncode}: {done.stderr.strip()[-300:]}")
        return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    args, growths = parser.parse_args(), []
    for name, job in JOBS.items():
        small, large = (seconds(job, count, args.seed) for count in (args.notes, 10 * args.notes))
        growths.append(large / small)
        print(f"{name:24}{small:6.1f} s{large:6.1f} s{large / small:6.1f} times", flush=True)
    sys.exit(max(growths) > MOST_GROWTH)
