"""Items for lessons that don't reach the agent in time: those without a trigger, and those that it ignores."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date

from memlint.curation.items import Item
from memlint.memory.lifecycle import authority, speaks_of_today
from memlint.memory.memory import Memory
from memlint.memory.use import usage_record
from memlint.notes.shell.command import is_option
from memlint.notes.shell.effects import only_looks
from memlint.notes.shell.patterns import read_pattern
from memlint.notes.text import join_first, plural, quoted
from memlint.notes.triggers import TRIGGER_FIELDS, is_in_any_failure, triggers_of
from memlint.recall.moments.clues import is_a_check
from memlint.storage.layout import Role
from memlint.storage.usage import Usage, Use

_IGNORED = 2  # times
_MOST = 3  # of a field's triggers, for one note
_TOOLS = """adb alembic ansible apt apt-get aws az brew bun bundle cargo chmod composer curl dbt deno docker dotnet
    firebase flutter gcloud gh git go gradle helm kill kubectl make mvn npm npx pip pkill pnpm poetry prisma psql
    python rails rm rsync ruff scp ssh sudo supabase systemctl terraform uv vercel wrangler yarn""".split()
_CUE = r"never|don['’]?t|do not|must not|avoid|instead of|before"
_WARNED_OF = (
    rf"(?i:\b(?:{_CUE})\W{{1,3}}(?:(?:run|use|call|do|us)(?:n?ing)? |an? |any |bare |plain |every )*)`([^`\n]{{2,80}})`"
)
_ERROR = (
    r"""[`"]((?:(?:\w+\.)*[A-Z]\w*(?:Error|Exception): |(?:error|fatal|Error|ERROR)(?: [A-Z]+\d+)?: |E[A-Z]{5,}: )"""
    r"""[A-Za-z][\w ]{8,60}\w)"""
)


def trigger_items(memory: Memory) -> Iterator[Item]:
    """Yield an item for each lesson whose own text names a command to beware of, or an error."""
    for path, note in memory.with_role(Role.NOTE).items():
        is_a_lesson = authority(note) or note.type in ("blocker", "pattern") or memory.places[path].is_jotted
        if not (is_a_lesson and TRIGGER_FIELDS.isdisjoint(note.fields) and speaks_of_today(memory, path)):
            continue
        text = memory.document(path).masked
        warned = ((_as_a_trigger(found[1]), found) for found in re.finditer(_WARNED_OF, text))
        errors = ((found[1], found) for found in re.finditer(_ERROR, text) if not is_in_any_failure(found[1]))
        fields = {"commands": dict(pair for pair in warned if pair[0]), "errors": dict(errors)}
        fields = {field: dict(list(found.items())[:_MOST]) for field, found in fields.items() if found}
        if fields:
            yield _trigger_item(memory, path, fields)


def ignored_items(memory: Memory) -> Iterator[Item]:
    """Yield an item for each note whose failure has come back more than once after the agent saw the note."""
    recurrences: dict[str, list[Usage]] = defaultdict(list)
    for usage in (usage for usage in usage_record(memory) if usage.use == Use.RECURRED):
        recurrences[usage.path].append(usage)
    for path, times in recurrences.items():
        if len(times) < _IGNORED or path not in memory.notes or not speaks_of_today(memory, path):
            continue
        triggers = triggers_of(memory.notes[path].fields)
        failed = [command for command, _ in Counter(usage.command for usage in times).most_common() if command]
        if triggers.is_enforced or not (refused := [*triggers.commands, *triggers.paths] or failed[:1]):
            continue
        named = join_first([f"`{trigger}`" for trigger in refused])
        summary = (
            f"The agent saw it, and still failed that way {len(times)} times. Enforce it, to refuse {named} for good."
        )
        days = sorted({date.fromtimestamp(usage.time) for usage in times})
        evidence = (f"on {plural(len(days), 'day')} up to {days[-1]}" + f", in {join_first(failed)}" * bool(failed),)
        new = () if triggers.commands or triggers.paths else ("--set", f"commands={failed[0]}")
        command = ("add", "--update", path, *new, "--set", "enforce=true")
        yield Item("ignored", path, summary, evidence, command, weight=len(times))


def _trigger_item(memory: Memory, path: str, fields: dict[str, dict[str, re.Match[str]]]) -> Item:
    document, found = memory.document(path), [pair for own in fields.values() for pair in own.items()]
    lines = {
        document.position(at.start())[0]: document.masked[at.start() : document.line_span(at.start()).end]
        for _, at in found
    }
    summary = f"It has no trigger. With these, it would be shown at {join_first([f'`{text}`' for text, _ in found])}."
    evidence = tuple(f"line {line}: {quoted(text, 160)}" for line, text in lines.items())
    settings = (word for field, own in fields.items() for text in own for word in ("--set", f"{field}={text}"))
    command = ("add", "--update", path, *settings)
    return Item("no-trigger", path, summary, evidence, command, weight=authority(memory.notes[path]))


def _as_a_trigger(code: str) -> str:
    """Return a code span's program, subcommands and options, or "" if it is no command to be stopped at."""
    if code.partition(" ")[0] not in _TOOLS and not re.match(r"[\w./-]+\.sh\b", code):
        return ""
    if not (pattern := read_pattern(code)) or only_looks(pattern[0]):
        return ""
    kept: list[str] = []
    for word in pattern[0].words:
        if kept and not re.fullmatch(r"[a-z][a-z:-]*|--?[\w-]+|\.", word):
            break
        kept.append(word)
    is_routine = kept == ["git"] or (is_a_check(pattern[0]) and not any(map(is_option, kept)))
    return "" if is_routine else " ".join(kept)
