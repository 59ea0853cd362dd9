"""Health, on one screen."""

import shlex
from collections.abc import Iterator

from memlint.curation.status import STATES, Status
from memlint.hosts import HOST
from memlint.memory.truth.verdict import State
from memlint.notes.text import join_first, plural
from memlint.render.claims import tally
from memlint.render.terminal import bold, table
from memlint.storage.usage import Use

_ROWS = 8
_BAR = 20


def status_text(status: Status) -> str:
    sections = (
        _heading(status),
        _notes(status),
        _claims(status),
        _use(status),
        _cost(status),
        _agents(status),
        _indexes(status),
        _findings(status),
        _personal(status),
        (f"{bold('Shared')}  {name}: {plural(notes, 'note')}, in {folder}" for name, folder, notes in status.shared),
    )
    return "\n\n".join("\n".join(lines) for lines in map(list, (*sections, status.notices)) if lines)


def _heading(status: Status) -> Iterator[str]:
    count = sum(sum(states.values()) for states in status.notes.values())
    where = f" in {join_first(status.stores, 4)}" if status.stores else ""
    yield bold(f"{plural(count, 'note')}{where}") + (f" ({status.audience})" if status.audience else "")


def _notes(status: Status) -> Iterator[str]:
    states = [state for state in STATES if state != "unknown" or status.age_unknown]
    rows: list[list[str | int]] = [
        [kind, *(counts[state] for state in states)] for kind, counts in status.notes.items()
    ]
    if len(rows) > _ROWS:
        others = list(status.notes.values())[_ROWS - 1 :]
        rows[_ROWS - 1 :] = [[f"{len(others)} others", *(sum(counts[state] for counts in others) for state in states)]]
    if rows:
        yield from table(("type", *states), rows)
    if rows and status.age_unknown:
        yield f"  Age unknown: {status.age_unknown}."


def _claims(status: Status) -> Iterator[str]:
    if counted := tally(status.claims):
        advice = "  `memlint claims --broken` lists them" if status.claims[State.BROKEN] else ""
        yield bold("Claims") + f"  {counted}{advice}"


def _use(status: Status) -> Iterator[str]:
    if use := status.use:
        counts = (f"{count:,} {how}" for how, count in use.notes.items() if count and how != Use.RECURRED)
        yield (
            bold("Use")
            + f"  in {plural(use.sessions, 'session')} here: "
            + ", ".join([*counts, f"{use.never_used:,} never used"])
        )
        if use.most_used:
            yield f"  Most used: {', '.join(use.most_used)}"
        if ignored := use.notes[Use.RECURRED]:
            yield f"  {plural(ignored, 'note')} did not keep a failure from coming back. See `memlint curate`."


def _cost(status: Status) -> Iterator[str]:
    own = sum(file.tokens for file in status.always_loaded if file.tier != "user")
    user = sum(file.tokens for file in status.always_loaded) - own
    yours = f", and {user:,} of your own" if user else ""
    yield bold("Context") + f"  about {own:,} tokens in every session (budget {status.budget:,}){yours}"
    if status.tiers:
        yield from table(("tier", "loads", "files", "tokens"), status.tiers)
    if len(status.always_loaded) > 1:
        largest = sorted(status.always_loaded, key=lambda file: -file.tokens)[:3]
        yield "  Largest: " + ", ".join(f"{file.path} {file.tokens:,}" for file in largest)


def _agents(status: Status) -> Iterator[str]:
    if [cost.agent for cost in status.agents] != [HOST.name]:
        yield bold("Agents") + "  what each loads at the start"
        rows = [(cost.agent, cost.tokens, join_first([file.path for file in cost.files])) for cost in status.agents]
        yield from table(("agent", "tokens", "files"), rows)


def _indexes(status: Status) -> Iterator[str]:
    if status.indexes:
        yield bold("Index")
    for index in sorted(status.indexes, key=lambda index: -index.share)[:3]:
        filled = min(_BAR, round(_BAR * index.share))
        room = f"{index.max_lines - index.lines} lines and {index.max_characters - index.characters:,} characters left"
        state = ", ".join(filter(None, [index.warning, room if index.share <= 1 else ""]))
        yield f"  [{'#' * filled:.<{_BAR}}] {index.share:>4.0%}  {index.path}: {state}"


def _findings(status: Status) -> Iterator[str]:
    yield bold("Findings") + ("  `memlint check` lists them" if status.findings else "  none")
    if status.findings:
        yield from table(("rule", "severity", "count"), status.findings)


def _personal(status: Status) -> Iterator[str]:
    if personal := status.personal:
        yield bold("Personal store") + f"  {plural(personal.notes, 'note')}, with {plural(personal.errors, 'error')}"
        yield f"  `{shlex.join(['memlint', 'curate', '--store', personal.folder])}` tends them"
