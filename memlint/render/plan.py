"""A curation plan as text, and as data."""

import shlex
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from memlint.curation.items import APPLY, Item
from memlint.notes.text import plural, quoted
from memlint.render.terminal import bold, coloured, dim
from memlint.rules.base import Severity

_URGENT = ("error", "over-cap", "deleted-note", "expired", "duplicate")
_EVIDENCE_SHOWN = 4
_DIFF_SHOWN = 12


def plan_text(items: list[Item], limit: int, options: Sequence[str] = ()) -> str:
    if not items:
        return "Nothing to curate."
    lines = [
        line for rank, item in enumerate(items[:limit], 1) for line in (*item_lines(item, f"{rank}.", options), "")
    ]
    waiting = f", and {len(items) - limit:,} that cost less (`--limit 0`)" if items[limit:] else ""
    lines.append(bold(f"{plural(len(items[:limit]), 'decision')}{waiting}."))
    if mechanical := sum(each.mechanical for item in items for each in item.members or [item]):
        lines.append(
            f"`{command_line(APPLY, options)}` does all that takes no judgement: {plural(mechanical, 'item')}."
        )
    return "\n".join(
        [*lines, "`memlint undo` takes back a change to memory. `memlint curate --snooze ID` says not now."]
    )


def plans_by_owner(items: list[Item], limit: int, options: Sequence[str] = ()) -> list[tuple[str, str]]:
    """Return the name and the plan of each owner."""
    return [
        (
            " ".join(owners) or "No owner",
            plan_text(list(own), limit, [*options, *(["--owner", owners[0]] if owners else [])]),
        )
        for owners, own in groupby(items, lambda item: item.owners)
    ]


def by_owner_text(items: list[Item], limit: int, options: Sequence[str] = ()) -> str:
    plans = plans_by_owner(items, limit, options)
    return "\n\n".join(f"{bold(f'== {owner}')}\n{plan}" for owner, plan in plans) or plan_text([], limit)


def item_lines(item: Item, number: str, options: Sequence[str] = ()) -> list[str]:
    place = item.path if item.line == 1 else f"{item.path}:{item.line}"
    label = coloured(f"[{item.kind}]", Severity.ERROR if item.kind in _URGENT else Severity.WARNING)
    about = [quoted(item.description, 160)] if item.description else []
    title, *opening = [item.summary] if item.members or item.kind == "recurring" else [place, *about, item.summary]
    evidence = list(item.evidence[:_EVIDENCE_SHOWN])
    if hidden := len(item.members or item.evidence) - len(evidence):
        evidence.append(f"and {hidden:,} more")
    diff = item.diff.splitlines()
    is_check = item.command[:1] == ("verify",)
    command = f"$ {command_line(item.command, options)}{'    # once it is read, and true' if is_check else ''}"
    return [
        f"{number:<3} {label} {bold(title)}  {dim(f'id {item.id}')}",
        *(f"    {line}" for line in opening),
        *(dim(f"    | {line}") for line in evidence),
        *(dim(f"    | {line}") for line in diff[:_DIFF_SHOWN]),
        *([dim("    | … `--format json` has more")] if diff[_DIFF_SHOWN:] else []),
        *([f"    {command}"] if item.command else []),
    ]


def mechanical_lines(items: list[Item], limit: int) -> list[str]:
    lines = [f"    [{item.kind}] {'' if item.members else f'{item.path}: '}{item.summary}" for item in items[:limit]]
    rest = [dim(f"    and {_tally(items[limit:])}")] if items[limit:] else []
    return [bold("Mechanical, and easy to undo:"), *lines, *rest]


def plan_data(items: list[Item], limit: int, options: Sequence[str] = ()) -> dict[str, Any]:
    return {"items": [item_data(item, options) for item in items[:limit]], "omitted": len(items[limit:])}


def item_data(item: Item, options: Sequence[str]) -> dict[str, Any]:
    return {
        "id": item.id,
        "kind": item.kind,
        "path": item.path,
        "line": item.line,
        "description": item.description or None,
        "summary": item.summary,
        "evidence": item.evidence,
        "diff": item.diff or None,
        "other": item.other,
        "owners": item.owners,
        "command": command_line(item.command, options) if item.command else None,
        "mechanical": item.mechanical,
        "paths": list(dict.fromkeys(each.path for each in item.members or [item])),
    }


def command_line(arguments: Sequence[str], options: Sequence[str]) -> str:
    is_for_curate = arguments[:1] == ("curate",) and "--snooze" not in arguments  # others' commands name their file
    kept = options[: options.index("--owner")] if "--owner" in options and not is_for_curate else options
    return shlex.join(["memlint", *arguments, *kept])


def _tally(items: list[Item]) -> str:
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(item.kind for item in items).items())
    return f"{len(items):,} more ({kinds})"
