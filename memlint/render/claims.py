"""Claims and their verdicts, by note."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from memlint.memory.truth.listing import CheckedClaim
from memlint.memory.truth.verdict import State
from memlint.notes.text import plural, short_id
from memlint.render.terminal import bold, coloured, dim
from memlint.rules.base import Severity


def claims_text(claims: list[CheckedClaim], only_broken: bool) -> str:
    if not claims:
        return "No claim is broken." if only_broken else "Nothing here says anything that the code could confirm."
    lines = []
    for path, own in groupby(claims, key=lambda claim: claim.path):
        lines += [bold(path), *map(_line, own), ""]
    counts = Counter(claim.verdict for claim in claims)
    total = plural(len(claims), "broken claim") if only_broken else f"{plural(len(claims), 'claim')}: {tally(counts)}"
    return "\n".join([*lines, bold(f"{total}."), *_advice(counts)])


def tally(counts: dict[str, int]) -> str:
    words = {State.HOLDS: "holding", State.BROKEN: "broken", State.UNKNOWN: "unknown"}
    return ", ".join(f"{counts[state]:,} {word}" for state, word in words.items() if counts.get(state))


def _line(claim: CheckedClaim) -> str:
    if claim.verdict == State.BROKEN:
        commit = dim(f" [{short_id(claim.broken_by)}]") if claim.broken_by else ""
        return f"{claim.line:>6}  {coloured('broken ', Severity.WARNING)}  {claim.now}{commit}"
    return f"{claim.line:>6}  {claim.verdict:<7}  `{claim.text}`{dim(f'  {claim.evidence}') if claim.evidence else ''}"


def _advice(counts: Counter[str]) -> Iterator[str]:
    if counts[State.UNKNOWN]:
        yield "Those unknown need history or files that this clone lacks."
