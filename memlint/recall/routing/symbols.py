"""The symbols that a note shares with the files at hand: `parse_header`, `TaxRate`, `no-verify`."""

import math
from collections import Counter, defaultdict

from memlint.notes.symbols import compound_names, is_symbol
from memlint.recall.routing.candidates import Candidates
from memlint.recall.routing.signal import Signal
from memlint.recall.routing.work_context import WorkContext
from memlint.storage.tables import Extractor, File, Row

_SHOWN = 2


def shared_symbols(candidates: Candidates, context: WorkContext) -> Signal:
    """Score notes by the symbols that they share with the files.

    Rare ones count most, and length counts for nothing.
    """
    wanted: dict[str, float] = defaultdict(float)
    for symbols in map(compound_names, context.texts):
        for symbol in symbols:
            wanted[symbol] += 1 / math.sqrt(len(symbols) + 10)
    table = candidates.memory.tables.rows(SYMBOLS) if wanted else {}
    sought = set(wanted)
    shared = {path: found for path in table if path in candidates.paths and (found := sought.intersection(table[path]))}
    uses = Counter(symbol for found in shared.values() for symbol in found)
    worth = {s: math.sqrt(wanted[s]) * math.log((len(candidates.paths) + 1) / (n + 0.5)) ** 2 for s, n in uses.items()}
    totals = {
        path: math.fsum(map(worth.__getitem__, found)) / math.sqrt(len(table[path]) + 20)
        for path, found in shared.items()
    }
    best = max(totals.values(), default=1.0)

    def reason(path: str) -> str:
        names = sorted(
            (-worth[name], name) for name in shared[path] if is_symbol(name) or not name.replace("-", "").isalpha()
        )
        return f"names {', '.join(f'`{name}`' for _, name in names[:_SHOWN])}, as the files do" if names else ""

    return Signal({path: total / best for path, total in totals.items()}, reason)


def _note_symbols(file: File, earlier: Row | None) -> Row:
    return tuple(compound_names(file.document.masked))


SYMBOLS = Extractor("symbols", _note_symbols)
