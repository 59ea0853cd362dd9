"""What `init`, `doctor` and `uninstall` say."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from click import style

from memlint.hosts import HOST
from memlint.notes.text import join_first, plural
from memlint.render.findings import tally
from memlint.render.terminal import bold
from memlint.setup.diagnosis import FAIL, OK, WARN, Diagnosis, is_healthy
from memlint.setup.init import Initialised
from memlint.setup.uninstall import Removed

_COLOURS = {OK: "green", WARN: "yellow", FAIL: "red"}


def init_text(done: Initialised) -> str:
    verb = "Started a memory repository in" if done.is_new else "Set up memlint in"
    rows = [f"  {label:<9} {text}" for label, text in _init_rows(done)]
    return "\n".join([bold(f"{verb} {done.root}"), *rows, "", bold("Next"), *_next_steps(done)])


def doctor_text(diagnoses: list[Diagnosis]) -> str:
    rows = [f"{style(d.state.ljust(4), fg=_COLOURS[d.state])}  {d.subject:<9} {d.message}" for d in diagnoses]
    return "\n".join(rows)


def doctor_data(diagnoses: list[Diagnosis]) -> dict[str, object]:
    return {"ok": is_healthy(diagnoses), "checks": diagnoses}


def copy_back_offer(count: int) -> str:
    return f"Copy the {plural(count, 'note')} written since linking into {HOST.name}'s own memory?"


def uninstall_text(done: Removed) -> str:
    paths = dict.fromkeys(path.parent if path.name == "SKILL.md" else path for path in done.undone)
    rows = [f"  {'restored' if path.exists() else 'removed '} {_shown(done.project, path)}" for path in paths]
    if done.copied:
        rows.append(f"  copied   {plural(len(done.copied), 'note')} to {done.host_memory}")
    if not rows and not done.not_copied:
        return "memlint is not installed here."
    rows.append("Your notes, memlint.toml and the transcript archive are untouched.")
    if done.still_gated:
        rows.append(f"Commits in {done.still_gated} are still checked. `memlint uninstall` there ends that.")
    if done.not_copied:
        notes, where = plural(done.not_copied, "note"), ", in each project," * done.is_everywhere
        rows.append(f"`memlint uninstall --copy-back`{where} gives {HOST.name} the {notes} written since linking.")
    where = "in any agent" if done.is_everywhere else "in this project"
    return "\n".join([bold(f"memlint no longer runs {where}."), *rows])


def _init_rows(done: Initialised) -> Iterator[tuple[str, str]]:
    if done.made_repository and not done.is_new:
        yield "git", "a new repository, with nothing committed yet"
    stores = [f"{root} ({plural(files, 'file')})" for root, files in done.stores.items()]
    yield "stores", join_first(stores, 5) or "none found; name one with `memlint init --store DIR`"
    yield from (("", notice) for notice in done.notices)
    yield "audience", f"{done.audience} ({done.reason})" if done.reason else f"{done.audience}"
    hooks = ", ".join(_shown(done.root, hook) for hook in done.gate.hooks) or "pre-commit's config"
    yield "gate", f"commits and merges are checked, through {hooks}"
    if done.gate.forwarded:
        yield (
            "",
            f"this repository's core.hooksPath is set; the hooks in {_shown(done.root, done.gate.forwarded)} still run",
        )
    yield "merges", "`git pull` merges notes and indexes by their structure"
    if done.ci:
        yield "ci", f"the workflows in .github/ install memlint from {done.ci.url} at {done.ci.ref}"
    elif done.is_new:
        yield "ci", "none yet: `memlint init --from GIT_URL`, with memlint's own address, adds GitHub workflows"
    if done.kept_workflows:
        yield "ci", f"kept {join_first(done.kept_workflows)}; edit MEMLINT_URL there to change the address"
    yield "undo", "memlint uninstall"
    if done.findings:
        yield "findings", f"{tally(done.findings)} from before; they block no commit"


def _next_steps(done: Initialised) -> Iterator[str]:
    if done.root != Path.cwd().resolve():
        yield f"  cd {shlex.quote(os.path.relpath(done.root))}"
    if done.commit_problem:
        yield f"  The files are staged but not committed: {done.commit_problem}. Mend that, then run `git commit`."
    if done.is_new:
        yield f"  Fill in {HOST.files.instructions}, and write notes in memory/. Each `git commit` is checked."
    elif done.written:
        yield f"  git add {shlex.join(done.written)}, and commit."
    if done.findings:
        yield "  `memlint check` lists the findings, and `memlint check --fix` mends the safe ones."
    yield "  `memlint link`, in a project, has your agents use this memory there."
    yield "  `memlint status` shows memory's health."


def _shown(root: Path, path: Path) -> str:
    return str(path.relative_to(root) if path.is_relative_to(root) else path)
