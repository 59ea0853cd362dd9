"""What `setup` says: its plan, and then what it found."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from memlint.notes.text import join_first, plural
from memlint.render.link import import_problems
from memlint.render.plan import command_line
from memlint.render.sync import sync_text
from memlint.render.terminal import bold
from memlint.setup.machine import Plan, SetUp, SetUpProject
from memlint.share.outcome import SYNCED

_MOST = 5


def plan_text(plan: Plan) -> str:
    return "\n".join([bold("The plan"), *(f"  {label:<9} {text}" for label, text in _plan_rows(plan))])


def set_up_text(done: SetUp) -> str:
    if not done.is_done:
        return "Nothing was changed."
    sessions = sum(project.sessions for project in done.projects)
    totals = (
        f"{plural(done.notes, 'note')} and {plural(sessions, 'session')} in {plural(len(done.projects), 'project')}"
    )
    sections = [
        ("False: the code contradicts these", list(_false(done))),
        (
            "Never loaded: the agent had no index line in reach for these. They are now listed, and recalled",
            list(_never_loaded(done)),
        ),
        ("Needs you", list(_problems(done))),
    ]
    lines = ["", bold(f"Your memory is in {_short(done.plan.memory)}: {totals}")]
    lines += (f"  {_project_row(project)}" for project in done.projects)
    if done.common_notes:
        lines.append(f"  all projects: {plural(done.common_notes, 'note')}")
    if done.carried_over:
        lines.append(f"  {plural(done.carried_over.files, 'file')} came from your earlier personal store.")
    if done.sync and done.sync.status == SYNCED:
        lines.append("  It is in step with its remote. Run the same command on your other machines.")
    for title, rows in ((title, rows) for title, rows in sections if rows):
        more = [f"and {len(rows) - _MOST:,} more"] if rows[_MOST:] and title != "Needs you" else []
        lines += ["", bold(title), *(f"  {row}" for row in (rows[:_MOST] + more if more else rows))]
    return "\n".join([*lines, "", bold("Do first"), *(f"  {step}" for step in _first_steps(done))])


def _plan_rows(plan: Plan) -> Iterator[tuple[str, str]]:
    how = "adopt" if not plan.is_new else "fetch or start" if plan.remote else "start"
    yield "memory", f"{how} the repository {_short(plan.memory)}"
    if plan.earlier_store:
        yield "", f"copy into it your personal store, {_short(plan.earlier_store)}"
    if plan.remote:
        yield "remote", f"push it to {plan.remote}, now and as sessions start and end"
    for at, agent in enumerate(plan.agents):
        yield "" if at else "agents", f"{agent.name}: skills, and {_places(agent.files)}"
    for name, why in plan.skipped.items():
        yield "skipped", f"{name}: {why}"
    for at, project in enumerate(plan.projects):
        what = "keep its link" if project.is_linked else "link it"
        yield (
            "" if at else "projects",
            f"{_short(project.root)}: {what}" + f", import {plural(project.notes, 'note')}" * bool(project.notes),
        )
    if plan.common_notes:
        yield "common", f"import {plural(plan.common_notes, 'note')} on no one project, which all will see"
    for at, (folder, notes) in enumerate(plan.left_out.items()):
        yield (
            "" if at else "left out",
            f"{plural(notes, 'file')} in {_short(Path(folder))}: its project is gone, or was uninstalled",
        )
    if plan.agents:
        yield "sessions", "archive each project's, on this machine only"
        yield "later", "a repository joins when an agent starts in it, and gets no file that git would commit"
    yield "undo", "memlint uninstall --everywhere"


def _project_row(project: SetUpProject) -> str:
    if project.look is None:
        return f"{_short(project.root)}: not finished"
    imported = sum(each.notes or bool(each.files) for each in project.imports)
    notes = plural(project.look.notes, "note") + f" ({imported:,} just imported)" * bool(imported)
    return f"{_short(project.root)}: {notes}, {plural(project.sessions, 'session')}"


def _false(done: SetUp) -> Iterator[str]:
    for project in done.projects:
        for claim in project.look.broken if project.look else ():
            yield f"{project.root.name}: {Path(claim.path).name}:{claim.line}: {claim.now}"


def _never_loaded(done: SetUp) -> Iterator[str]:
    for project in done.projects:
        if names := [name for imported in project.imports for name in imported.never_loaded]:
            yield f"{project.root.name}: {join_first(names, _MOST)}"


def _problems(done: SetUp) -> Iterator[str]:
    yield from (f"{_short(project.root)}: {project.problem}" for project in done.projects if project.problem)
    if done.carried_over:
        _, left, problem = done.carried_over
        yield from (f"left in {done.plan.earlier_store}: {path}. {why}" for path, why in left.items())
        yield from [f"not committed: {problem}"] if problem else ()
    for imported in (*done.imports, *(each for project in done.projects for each in project.imports)):
        yield from (f"{label}: {text}" for label, text in import_problems(imported, "run setup again"))
    if done.sync and (done.sync.is_unfinished or done.sync.held or done.sync.conflicts):
        yield from sync_text(done.sync._replace(committed=[], received=[])).splitlines()


def _first_steps(done: SetUp) -> Iterator[str]:
    yield from done.to_do
    waiting = [(look.first, project.root) for project in done.projects if (look := project.look) and look.first]
    if waiting:
        item, root = max(waiting, key=lambda pair: (pair[0].is_a_leak, pair[0].cost))
        yield item.summary if item.members else f"{Path(item.path).name}: {item.summary}"
        yield f"  cd {shlex.quote(str(root))} && {command_line(['curate'], ())}"
    elif done.plan.agents:
        yield "Start an agent in a project. `memlint status` there shows what it loads."


def _places(files: list[Path]) -> str:
    folder = Path(os.path.commonpath(files))
    return _short(folder) if folder.name == "memlint" else ", ".join(map(_short, files))


def _short(path: Path) -> str:
    home = Path.home().resolve()
    return f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else str(path)
