#!/usr/bin/env python3
"""Time every command and hook on several stores: wide.py [--runs N] [--only NAME] STORE...

A STORE is a number of notes, `alike-N` (most notes from one template), `code-N` (beside 50,000 source files and
50,000 commits) or the path of a clone. Each figure is the least wall time of a whole process, in milliseconds. The
rows that start with "first" run once: after a clone, a pull of 50 edits or a switch to a branch without them.
"""

from __future__ import annotations

import argparse
import json
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from sandbox import Sandbox, sandbox
from speed import generate
from stores import beside_code, look_alike


class Timer:
    def __init__(self, box: Sandbox, repo: Path, runs: int, only: str) -> None:
        self.box, self.repo, self.runs, self.only = box, repo, runs, only
        self.times: dict[str, float] = {}
        self._edits = count()

    def once(self, name: str, *args: str, stdin: str = "") -> None:
        if self.only not in name:
            return
        start = time.perf_counter()
        done = self.box.run(self.repo, "memlint", *args, stdin=stdin)
        seconds = time.perf_counter() - start
        if done.returncode not in (0, 1) or "Traceback" in done.stderr:
            sys.exit(f"{name} exited {done.returncode}: {done.stderr.strip()[-400:]}")
        self.times[name] = min(seconds, self.times.get(name, seconds))

    def turns(self) -> Iterator[int]:
        """One more than asked, since the first fills the caches."""
        return iter(range(self.runs + 1))

    def repeat(self, name: str, *args: str) -> None:
        for _ in self.turns():
            self.once(name, *args)

    def hook(self, name: str, event: str, **fields: object) -> None:
        base = {"cwd": str(self.repo), "transcript_path": str(self.box.home / "none.jsonl"), "hook_event_name": event}
        for _ in self.turns():
            self.once(name, "hook", stdin=json.dumps({**base, **fields, "session_id": str(time.time_ns())}))

    def edit(self, *paths: str) -> None:
        for path in paths:
            with (self.repo / path).open("a") as file:
                file.write(f"\nAlso item{next(self._edits)}.\n")
        self.box.git(self.repo, "add", *paths)

    def commit(self) -> None:
        self.box.git(self.repo, "commit", "-q", "--no-verify", "-m", "Edit")


def build(box: Sandbox, store: str) -> Path:
    """A clone of the store, with a bare remote."""
    kind, _, size = store.rpartition("-")
    if size.isdigit():
        commits = generate(int(size), seed=7)[0]
        commits = look_alike(commits, 7) if kind == "alike" else commits
        source = box.repository("source", beside_code(commits, 50_000, 50_000, 7) if kind == "code" else commits)
    else:
        source = Path(store).resolve()
    box.git(box.root, "clone", "-q", "--bare", "--shared", source, "remote.git")
    box.git(box.root, "clone", "-q", "--shared", "remote.git", "clone")
    return box.root / "clone"


def measure(store: str, runs: int, only: str) -> dict[str, float]:
    with sandbox() as box:
        timer = Timer(box, build(box, store), runs, only)
        time.sleep(1)  # or git distrusts the times of the files that it just wrote, and reads them all
        box.git(timer.repo, "update-index", "--refresh")
        timer.once("first check, clone", "check")
        rows = box.memlint(timer.repo, "sql", "select path from notes where path like '%/%-%-%' order by path limit 60")
        notes = [row["path"] for row in rows["rows"] if "CLAUDE" not in row["path"]]
        code = next(path for path in box.git(timer.repo, "ls-files", "*.py").splitlines())
        query = Path(notes[9]).stem.replace("-", " ")
        timer.once("first route, clone", "route", "--path", code)
        _reading(timer, notes, code, query)
        _hooks(timer, notes, code, query)
        _writing(timer, notes, code)
        return timer.times


def _reading(timer: Timer, notes: list[str], code: str, query: str) -> None:
    for name in ("check", "status", "doctor", "curate", "log", "index", "route"):
        timer.repeat(name, name)
    timer.repeat("check --since", "check", "--since", "HEAD~5")
    timer.repeat("review", "review", "HEAD~5")
    timer.repeat("log NOTE", "log", notes[0])
    timer.repeat("blame", "blame", notes[0])
    timer.repeat("show", "show", notes[0], "--at", "HEAD")
    timer.repeat("route --path --query", "route", "--path", code, "--query", query)
    timer.repeat("search", "search", query)
    timer.repeat("sql", "sql", "select type, count(*) from notes group by 1")
    timer.repeat("report", "report", "--output", str(timer.box.root / "report.html"))


def _hooks(timer: Timer, notes: list[str], code: str, query: str) -> None:
    source, note = ({"file_path": str(timer.repo / path)} for path in (code, notes[0]))
    timer.hook("hook, session start", "SessionStart", source="startup")
    timer.hook("hook, prompt", "UserPromptSubmit", prompt=query)
    timer.hook("hook, before a read", "PreToolUse", tool_name="Read", tool_input=source)
    timer.hook("hook, after a command", "PostToolUse", tool_name="Bash", tool_input={"command": "make"})
    timer.hook("hook, after a note's edit", "PostToolUse", tool_name="Edit", tool_input=note)
    timer.hook("hook, stop", "Stop", stop_hook_active=False)
    timer.hook("hook, session end", "SessionEnd", reason="other")


def _writing(timer: Timer, notes: list[str], code: str) -> None:
    git, repo = timer.box.git, timer.repo
    for turn in timer.turns():
        timer.edit(notes[0])
        timer.once("commit of a note", "check", "--staged")
        timer.once("sync", "sync")
        git(repo, "commit", "-q", "--allow-empty", "--no-verify", "-m", "Edit")
        timer.once("verify", "verify", notes[10 + turn])
        timer.once("add", "add", "--type=reference", f"--description=Service{turn} listens behind proxy{turn}")
        timer.once("mv", "mv", notes[20 + turn], f"renamed{turn}")
        timer.once("merge", "merge", notes[30 + turn], "--into", notes[1], "--keep-both")
        timer.once("archive", "archive", notes[40 + turn])
        timer.once("restore", "restore", Path(notes[40 + turn]).stem)
        (call := timer.box.root / f"call{turn}.txt").write_text((repo / notes[2]).read_text() + f"Call {turn}.")
        timer.once("ingest", "ingest", str(call))
        git(repo, "reset", "-q", "--hard")
        git(repo, "clean", "-qfd")
    git(repo, "branch", "before")
    timer.edit(*notes[:50])
    timer.commit()
    timer.once("first check, pull", "check")
    git(repo, "checkout", "-q", "before")
    timer.once("first check, switch", "check")
    for _ in timer.turns():
        timer.edit(code)
        timer.once("commit of code", "check", "--staged")
        timer.commit()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="+", metavar="STORE")
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--only", default="", help="time only the rows whose name holds this")
    args = parser.parse_args()
    columns = [measure(store, args.runs, args.only) for store in args.stores]
    print("| | " + " | ".join(Path(store).name for store in args.stores) + " |\n|---|" + "--:|" * len(columns))
    for name in columns[0]:
        print(f"| {name} | " + " | ".join(f"{column[name] * 1000:,.0f}" for column in columns) + " |")
