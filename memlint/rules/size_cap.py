"""`CLAUDE.md`, an index or `AGENTS.md` is over its limit.

Claude Code loads the first 200 lines or 25,000 characters of `MEMORY.md`, and drops the rest: usually the newest
entries. Its advice for `CLAUDE.md` is 200 lines, and Codex stops reading `AGENTS.md` at 32 KiB. Lines are counted as
the host counts them, without frontmatter and block comments. An index that `CLAUDE.md` imports has no cap. A file
that is already over may shrink, but not grow.

Given, `memlint.toml`:

    rules.size-cap.max-lines = 2

Bad, `CLAUDE.md`:

    # Project
    To rotate the keys, first drain the queue.
    Then restart each worker.

Good, `CLAUDE.md`:

    # Project
    To rotate the keys, read wiki/keys.md.

Fix: move detail to notes, and entries to a sub-index. `memlint curate` helps with both.

Options: `max-lines` for `CLAUDE.md`, and `max-bytes` for `AGENTS.md`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from memlint.hosts import HOST
from memlint.hosts.loading import INDEX_LINES, INDEX_UNITS
from memlint.memory.memory import Memory
from memlint.notes.edits import line_span
from memlint.notes.text import join_first, plural
from memlint.rules.base import Fault, Rule, Severity


class Options(NamedTuple):
    max_lines: int = 200
    max_bytes: int = 32 * 1024


def check(memory: Memory) -> Iterator[Fault]:
    yield from dict.fromkeys(_check_instructions(memory))
    for index in memory.host.capped_indexes:
        yield from _check_index(memory, index)


def _check_instructions(memory: Memory) -> Iterator[Fault]:
    for entry in memory.host.entries:
        path, facts = memory.snapshot.follow(entry), memory.host.facts(entry)
        if path is None or facts is None:
            continue
        name, options = entry.rpartition("/")[2], memory.config.options(RULE.name, Options(), path)
        if name in HOST.files.at_launch and (over := facts.lines - options.max_lines) > 0:
            size = f"{facts.lines:,} lines, over the cap of {options.max_lines}"
            name += "" if path == entry else ", which links here,"
            message = f"{name} has {size}. The longer it is, the less of it the agent follows."
            advice = (
                f"Move {plural(over, 'line')} to notes, or to rules with `paths:`. `memlint curate` suggests which."
            )
            yield Fault(path, None, message, advice, "lines", amount=over)
        if name == "AGENTS.md" and (over := facts.bytes - options.max_bytes) > 0:
            message = f"AGENTS.md has {facts.bytes:,} bytes, and Codex drops all after the first {options.max_bytes:,}."
            yield Fault(path, None, message, f"Move {plural(over, 'byte')} to notes.", "bytes", amount=over)


def _check_index(memory: Memory, index: str) -> Iterator[Fault]:
    facts = memory.host.files[index]
    if facts.cut is None:
        return
    text = memory.document(index).text
    lost = list(
        dict.fromkeys(target for _, target, _, start, _ in memory.references[index].links if start >= facts.cut)
    )
    lines = len(text[facts.cut :].strip().split("\n"))
    cost = f"{plural(len(lost), 'entry')}: {join_first(lost, 10)}" if lost else f"its last {plural(lines, 'line')}"
    extra_lines, extra_units = max(0, facts.lines - INDEX_LINES), max(0, facts.units - INDEX_UNITS)
    by_lines = f"{facts.lines:,} lines, and {HOST.name} loads {INDEX_LINES}"
    size = by_lines if extra_lines else f"{facts.units:,} characters, and {HOST.name} loads {INDEX_UNITS:,}"
    yield Fault(
        index,
        line_span(text, facts.cut),
        f"The index has {size}. The agent never sees {cost}.",
        "Shorten entries, or run `memlint curate --apply` to move some to a sub-index.",
        amount=extra_units + extra_lines * INDEX_UNITS // INDEX_LINES,
    )


RULE = Rule("size-cap", Severity.ERROR, __doc__, check_memory=check, options=Options())
