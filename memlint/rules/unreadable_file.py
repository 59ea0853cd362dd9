"""A file is not UTF-8, is past a limit, or is a symlink that leads out of the repository.

No other rule can vouch for it, and the agent may read nonsense. The limits are 4 MiB for a file, 65,536 characters and
20 levels for its frontmatter, and 100 levels for its markdown.

Bad, `memory/cafe.md`:

    Meet at the caf<0xE9>.

Good, `memory/cafe.md`:

    Meet at the café.

Fix: save it as UTF-8, split it, or list it under `exclude` in `memlint.toml`.
"""

from collections.abc import Iterator

from memlint.memory.memory import Memory
from memlint.rules.base import Fault, Rule, Severity
from memlint.storage.facts import NOTES
from memlint.storage.layout import LIVE


def check(memory: Memory) -> Iterator[Fault]:
    for path, reason in memory.tables.rows_of(memory.file_lists.unread, NOTES).items():
        if reason:
            advice = "Save it as UTF-8." if "UTF-8" in reason else "Split it up, or `exclude` it in memlint.toml."
            # Any edit makes the finding new, since no rule can vouch for what it adds.
            yield Fault(
                path, None, f"No rule can check this file, since {reason}.", advice, subject=memory.snapshot.files[path]
            )
    snapshot = memory.snapshot
    for link in snapshot.symlinks.intersection(memory.layout.places):
        target = snapshot.follow(link)
        is_dead = target not in snapshot.files and not (target and memory.ignored([target]))
        if is_dead and memory.layout.places[link].role in LIVE:
            where = "to nothing" if target else "out of the repository, or in a circle"
            yield Fault(link, None, f"This symlink leads {where}, so it is not read.", "Put the file itself here.")


RULE = Rule("unreadable-file", Severity.ERROR, __doc__, check_memory=check, is_safety=True)
