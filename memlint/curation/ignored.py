"""Items for lessons whose failure keeps coming back, though the agent was shown them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from memlint.curation.items import Item
from memlint.curation.triggers import FORBIDDING, commands_after
from memlint.memory.lifecycle import speaks_of_today
from memlint.memory.memory import Memory
from memlint.memory.use import usage_record
from memlint.notes.shell.patterns import read_pattern
from memlint.notes.text import join_first, plural
from memlint.notes.triggers import triggers_of
from memlint.recall.moments.circumstances import is_a_check
from memlint.storage.usage import Usage, Use

_IGNORED = 2  # times
_NOTHING_TO_REFUSE = "Say it more plainly. If a command is always wrong, put that in `commands`, with `enforce: true`."


def ignored_items(memory: Memory) -> Iterator[Item]:
    recurrences: dict[str, list[Usage]] = defaultdict(list)
    for usage in (usage for usage in usage_record(memory) if usage.use == Use.RECURRED):
        recurrences[usage.path].append(usage)
    for path, times in recurrences.items():
        is_due = len(times) >= _IGNORED and path in memory.notes and speaks_of_today(memory, path)
        if is_due and not triggers_of(memory.notes[path].fields).is_enforced:
            yield _item(memory, path, times)


def _item(memory: Memory, path: str, times: list[Usage]) -> Item:
    days = sorted({date.fromtimestamp(usage.time) for usage in times})
    failed = list(dict.fromkeys(usage.command for usage in times if usage.command))
    evidence = (f"on {plural(len(days), 'day')} up to {days[-1]}" + f", in {join_first(failed)}" * bool(failed),)
    item = Item(
        "ignored", path, f"It was shown, and its failure came back {len(times)} times.", evidence, weight=len(times)
    )
    if not (refused := _always_wrong(memory, path, failed)):
        return item._replace(summary=f"{item.summary} {_NOTHING_TO_REFUSE}")
    new = (
        ()
        if memory.notes[path].listed("commands")
        else (word for own in refused for word in ("--set", f"commands={own}"))
    )
    return item._replace(
        summary=f"{item.summary} Enforce it, to refuse {join_first([f'`{own}`' for own in refused])} for good.",
        command=("add", "--update", path, *new, "--set", "enforce=true"),
    )


def _always_wrong(memory: Memory, path: str, failed: list[str]) -> list[str]:
    """Return the commands that enforcing a note would refuse, unless that would also stop work that the note allows."""
    triggers, text = triggers_of(memory.notes[path].fields), memory.document(path).masked
    if triggers.paths:
        return []
    if not triggers.commands:
        forbidden = commands_after(FORBIDDING, text)
        return [own for own in forbidden if any(head.startswith(own) or own.startswith(head) for head in failed)]
    is_an_occasion = any(
        re.search(rf"(?i)\b(?:before|after|when)\b[^.\n]{{0,20}}{re.escape(own)}", text)
        or any(map(is_a_check, read_pattern(own)))
        for own in triggers.commands
    )
    return [] if is_an_occasion else triggers.commands
