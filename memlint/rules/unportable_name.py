"""A file in a store has a name that Windows or macOS can't check out.

One such name fails the whole clone on Windows: it has `< > : " | ? * \\`, ends in a dot or a space, or is a device's,
such as `aux.md`. Two names that differ only in letter case or accents' encoding are one file on both systems.
In a wiki, whose pages are named by their titles, a forbidden name that is already committed is information.

Bad, `memory/deploy:staging.md`:

    Smoke tests come first.

Good, `memory/deploy-staging.md`:

    Smoke tests come first.

Fix: `memlint mv` it to another name.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

from memlint.files import WINDOWS_DEVICE
from memlint.memory.memory import Memory
from memlint.rules.base import Fault, Rule, Severity
from memlint.storage.cache import digest
from memlint.storage.layout import WIKI

_ADVICE = "Rename it with `memlint mv`, which mends the links."
_HABIT = "have names that not every system can check out"
# Each is searched for in all the paths at once, with a NUL around each.
_FAULTS = {
    r'[<>:"|?*\\\x01-\x1f]': "holds a character that Windows forbids",
    r"[. ](?=[/\0])": "has a part that ends in a dot or a space, which Windows forbids",
    rf"[/\0](?i:{WINDOWS_DEVICE}) *(?=[./\0])": "is the name of a device on Windows",
    r"[\udc80-\udcff]": "is not UTF-8, which macOS requires",
}


def check(memory: Memory) -> Iterator[Fault]:
    paths = [*memory.places, *memory.other_files]
    found = memory.layer.cache.remember(
        "names", digest("\0".join(paths)), lambda: (_forbidden(paths), _namesakes(paths))
    )
    for path, fault in found[0]:
        is_in_a_wiki = (store := memory.store_of(path)) is not None and store.profile == WIKI
        message = f"The name {fault}, so a clone there fails."
        yield Fault(path, None, message, _ADVICE, fault, habit=_HABIT, may_be_meant=is_in_a_wiki)
    for path, other in found[1]:
        message = f"On Windows and macOS this is the same file as {other}, so a clone there loses one."
        yield Fault(path, None, message, _ADVICE, other, related=((other, None),))


def _forbidden(paths: list[str]) -> list[tuple[str, str]]:
    listing = "\0".join(["", *paths, ""])
    present = {pattern: fault for pattern, fault in _FAULTS.items() if re.search(pattern, listing)}
    return [(path, fault) for pattern, fault in present.items() for path in paths if re.search(pattern, f"\0{path}\0")]


def _namesakes(paths: list[str]) -> list[tuple[str, ...]]:
    folded, groups = unicodedata.normalize("NFC", "\0".join(paths)).lower().split("\0"), defaultdict(list)
    for key, path in zip(folded, paths, strict=True) if len(set(folded)) < len(folded) else ():
        groups[key].append(path)
    return [pair for group in groups.values() for pair in permutations(group[:10], 2)]


RULE = Rule("unportable-name", Severity.ERROR, __doc__, check_memory=check, is_local=True)
