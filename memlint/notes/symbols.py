"""Names from code, as notes and prompts write them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memlint.notes.document import Document

FLAG = r"(?<![\w-])--[a-z][a-z0-9-]*[a-z0-9]"
_QUALIFIED_NAME = r"(?a)(?:\w+(?:\.|::|#|->))*([A-Za-z_]\w{3,80})(\(.*\))?"


def is_symbol(name: str) -> bool:
    """Return whether a name is in snake_case or camelCase, as no ordinary word is."""
    return re.search(r"[^\W_]_+[^\W_]|[a-z][A-Z]", name) is not None


def compound_names(text: str) -> set[str]:
    """Return the symbols in any text, and hyphenated names, which may be only English, as "read-only" is."""
    names = {name.rstrip("-_") for name in set(re.findall(r"[A-Za-z][A-Za-z0-9_-]{3,79}", text))}
    return {name for name in names if "-" in name or is_symbol(name)}


def cited_symbols(document: Document) -> dict[str, int]:
    """Return each symbol, call and flag that stands in a code span, with its first line."""
    found: dict[str, int] = {}
    for start, _, _, code in document.markdown.find("code"):
        names = re.findall(FLAG, code)
        if (name := re.fullmatch(_QUALIFIED_NAME, code)) and (name[2] or is_symbol(name[1])):
            names.append(name[1])
        for written in names:
            found.setdefault(written, document.position(start)[0])
    return found
