"""A note is past its `expires` date, or past three half-lives of a `decay` that it declares.

Its own author said that it would be false by now, but the agent still believes it. A commit is refused when it adds
or edits such a note; one that only touches other notes is warned once.

Bad, `memory/freeze.md`:

    ---
    expires: 2026-01-31
    ---
    Merge nothing but fixes.

Good, `memory/archive/freeze.md`:

    ---
    expires: 2026-01-31
    ---
    Merge nothing but fixes.

Fix: `memlint archive` it. If it still holds, move `expires` on, or `memlint verify` it.
"""

import shlex
from collections.abc import Iterator

from memlint.memory.freshness import EXPIRED_HALF_LIVES, expiry, is_expired
from memlint.memory.memory import Memory
from memlint.rules.base import Fault, Rule, Severity
from memlint.storage.layout import LIVE


def check(memory: Memory) -> Iterator[Fault]:
    for path, note in memory.with_field("expires", "decay").items():
        if memory.places[path].role not in LIVE or not is_expired(memory, path):
            continue
        last_day = expiry(memory, path)
        archive = f"Run `memlint archive {shlex.quote(path)}`"
        if last_day == note.day("expires"):
            message = f"The note expired on {last_day}, but the agent still reads it as true."
            yield Fault(path, "expires", message, f"{archive}, or move `expires` on if it still holds.")
        else:
            message = (
                f"The note expired on {last_day}, after {EXPIRED_HALF_LIVES} half-lives without an edit or a check."
            )
            yield Fault(path, "decay", message, f"{archive}, or `memlint verify` if it still holds.")


RULE = Rule("expired", Severity.ERROR, __doc__, check_memory=check, by_the_clock=True)
