"""A file holds a credential, in prose or in code.

Agents copy what they see in a terminal, and git keeps it for ever. Known formats are recognised by their shape; other
passwords and keys by the word before them and a value that looks random. Placeholders such as `${API_KEY}` pass.
memlint masks secrets in all that it prints.

Bad, `memory/database.md`:

    Connect with postgres://app:h7Rw2LqX9v@db.internal/app

Good, `memory/database.md`:

    Connect with postgres://app:${DB_PASSWORD}@db.internal/app

Fix: say where the secret is kept, not what it is. If it was ever committed, rotate it.
"""

from collections.abc import Iterator
from zlib import crc32

from memlint.notes.secrets import find_secrets
from memlint.rules.base import Context, Fault, Rule, Severity
from memlint.storage.layout import EVERY_ROLE
from memlint.storage.tables import File


def check(file: File, context: Context) -> Iterator[Fault]:
    document = file.document
    for start, end, kind in find_secrets(document.text, document.lowercase):
        yield Fault(
            document.path,
            (start, end),
            f"This looks like a credential ({kind}), and git would keep it for ever.",
            "Say where it is kept, not what it is. If it was ever committed, rotate it.",
            subject=str(crc32(document.text[start:end].encode())),
        )


RULE = Rule("secret", Severity.ERROR, __doc__, check_note=check, roles=EVERY_ROLE, is_safety=True)
