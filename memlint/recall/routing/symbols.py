"""The symbols that a note shares with the files at hand: `parse_header`, `TaxRate`, `no-verify`."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict

from memlint.notes.secrets import mask
from memlint.recall.routing.candidates import Candidates
from memlint.recall.routing.signal import Signal
from memlint.recall.routing.work_context import WorkContext
from memlint.storage.tables import Extractor, File, Row

_SHOWN = 2
_PLAIN_COMPOUND = r"[A-Za-z]+(?:-[a-z]+)+"  # may be only English, as "read-only" is


def shared_symbols(candidates: Candidates, context: WorkContext) -> Signal:
    """Rare symbols count most, and a long file or note counts no more than a short one."""
    wanted: dict[str, float] = defaultdict(float)
    for symbols in map(_symbols, context.texts):
        for symbol in symbols:
            wanted[symbol] += 1 / math.sqrt(len(symbols) + 10)
    table = candidates.memory.tables.rows(_SYMBOLS) if wanted else {}
    sought = set(wanted)
    shared = {path: found for path in table if path in candidates.notes and (found := sought.intersection(table[path]))}
    uses = Counter(symbol for found in shared.values() for symbol in found)
    worth = {s: math.sqrt(wanted[s]) * math.log((len(candidates.notes) + 1) / (n + 0.5)) ** 2 for s, n in uses.items()}
    totals = {
        path: math.fsum(map(worth.__getitem__, found)) / math.sqrt(len(table[path]) + 20)
        for path, found in shared.items()
    }
    best = max(totals.values(), default=1.0)

    def reason(path: str) -> str:
        names = sorted((-worth[name], name) for name in shared[path] if not re.fullmatch(_PLAIN_COMPOUND, name))
        return f"names {', '.join(f'`{name}`' for _, name in names[:_SHOWN])}, as the files do" if names else ""

    return Signal({path: total / best for path, total in totals.items()}, reason)


def _symbols(text: str) -> set[str]:
    """Names of several words, in any language's style."""
    is_compound = re.compile(r"[a-z][A-Z]|[A-Za-z0-9][_-][A-Za-z0-9]").search
    return set(
        filter(is_compound, {name.rstrip("-_") for name in set(re.findall(r"[A-Za-z][A-Za-z0-9_-]{3,79}", text))})
    )


def _note_symbols(file: File, earlier: Row | None) -> Row:
    return tuple(_symbols(mask(file.document.text)))


_SYMBOLS = Extractor("symbols", _note_symbols)
