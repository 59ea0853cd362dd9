"""From all the items of a plan to a few decisions: the costliest first, and like items as one."""

import math
import re
from collections import defaultdict
from zlib import crc32

from memlint.curation.items import APPLY, KINDS, Item
from memlint.memory.memory import Memory
from memlint.memory.owners import owners_of
from memlint.memory.startup import startup_files
from memlint.memory.use import uses_by_path
from memlint.memory.view import View
from memlint.notes.text import quoted, sanitize

MOST = 10
_APART = 3  # like items. More are one decision, if one command settles them
_NEXT_KIND = 0.85  # what an item costs, against one of the kind before
_ALWAYS_LOADED = 4.0
_SEVERAL_IN_A_FILE = ("error", "inbox", "over-cap", "situational", "recurring", "routing-gap")


def with_ids_and_costs(memory: Memory, items: list[Item]) -> list[Item]:
    """Give each item its id, its note's description and its cost, and return the costliest first.

    The cost is that of its kind, times how often the agent meets the file.
    """
    loaded, uses = {file.path for file in startup_files(memory)}, uses_by_path(memory)

    def appraise(item: Item) -> Item:
        is_of_a_file, note = item.kind != "recurring", memory.notes.get(item.path)
        met = 1 + math.log2(1 + uses[item.path].total()) / 2 if item.path in uses else 1
        exposure = _ALWAYS_LOADED if item.path in loaded and is_of_a_file else met
        return item._replace(
            id=_id(item),
            command=_own_command(item),
            description=note.summary if note and is_of_a_file else "",
            cost=exposure * _NEXT_KIND ** list(KINDS).index(item.kind),
        )

    return _ranked(list(map(appraise, items)))


def _own_command(item: Item) -> tuple[str, ...]:
    """Return the command for this item alone. One that can't be shown as it is would do something else if copied."""
    if item.command == APPLY:
        return (*APPLY, _id(item))
    is_shown_whole = all(sanitize(word) == word and "\n" not in word for word in item.command)
    return item.command if is_shown_whole or item.mechanical else ()


def decisions(items: list[Item]) -> list[Item]:
    """Fold like items into one, as far as it takes to have no more than MOST."""
    alike: dict[tuple[str, bool], list[Item]] = defaultdict(list)
    for item in items:
        alike[item.kind, is_done_in_bulk(item)].append(item)
    found, count = [], len(items)
    for (_, in_bulk), group in sorted(alike.items(), key=lambda pair: -len(pair[1])):
        is_folded = (in_bulk and len(group) > _APART) or (count > MOST and len(group) > 1)
        found += [_as_one(group)] if is_folded else group
        count -= (len(group) - 1) * is_folded
    return _ranked(found)


def by_owners(view: View, items: list[Item]) -> list[list[Item]]:
    """Return the items of each owner, or of each set that shares files, in the order of their costliest."""
    owners, groups = owners_of(view, {item.path for item in items}), defaultdict(list)
    for item in items:
        names = tuple(owner.name for owner in owners[item.path])
        groups[names].append(item._replace(owners=names))
    return list(groups.values())


def is_done_in_bulk(item: Item) -> bool:
    return item.mechanical or item.command == ("archive", item.path)


def _as_one(group: list[Item]) -> Item:
    first, say_the_same = group[0], len({item.summary for item in group}) == 1
    evidence = (
        f"{item.path}{f' ({quoted(item.description)})' * bool(item.description)}: "
        + (item.evidence[0] if say_the_same and item.evidence else item.summary)
        for item in group[:_APART]
    )
    return Item(
        first.kind,
        first.path,
        f"{len(group):,} {KINDS[first.kind].as_one}",
        tuple(evidence),
        (*APPLY, first.kind) if is_done_in_bulk(first) else ("curate", first.kind),
        mechanical=all(item.mechanical for item in group),
        is_a_leak=first.is_a_leak,
        id=first.kind,
        description=first.description,
        cost=first.cost * (1 + math.log10(len(group))),
        owners=first.owners,
        members=tuple(group),
    )


def _ranked(items: list[Item]) -> list[Item]:
    return sorted(items, key=lambda item: (not item.is_a_leak, -item.cost, -item.weight, item.path, item.line))


def _id(item: Item) -> str:
    """Return a name that an item keeps from week to week, while its lines move and its figures change."""
    subject = re.sub(r"\d", "", item.summary) if item.kind in _SEVERAL_IN_A_FILE else ""
    return f"{crc32(ascii((item.kind, item.path, item.other, subject)).encode()):08x}"
