"""What each kind of evidence hands to the router."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple


class Signal(NamedTuple):
    scores: Mapping[str, float]  # by note, before weighting
    reason: Callable[[str], str]  # for a scored note, in words that a person can check; empty if it has none
    decisive: Collection[str] = ()  # the notes for which this evidence alone is enough to break silence


def stated(reasons: Mapping[str, str]) -> Signal:
    """Return a signal for evidence that an author wrote down, which holds or doesn't."""
    return Signal(dict.fromkeys(reasons, 1.0), reasons.__getitem__, reasons)
