"""The little that finding memory needs from some files. Each is read once for its content id, since every hook asks."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from memlint.git.snapshot import Snapshot
from memlint.notes.document import Document
from memlint.notes.edits import blank
from memlint.notes.fields import as_list, text_field
from memlint.notes.limits import Unreadable
from memlint.storage.cache import Cache
from memlint.storage.layout import folders_above, is_markdown

_BLANK = r"\{\{?[\w ]+\}|<%|<(?!br|details|summary|sub|sup|kbd)[A-Za-z][\w -]{2,}>|YYYY|\[[A-Z][\w ]+\](?![(\]])"
_PUBLISHED = ("license", "homepage", "repository", "origin")


class Readings:
    def __init__(self, snapshot: Snapshot, cache: Cache) -> None:
        self._snapshot = snapshot
        self._table = cache.table("readings")
        self._asked: dict[str, list[str]] = {}
        self.files: dict[str, str] = {}  # that were asked about, with their content ids

    def of(self, path: str, read: Callable[..., list[str]], *arguments: str) -> list[str]:
        """Return what one of the functions below makes of a file, or nothing if there is no such file."""
        if path not in self._snapshot.files:
            return []
        self.files[path] = self._snapshot.files[path]
        key = f"{read.__name__} {arguments} {self._snapshot.files[path]} {path}"
        if key not in self._asked:
            self._asked[key] = self._table.rows.get(key, [])
            with suppress(Unreadable):  # a rule reports that, where the file is memory
                if key not in self._table.rows:
                    self._asked[key] = read(Document(path, self._snapshot.read(path) or b""), *arguments)
        return self._asked[key]

    def setting(self, path: str, *keys: str) -> list[str]:
        """Return a value of another program's settings as a list: of a mapping, its keys."""
        return self.of(path, _setting, *keys)

    def save(self) -> None:
        self._table.add({key: row for key, row in self._asked.items() if key not in self._table.rows}, self._asked)


def folders_named(document: Document) -> list[str]:
    paths = re.findall(
        r"(?<![\w./~:-])(?:\./|/)?((?:[\w.-]{1,100}/){1,6}[\w-]*|(?<=`)[\w.-]{1,100}(?=`))", document.text
    )
    return sorted({root for path in paths for root in folders_above(f"{path.rstrip('/')}/")} - {".", ".."})


def kinds_of_link(document: Document) -> list[str]:
    """Return "links" if a page links to several others, and "wikilinks" too if it does so by name."""
    from memlint.notes.links import WIKILINK, links

    found = [link for link in links(document) if link.kind == WIKILINK or is_markdown(link.target)]
    counts = {"links": len(found), "wikilinks": sum(link.kind == WIKILINK for link in found)}
    return [kind for kind, count in counts.items() if count > 1]


def marks_of_publishing(document: Document) -> list[str]:
    fields = document.header.fields
    return [key for key in (*_PUBLISHED, *(["author"] if "version" in fields else [])) if key in fields]


def blanks_to_fill(document: Document) -> list[str]:
    """Return the first placeholder outside code, unless the file describes itself as a note does."""
    name, description = (text_field(document.header.fields, key) for key in ("name", "description"))
    if description and not re.search(_BLANK, name or description):
        return []
    return re.findall(_BLANK, blank(document.text, document.markdown.find("block", "code")))[:1]


def subject_of_an_inbox(document: Document) -> list[str]:
    """Return what shows that a file called `inbox.md` is a page about something: its type, title or prose."""
    kind, title = str(document.header.fields.get("type") or ""), document.title
    is_prose = len(re.findall(r"(?m)^\w.{20,}", document.body)) > 2 and not re.search(r"(?m)^[-*] \[ \]", document.body)
    signs = {
        "type": kind not in ("", "inbox", "meta", "index", "capture"),
        "title": len(re.findall(r"[A-Za-z]+", re.sub(r"(?i)inbox|memory|wiki|capture|[—:(].*", "", title))) > 0,
        "prose": is_prose or re.search(r"(?i)\binbox (?:feature|screen|view|tab|page|component|api)\b", document.body),
    }
    return [sign for sign, is_there in signs.items() if is_there]


def _setting(document: Document, *keys: str) -> list[str]:
    import json

    from memlint.notes.yaml_values import BadYaml, load_yaml

    try:
        value: Any = json.loads(document.text) if document.path.endswith(".json") else load_yaml(document.text).value
    except (ValueError, RecursionError, BadYaml):  # its own program complains of that
        return []
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return as_list(list(value) if isinstance(value, dict) else value)
