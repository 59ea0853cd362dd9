"""A file in a store, or its name, holds a credential.

Agents copy what they see in a terminal, and git keeps it for ever. A vendor's token is known by its form: a short
prefix and a random body. Other passwords and keys are known by the setting, command, URL, table or sentence that
gives them, if the value looks generated or like a chosen password. Placeholders such as `${API_KEY}` pass. Every text
file in a store, in `sources/` or among the imports is searched, and memlint masks secrets in all that it prints.

Bad, `memory/database.md`:

    Connect with postgres://app:h7Rw2LqX9v@db.internal/app

Good, `memory/database.md`:

    Connect with postgres://app:${DB_PASSWORD}@db.internal/app

Fix: say where the secret is kept, not what it is. If it was ever committed, rotate it.
"""

import re
from collections.abc import Iterator
from itertools import islice
from zlib import crc32

from memlint.git.snapshot import Snapshot
from memlint.memory.memory import Memory
from memlint.notes.secrets import find_secrets, searchable
from memlint.rules.base import Context, Fault, Rule, Severity
from memlint.storage.layout import EVERY_ROLE, Role
from memlint.storage.tables import File

_ADVICE = "Say where it is kept, not what it is. If it was ever committed, rotate it."
# Pictures and the like, and the programs of an editor's plugins.
_NOT_WRITTEN = (
    r"(?i)\.(?:png|jpe?g|gif|webp|ico|heic|tiff?|ai|psd|mp[34]|m4a|wav|mov|zip|gz|woff2?|ttf|(?:doc|xls|ppt)x)$"
    r"|(?:^|/)\..*\.(?:js|css)$"
)


def check_note(file: File, context: Context) -> Iterator[Fault]:
    document = file.document
    yield from _in_name(document.path)
    for start, end, kind in document.secrets:
        message = f"This looks like a credential ({kind}), and git would keep it for ever."
        yield Fault(document.path, (start, end), message, _ADVICE, _checksum(document.text[start:end]))


def check_other_files(memory: Memory) -> Iterator[Fault]:
    snapshot, known = memory.snapshot, memory.layer.cache.table("secrets in other files")
    # Of any other file that can't be read, `unreadable-file` tells.
    unread = [path for path in memory.file_lists.unread if memory.places[path].role == Role.MATERIAL]
    keys = {path: f"{snapshot.files[path]} {path}" for path in (*memory.other_files, *unread)}
    new = [path for path, key in keys.items() if key not in known.rows]
    known.add({keys[path]: list(map(tuple, _in_other_file(snapshot, path))) for path in new}, keys.values())
    return (Fault(*row) for key in keys.values() for row in known.rows[key])


def _in_other_file(snapshot: Snapshot, path: str) -> Iterator[Fault]:
    yield from _in_name(path)
    text = "" if re.search(_NOT_WRITTEN, path) else searchable(snapshot.read(path))
    for start, end, kind in islice(find_secrets(text), 100):
        line = text.count("\n", 0, start) + 1
        message = f"Line {line:,} looks like it holds a credential ({kind}), and git would keep it for ever."
        yield Fault(path, None, message, _ADVICE, _checksum(text[start:end]))


def _in_name(path: str) -> Iterator[Fault]:
    for start, end, kind in find_secrets(path):
        message = f"The file's name looks like it holds a credential ({kind}), and git would keep it for ever."
        yield Fault(
            path,
            None,
            message,
            "Rename it. If it was ever committed, rotate the credential.",
            _checksum(path[start:end]),
        )


def _checksum(secret: str) -> str:
    return str(crc32(secret.encode(errors="replace")))


RULE = Rule(
    "secret",
    Severity.ERROR,
    __doc__,
    check_note=check_note,
    check_memory=check_other_files,
    roles=EVERY_ROLE,
    reads_material=True,
    is_safety=True,
    is_local=True,
)
