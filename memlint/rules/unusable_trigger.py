"""A [trigger](recall.md#triggers) can never match, or matches nearly everything.

The first kind leaves the agent to repeat the mistake, and the second shows the note when it doesn't apply. A glob that
matches no file yet is only information.

Bad, `memory/pnpm.md`:

    ---
    commands: ["^npm (install|ci)"]
    ---
    Install with pnpm.

Good, `memory/pnpm.md`:

    ---
    commands: [npm install, npm ci]
    ---
    Install with pnpm.

Fix: give a program with its subcommand, words that only this failure prints, or a glob from the project's root.
"""

import re
from collections.abc import Iterator

from memlint.memory.citations import covered
from memlint.memory.lifecycle import is_live
from memlint.memory.memory import Memory
from memlint.notes.fields import TYPES
from memlint.notes.triggers import TRIGGER_FIELDS, Triggers, is_in_any_failure, triggers_of
from memlint.notes.words import STOP_WORDS
from memlint.rules.base import Fault, Rule, Severity
from memlint.storage.layout import Role, holds_code, scope_of

_NEVER, _ALWAYS = "so the note is never shown for it", "so the note is shown when it doesn't apply"
_REGEX = r"^\^|\w\$$|\\[dswSW][+*{]|\\\.|\.[*+](?:\s|$)|\s\.\*|\w\.\*\w|\(\w[^()]*\||^[\w ]+\w\|\w+$"
_RUN_ALL_THE_TIME = ("bash", "cat", "cd", "echo", "git", "ls", "sh")
_OPENS_A_SENTENCE = (STOP_WORDS - {"at", "just", "more", "which", "who"}) | {"always", "never", "running", "whenever"}
_OUTSIDE = r"!?(?:~|\.\./|[A-Za-z]:[\\/]|/(?:home|Users|tmp|var|etc|opt)/)"
_EVERY_FILE = r"(?:\.?/)?(?:\*\*/)*(?:\*\*?|\*\.\*)?|\."


def check(memory: Memory) -> Iterator[Fault]:
    for path, note in memory.with_field(*TRIGGER_FIELDS).items():
        if memory.places[path].role != Role.NOTE or not is_live(memory, path):
            continue
        triggers = triggers_of(note.fields)
        # Without one of our types, a page may use these fields for something else.
        severity = None if note.type in TYPES or triggers.is_enforced else Severity.INFO
        for field, trigger, problem, advice in _problems(triggers):
            yield Fault(path, field, f"`{trigger}` {problem}.", advice, f"{field} {trigger}", severity)
        if (
            triggers.paths
            and _may_have_lost_its_files(memory, path)
            and _covers_nothing(memory, path)
            and not any(map(_glob_problem, triggers.paths))
        ):
            message = "`paths` matches no file of the project."
            yield Fault(path, "paths", message, "Correct it, unless the files are still to come.", "", Severity.INFO)


def _problems(triggers: Triggers) -> Iterator[tuple[str, str, str, str]]:
    """Yield each field with its trigger, what is wrong with that, and advice."""
    for command in (command for command in triggers.commands if command[0] != "!"):
        if problem := _command_problem(command, triggers.is_enforced):
            yield "commands", command, problem, "Give a program and its subcommand, as typed. `*` is the only wildcard."
    for error in triggers.errors:
        advice = "Give words that only this failure prints, exactly as it prints them."
        if is_in_any_failure(error):
            yield "errors", error, "is in nearly every failure, so it is ignored", advice
        elif re.search(_REGEX, error):
            yield "errors", error, f"is read as plain text, not as a regular expression, {_NEVER}", advice
    for glob in triggers.paths:
        if problem := _glob_problem(glob):
            yield "paths", glob, problem, "Give the files that it is about as a glob from the root: `src/tax/**`."
    if triggers.is_enforced and not (triggers.commands or triggers.paths):
        yield "enforce", "enforce", "has nothing to refuse", "Add `commands` or `paths`."


def _command_problem(trigger: str, is_enforced: bool) -> str | None:
    from memlint.notes.shell.patterns import names_a_program, read_pattern, undecorated  # few stores need the grammar
    from memlint.notes.shell.syntax import is_well_formed

    pattern = read_pattern(trigger)
    if re.search(_REGEX, trigger) or re.search(r"\{\w+,", trigger):
        return f"is read as a command, not as a regular expression or a list, {_NEVER}"
    if not (pattern and is_well_formed(undecorated(trigger))):
        return f"is not a shell command, {_NEVER}"
    first = pattern[0]
    if first.program.startswith("-") or first.program in _OPENS_A_SENTENCE:
        return f"doesn't start with a program, {_NEVER}"
    if not names_a_program(pattern):
        return "matches every command, so it is ignored"
    is_bare = len(pattern) == 1 and not (set(first.arguments) - {"*"} or first.variables or first.outputs)
    is_broad = is_bare and first.program in _RUN_ALL_THE_TIME and not is_enforced
    return f"matches much of what an agent runs, {_ALWAYS}" if is_broad else None


def _glob_problem(glob: str) -> str | None:
    if re.match(_OUTSIDE, glob):
        return f"is not a path from the project's root, {_NEVER}"
    if re.search(r"\w\\[\w*]|^\^|\$$", glob):
        return f"is not a glob with `/` between its folders, {_NEVER}"
    return f"matches every file, {_ALWAYS}" if re.fullmatch(_EVERY_FILE, glob) else None


def _may_have_lost_its_files(memory: Memory, path: str) -> bool:
    return path in memory.asked_about or (memory.earlier is not None and any(c.frees_path for c in memory.code_changes))


def _covers_nothing(memory: Memory, path: str) -> bool:
    """Return whether a note names none of this project's code. One that projects share may be about another."""
    files = memory.code_snapshot.files
    is_shared = scope_of(path) != memory.layer.scope or (memory.layer.is_elsewhere and not scope_of(path))
    return not is_shared and not covered(memory, path, files) and holds_code(files)


RULE = Rule("unusable-trigger", Severity.WARNING, __doc__, check_memory=check)
