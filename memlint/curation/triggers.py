"""Items for lessons that have no trigger, though their own text names a command to beware of, or an error."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from memlint.curation.items import Item
from memlint.memory.lifecycle import authority, speaks_of_today
from memlint.memory.memory import Memory
from memlint.notes.shell.command import is_option
from memlint.notes.shell.effects import only_looks
from memlint.notes.shell.patterns import read_pattern
from memlint.notes.text import join_first, quoted
from memlint.notes.triggers import TRIGGER_FIELDS, is_in_any_failure
from memlint.recall.moments.circumstances import is_a_check
from memlint.storage.layout import Role
from memlint.storage.tables import Extractor, File, Row

FORBIDDING = r"never|don['’]?t|do not|must not|avoid|instead of"
_MOST = 3  # of a field's triggers, for one note
_TOOLS = """adb alembic ansible apt apt-get aws az brew bun bundle cargo chmod composer curl dbt deno docker dotnet
    firebase flutter gcloud gh git go gradle helm kill kubectl make mvn npm npx pip pkill pnpm poetry prisma psql
    python rails rm rsync ruff scp ssh sudo supabase systemctl terraform uv vercel wrangler yarn""".split()
_LEADS_IN = r"\W{1,3}(?:(?:run|use|call|do|us)(?:n?ing)? |an? |any |bare |plain |every )*"
_ERROR = (
    r"""[`"]((?:(?:\w+\.)*[A-Z]\w*(?:Error|Exception): |(?:error|fatal|Error|ERROR)(?: [A-Z]+\d+)?: |E[A-Z]{5,}: )"""
    r"""[A-Za-z][\w ]{8,60}\w)"""
)
_RETOLD = r"\b[B-HJ-Z]\b|\w is not defined"  # with a letter for what varies, or without the quotes that are printed

_Found = dict[str, int]  # each trigger, and where the text gives it


def trigger_items(memory: Memory) -> Iterator[Item]:
    for path, (commands, errors) in memory.tables.rows(_SUGGESTED).items():
        if not (commands or errors):
            continue
        note = memory.notes[path]
        is_a_lesson = authority(note) or note.type in ("blocker", "pattern") or memory.places[path].is_in_agent_store
        fields = {"commands": commands, "errors": {} if note.type == "project" else errors}
        is_wanted = is_a_lesson and any(fields.values()) and TRIGGER_FIELDS.isdisjoint(note.fields)
        if is_wanted and speaks_of_today(memory, path):
            yield _item(memory, path, {field: dict(islice(own.items(), _MOST)) for field, own in fields.items()})


def _suggested(file: File, _: Row | None) -> tuple[_Found, _Found]:
    """Return the commands and the errors that a note's text suggests."""

    def found_in(text: str) -> tuple[_Found, _Found]:
        return commands_after(f"{FORBIDDING}|before", text), _errors(text)

    has_any = file.place.role == Role.NOTE and any(found_in(file.document.text))  # masking takes longer
    return found_in(file.document.masked) if has_any else ({}, {})


_SUGGESTED = Extractor("suggested triggers", _suggested)


def commands_after(cue: str, text: str) -> _Found:
    """Return the commands that a text quotes right after some words, such as "never run"."""
    spans = re.finditer(rf"(?i:\b(?:{cue}){_LEADS_IN})`([^`\n]{{2,80}})`", text)
    return {trigger: span.start() for span in spans if (trigger := _as_a_trigger(span[1]))}


def _errors(text: str) -> _Found:
    quoted_errors = re.finditer(_ERROR, text)
    return {e[1]: e.start() for e in quoted_errors if not (is_in_any_failure(e[1]) or re.search(_RETOLD, e[1]))}


def _item(memory: Memory, path: str, fields: dict[str, _Found]) -> Item:
    document, found = memory.document(path), {text: at for own in fields.values() for text, at in own.items()}
    lines = {document.position(at)[0]: document.masked[at : document.line_span(at).end] for at in found.values()}
    summary = f"It has no trigger. With these, it would be shown at {join_first([f'`{text}`' for text in found])}."
    evidence = tuple(f"line {line}: {quoted(text, 160)}" for line, text in lines.items())
    settings = (word for field, own in fields.items() for text in own for word in ("--set", f"{field}={text}"))
    command = ("add", "--update", path, *settings)
    return Item("no-trigger", path, summary, evidence, command, line=min(lines), weight=authority(memory.notes[path]))


def _as_a_trigger(code: str) -> str:
    """Return a code span's program, subcommands and options, or "" if it is no command to be stopped at."""
    if code.partition(" ")[0] not in _TOOLS and not re.match(r"[\w./-]+\.sh\b", code):
        return ""
    if not (pattern := read_pattern(code)) or only_looks(command := pattern[0]):
        return ""
    kept = list(takewhile(re.compile(r"[a-z][a-z:-]*|--?[\w-]+|\.").fullmatch, command.arguments))
    is_routine = (command.program == "git" and not kept) or (is_a_check(command) and not any(map(is_option, kept)))
    return "" if is_routine else " ".join([command.words[0], *kept])
