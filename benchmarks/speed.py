#!/usr/bin/env python3
"""Time memlint beside its peers on a generated store: speed.py [--seed S] [--runs N] NOTES

Needs memlint, mdsmith and rumdl on PATH (the peers are on PyPI). Each figure is the median wall time
of a whole process, with the contenders taking turns. Peers keep their own caches warm.
"""

from __future__ import annotations

import argparse
import json
import random
import shutil
import sys
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from statistics import median

from sandbox import Sandbox, note, sandbox

COMMON = "the a to of and in is for on with that when before after not use run keep never always from by it as".split()
SYLLABLES = [c + v for c in "bcdfghklmnprstvz" for v in "aeiou"]
# By the size of the store: ours, theirs, and the largest ratio wanted.
TARGETS = {
    2000: [
        ("commit", "bare python", 12),
        ("hook, prompt", "bare python", 7.5),
        ("hook, read", "bare python", 6),
        ("search", "bare python", 8.5),
    ],
    20_000: [
        ("commit", "mdsmith", 0.15),
        ("check, cached", "rumdl links, cached", 0.5),
        ("check --since, in CI", "mdsmith", 0.5),
        ("check, no cache", "mdsmith", 2),
        ("hook, prompt", "bare python", 10),
        ("hook, read", "bare python", 8),
    ],
}
PEAK = (
    "import resource as r, subprocess as s, sys; s.run(sys.argv[1:]); print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
)


def generate(count: int, seed: int) -> tuple[list[tuple[int, dict[str, str]]], list[str]]:
    """Commits of a healthy store with Zipf-distributed words, links and cited paths; and its vocabulary."""
    rng = random.Random(seed)
    words = COMMON + list(dict.fromkeys("".join(rng.choices(SYLLABLES, k=rng.randint(2, 4))) for _ in range(40_000)))
    weights = list(accumulate(1 / rank for rank in range(3, len(words) + 3)))
    slugs = list(dict.fromkeys("-".join(rng.sample(words[200:], 3)) for _ in range(count)))
    sources = {f"src/{word}/service.py": "def run():\n    return 0\n" for word in words[100:300]}
    cited = list(sources)

    def prose(sentences: int) -> str:
        drawn = (rng.choices(words, cum_weights=weights, k=rng.randint(8, 20)) for _ in range(sentences))
        return " ".join(" ".join(sentence).capitalize() + "." for sentence in drawn)

    files = {}
    for slug in slugs:
        body = (
            f"{prose(rng.randint(4, 14))} See `{rng.choice(cited)}`, changed on 2026-{rng.randint(1, 12):02}-14.\n\n"
            f"**Why:** {prose(2)}\n\n**How to apply:** {prose(2)}\n\n"
            f"Related: [[{rng.choice(slugs)}]] and [more]({rng.choice(slugs)}.md)."
        )
        files[f"memory/{slug}.md"] = note(slug, prose(1), body, rng.choice(["feedback", "project", "reference"]))
    pages = {f"index-{i // 150}": slugs[i : i + 150] for i in range(0, len(slugs), 150)}
    for name, page in pages.items():
        files[f"memory/{name}.md"] = note(
            name, f"Entries from {page[0]}", "\n".join(f"- [{s}]({s}.md)" for s in page), "reference"
        )
    files["memory/MEMORY.md"] = "".join(f"- [{name}]({name}.md) — entries\n" for name in pages)
    files["memory/MEMORY.md"] += "- [Ledger](ledger.md) — a decision\n"
    files["memory/ledger.md"] = note(
        "ledger", "Ledger rows are append-only", "Rows are append-only.", "decision\n  paths: [src/ledger.py]"
    )
    sources["src/ledger.py"] = "ROWS = []\n"
    files["CLAUDE.md"] = "# Project\n\nNotes are in `memory/`.\n"
    items, now = list(files.items()), int(time.time())
    batches = [dict(items[i : i + 10]) for i in range(0, len(items), 10)]
    return [(now - 600 * (len(batches) + 1 - i), batch) for i, batch in enumerate([sources, *batches])], words


def in_a_fresh_clone(box: Sandbox, trunk: Path, edited: str) -> float:
    """Time the check of a branch that edits a note, with the cache that a check of the trunk left."""
    box.run(trunk, "memlint", "check")
    box.git(box.root, "clone", "-q", trunk, clone := box.root / "job")
    with (clone / edited).open("a") as file:
        file.write("\nIt broke yesterday.\n")
    time.sleep(1)  # as the install takes; sooner, git distrusts the times of the files that it just wrote
    box.git(clone, "commit", "-q", "-a", "-m", "Edit a note")
    shutil.copytree(trunk / ".git/memlint/cache", clone / ".git/memlint/cache")
    start = time.perf_counter()
    done = box.run(clone, "memlint", "check", "--since", "origin/main")
    seconds = time.perf_counter() - start
    if "relative-date" not in done.stdout:
        sys.exit("check --since missed a new fault")
    shutil.rmtree(clone)
    return seconds


def measure(count: int, seed: int, runs: int) -> dict[str, float]:
    commits, words = generate(count, seed)
    python = Path(shutil.which("memlint") or sys.exit("memlint is not on PATH")).resolve().with_name("python")
    with sandbox() as box:
        repo = box.repository("store", commits)
        shutil.copy(Path(__file__).with_name("mdsmith.yml"), repo / ".mdsmith.yml")
        edited = next(iter(commits[1][1]))

        def command(*argv: str | Path, stdin: Callable[[], str] = str, prints: str = "") -> Callable[[], None]:
            def run() -> None:
                done = box.run(repo, *argv, stdin=stdin())
                if done.returncode not in (0, 1) or "Traceback" in done.stderr or prints not in done.stdout:
                    sys.exit(f"{argv[:2]} exited {done.returncode} without doing its job: {done.stderr.strip()[-300:]}")

            return run

        def hook(event: str, prints: str = "", **fields: object) -> Callable[[], None]:
            base = {
                "cwd": str(repo),
                "transcript_path": str(box.home / "none.jsonl"),
                "hook_event_name": event,
                **fields,
            }
            return command(
                "memlint", "hook", stdin=lambda: json.dumps({**base, "session_id": str(time.time_ns())}), prints=prints
            )

        wanted = Path(next(iter(commits[2][1]))).stem
        query = " ".join([*wanted.split("-"), *words[10:40:10], *words[500:900:200]])
        contenders = {
            "commit": command("memlint", "check", "--staged"),
            "check, cached": command("memlint", "check"),
            "check, no cache": command("memlint", "check", "--no-cache"),
            "search": command("memlint", "search", query, prints=wanted),
            "hook, prompt": hook("UserPromptSubmit", prints=wanted, prompt=query),
            "hook, read": hook(
                "PreToolUse",
                prints="append-only",
                tool_name="Read",
                tool_input={"file_path": str(repo / "src/ledger.py")},
            ),
            "bare python": command(python, "-c", "pass"),
            "mdsmith": command("mdsmith", "check", "."),
            "rumdl links, cached": command("rumdl", "check", "--enable", "MD051,MD057", "."),
        }
        command("memlint", "index")()
        times: dict[str, list[float]] = {name: [] for name in contenders}
        in_ci = []
        for turn in range(runs + 1):
            with (repo / edited).open("a") as file:
                file.write(f"\nAlso {words[3000 + turn]}.\n")
            box.git(repo, "add", edited)
            for name, run in contenders.items():
                if turn == 0 and name in ("check, no cache", "mdsmith"):
                    continue
                start = time.perf_counter()
                run()
                if turn:  # The first turn fills the caches.
                    times[name].append(time.perf_counter() - start)
            box.git(repo, "commit", "-q", "-m", "Edit a note")
            in_ci.append(in_a_fresh_clone(box, repo, next(iter(commits[3 + turn][1]))))
        times["check --since, in CI"] = in_ci[1:]
        peak = box.run(repo, python, "-c", PEAK, "memlint", "check", "--no-cache").stdout.split()[-1]
        print(f"check --no-cache peaks at {int(peak) // 1024} MB in its largest process")
        # The speed counts only if the work was done.
        box.git(repo, "rm", "-q", edited)
        for mode in ([], ["--staged"]):
            if not any(f["rule"] == "broken-link" for f in box.memlint(repo, "check", *mode)["findings"]):
                sys.exit(f"check {mode} missed the links to a deleted note")
    return {name: median(samples) for name, samples in times.items()}


def score(count: int, seed: int, runs: int) -> bool:
    times = measure(count, seed, runs)
    for name, seconds in times.items():
        print(f"{name:22}{seconds * 1000:8.0f} ms")
    asked = TARGETS[max(count, 2000)]
    print("; ".join(f"{a} / {b} {times[a] / times[b]:.2f} (want {most:g})" for a, b, most in asked))
    return all(times[a] / times[b] <= most for a, b, most in asked)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=int, choices=[200, 2000, 20_000])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    sys.exit(not score(args.notes, args.seed, args.runs))
