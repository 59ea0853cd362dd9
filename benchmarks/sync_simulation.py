"""Clones of one memory write, rename, archive and sync at random, through rejected pushes, kills, rebases
by hand, and force pushes that purge a file.

    python benchmarks/sync_simulation.py --seed 1 --clones 5 --steps 500

At the end every clone must be identical, with no fact lost, no removal undone, no conflict marker and
no purged file back in history. It exits 1 if not.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import string
import sys
from collections import Counter
from pathlib import Path

from sandbox import Sandbox, note, sandbox

# memlint, killed just before its Nth start of a process, or its Nth rename.
DOOMED = """
import os, signal, sys
fatal, left = sys.argv.pop(1), int(sys.argv.pop(1))
def count(event, args):
    global left
    if event == fatal and (left := left - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
from memlint.__main__ import main
main()
"""
REGISTER_DRIVER = """
import pathlib, memlint.git.repository, memlint.share.driver
memlint.share.driver.register(memlint.git.repository.discover(pathlib.Path.cwd()))
"""
PRE_RECEIVE = '#!/bin/sh\n[ -z "$REJECT" ] || ! grep -q "$REJECT"\n'
PRE_PUSH = '#!/bin/sh\n[ -z "$RIVAL" ] || (cd "$RIVAL" && RIVAL= memlint sync) >/dev/null 2>&1\nexit 0\n'
WEIGHTS = {"add": 16, "append": 18, "reword": 12, "cut": 6, "rename": 7, "archive": 4, "delete": 2}
WEIGHTS |= {"sync": 35, "rebase": 6, "force push": 2}
PURGED = "memory/archive/purged.md"
FACT, IDENTITY = r"fact\d+", r"topic\d+"


class Simulation:
    def __init__(self, box: Sandbox, seed: int, clones: int) -> None:
        self.box, self.random = box, random.Random(seed)
        self.counts = Counter[str]()
        self.facts: set[str] = set()  # written, and not removed by anyone
        self.cuts: set[str] = set()
        self.retired: set[str] = set()  # notes that were archived or deleted
        self.serial = 0
        files = {"memlint.toml": 'audience = "team"\n', "memory/MEMORY.md": "# Memory\n\n"}
        box.git(box.root, "clone", "-q", "--bare", box.repository("seed", [(1_700_000_000, files)]), "remote.git")
        self.hook(box.root / "remote.git/hooks/pre-receive", PRE_RECEIVE)
        self.clones = [box.root / f"clone{number}" for number in range(clones)]
        for clone in self.clones:
            box.git(box.root, "clone", "-q", "remote.git", clone)
            self.hook(clone / ".git/hooks/pre-push", PRE_PUSH)
            box.run(clone, sys.executable, "-c", REGISTER_DRIVER)
        self.admin = box.root / "admin"
        box.git(box.root, "clone", "-q", "remote.git", self.admin)
        self.plant()

    def hook(self, file: Path, script: str) -> None:
        file.parent.mkdir(exist_ok=True)
        file.write_text(script)
        file.chmod(0o755)

    def step(self) -> None:
        clone = self.random.choice(self.clones)
        [action] = self.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
        notes = live_notes(clone)
        if action == "sync":
            self.troubled_sync(clone)
        elif action == "rebase":
            self.rebase(clone)
        elif action == "force push":
            self.purge()
            self.plant()
        elif action == "add" or not notes:
            action = "add"
            self.add(clone)
        else:
            # Mostly the same few notes, so that clones collide.
            getattr(self, action)(self.random.choice(notes[: self.random.choice((3, 3, len(notes)))]))
        self.counts[action] += 1

    def phrase(self, label: str) -> str:
        self.serial += 1
        words = ("".join(self.random.choices(string.ascii_lowercase, k=6)) for _ in range(6))
        return f"{label}{self.serial} {' '.join(words)}"

    def fact(self) -> str:
        line = self.phrase("fact")
        self.facts.add(line.split()[0])
        return line

    def add(self, clone: Path) -> None:
        description = self.phrase("topic")
        name = f"note{self.serial:04}"
        (clone / f"memory/{name}.md").write_text(note(name, description, f"{self.fact()}\n{self.fact()}"))
        with (clone / "memory/MEMORY.md").open("a") as index:
            index.write(f"- [Note]({name}.md) - {description}\n")

    def append(self, file: Path) -> None:
        file.write_text(f"{file.read_text()}{self.fact()}\n")

    def reword(self, file: Path) -> None:
        if facts := re.findall(FACT, file.read_text()):
            old = self.random.choice(facts)
            self.facts.discard(old)
            file.write_text(file.read_text().replace(f"{old} ", f"{self.fact().split()[0]} "))

    def cut(self, file: Path) -> None:
        if facts := re.findall(FACT, file.read_text()):
            old = self.random.choice(facts)
            self.facts.discard(old)
            self.cuts.add(old)
            file.write_text(re.sub(rf"(?m)^{old} .*\n", "", file.read_text()))

    def rename(self, file: Path) -> None:
        self.serial += 1
        new = file.rename(file.with_stem(f"{file.stem[:8]}-{self.serial}"))
        for index in file.parent.glob("MEMORY*.md"):
            index.write_text(index.read_text().replace(f"({file.name})", f"({new.name})"))

    def archive(self, file: Path) -> None:
        self.retire(file)
        (file.parent / "archive").mkdir(exist_ok=True)
        file.rename(file.parent / "archive" / file.name)

    def delete(self, file: Path) -> None:
        self.retire(file)
        self.facts -= set(re.findall(FACT, file.read_text()))
        file.unlink()

    def retire(self, file: Path) -> None:
        self.retired.update(re.findall(IDENTITY, file.read_text()))
        for index in file.parent.glob("MEMORY*.md"):
            lines = index.read_text().splitlines(True)
            index.write_text("".join(line for line in lines if f"({file.name})" not in line))

    def rebase(self, clone: Path) -> None:
        """Commit and pull with plain git, as a person would who gives up at a conflict."""
        self.sync(clone, {"REJECT": "refs"})  # finishes what a kill left, and commits
        self.box.run(clone, "git", "commit", "-qam", "By hand")
        rival = self.random.choice([other for other in self.clones if other != clone])
        self.add(rival)
        self.sync(rival)
        if self.box.run(clone, "git", "pull", "--rebase", "origin", "main").returncode:
            self.counts["rebases given up"] += 1
            if (clone / ".git/rebase-merge").exists():
                self.box.git(clone, "add", "--all")  # or git won't remove a conflict copy that the driver left
                self.box.git(clone, "rebase", "--abort")

    def plant(self) -> None:
        """Push a file that will be purged."""
        (self.admin / PURGED).parent.mkdir(exist_ok=True)
        (self.admin / PURGED).write_text(self.phrase("purged"))
        self.box.git(self.admin, "add", PURGED)
        self.box.git(self.admin, "commit", "-qm", "Plant")
        self.box.git(self.admin, "push", "-q", "origin", "HEAD:main")
        self.planted = self.box.git(self.admin, "rev-parse", "HEAD").strip()

    def purge(self) -> None:
        """Rewrite every commit since then without it."""
        git, quiet = self.box.git, {"FILTER_BRANCH_SQUELCH_WARNING": "1"}
        git(self.admin, "pull", "-q", "--ff-only", "origin", "main")
        removal = f"git rm -q --cached --ignore-unmatch {PURGED}"
        git(self.admin, "filter-branch", "-f", "--index-filter", removal, f"{self.planted}^..HEAD", env=quiet)
        git(self.admin, "push", "-qf", "origin", "HEAD:main")

    def troubled_sync(self, clone: Path) -> None:
        [trouble] = self.random.choices(("none", "kill", "reject", "protect", "race"), (35, 40, 8, 5, 12))
        if trouble == "kill":
            event, most = self.random.choice((("subprocess.Popen", 90), ("os.rename", 10)))
            done = self.box.run(clone, sys.executable, "-c", DOOMED, event, str(self.random.randint(1, most)), "sync")
            self.counts["syncs killed"] += done.returncode < 0
            return
        rival = self.random.choice([other for other in self.clones if other != clone])
        env = {"reject": {"REJECT": "refs"}, "protect": {"REJECT": "heads/main"}, "race": {"RIVAL": str(rival)}}
        self.counts[f"syncs with trouble: {trouble}"] += 1
        self.sync(clone, env.get(trouble))

    def sync(self, clone: Path, env: dict[str, str] | None = None) -> None:
        done = self.box.run(clone, "memlint", "sync", env=env)
        if "a force push took" in done.stderr:
            self.counts["syncs stopped by a force push"] += 1
            done = self.box.run(clone, "memlint", "sync", "--rebuild", env=env)
        if done.returncode not in (0, 1) or (done.stderr and "declined" not in done.stderr):
            raise SystemExit(f"sync failed in {clone.name}: {done.stdout}{done.stderr}")

    def verdict(self) -> dict[str, list[str]]:
        """What went wrong, by kind, once every clone has synced twice in peace."""
        self.purge()
        for clone in self.clones * 2:
            self.sync(clone)
        first, git = self.clones[0], self.box.git
        texts = {file: file.read_text() for file in (first / "memory").rglob("*.md")}
        live = " ".join(texts[file] for file in live_notes(first))
        upstream = git(self.box.root / "remote.git", "rev-parse", "main")
        indexes = (file for file in (first / "memory").glob("MEMORY*.md") if ".conflict-" not in file.name)
        listed = Counter(re.findall(r"\]\((.*?)\)", "".join(texts[file] for file in indexes)))
        present = Counter(file.name for file in live_notes(first))
        self.counts["facts kept"] = len(self.facts)
        self.counts["conflict copies"] = sum(".conflict-" in file.name for file in texts)
        return {
            "clones that differ": [
                c.name for c in self.clones if git(c, "rev-parse", "HEAD") != upstream or git(c, "status", "--short")
            ],
            "facts lost": sorted(self.facts - set(re.findall(FACT, " ".join(texts.values())))),
            "removals undone": sorted((self.cuts | self.retired) & set(live.split())),
            "notes or facts doubled": [w for w, n in Counter(re.findall(f"{FACT}|{IDENTITY}", live)).items() if n > 1],
            "index entries wrong": sorted((listed - present) + (present - listed)),
            "purged commits back": git(first, "log", "--full-history", "--format=%h", "--", PURGED).split(),
            "markers": [file.name for file, text in texts.items() if re.search(r"(?m)^(<{7}|={7}|>{7})", text)],
        }


def live_notes(clone: Path) -> list[Path]:
    return sorted(file for file in (clone / "memory").glob("note*.md") if ".conflict-" not in file.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clones", type=int, default=5)
    parser.add_argument("--steps", type=int, default=500)
    options = parser.parse_args()
    with sandbox() as box:
        simulation = Simulation(box, options.seed, options.clones)
        for _ in range(options.steps):
            simulation.step()
        faults = simulation.verdict()
    print(json.dumps({"counts": dict(sorted(simulation.counts.items())), "faults": faults}, indent=2))
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
