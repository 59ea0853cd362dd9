"""The paths in a drawn directory tree."""

import re
from collections.abc import Iterator

from memlint.notes.claims.claim import Claim, Found, Kind

_ENTRY = r"(?m)^(?P<branch>(?:[ \t│|├└─┣┗┃━+`\\\xa0]|-(?=[ -]))*+)(?P<name>[^\s#(<*{]+)"
BRANCH = r"[├└┣┗]|[|`+\\]-- "


def drawn_paths(text: str, start: int, end: int) -> Iterator[Found]:
    """Yield the entries of the tree in a code block, if it is one: drawn with lines, or by indenting under folders."""
    entries = list(re.compile(_ENTRY).finditer(text, start, end))
    if not re.compile(BRANCH).search(text, start, end) and sum(entry["name"][-1] == "/" for entry in entries) < 2:
        return
    above: list[tuple[int, str]] = []  # the indent and name of each folder around the entry
    for entry in entries:
        indent, name = len(entry["branch"]), entry["name"].rstrip("/,")
        above = [folder for folder in above if folder[0] < indent]
        parts = [part for _, part in above if part not in ("", ".")]
        above.append((indent, name))
        if indent and re.fullmatch(r"[\w./@$\[\]()-]*[\w\])]", path := "/".join([*parts, name])):
            below_root = path.partition("/")[2] if parts and not above[0][0] else ""
            yield Found(Claim(Kind.TREE, path, below_root), entry.start("name"), entry.start("name") + len(name))
