"""How much a term tells, by how few of the texts hold it."""

import math

FEW = 3  # texts
_FTS5_FLOOR = 1e-6


def rarity(frequency: int, size: int) -> float:
    return math.log(1 + (size - frequency + 0.5) / (frequency + 0.5))


def built_in_rarity(frequency: int, size: int) -> float:
    """Return the factor in FTS5's BM25, which is next to nothing once half of the rows hold a term."""
    return max(_FTS5_FLOOR, math.log(max(size - frequency + 0.5, 0.5) / (frequency + 0.5)))


def relative_rarity(frequency: float, size: int) -> float:
    """Return 1 for a term that hardly any text has, and towards 0 for one that all have, in a store of any size."""
    size += 2 * FEW
    return math.log(size / min(size, max(FEW, frequency))) / math.log(size / FEW)
