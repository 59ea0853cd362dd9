"""Which notes a piece of text is about."""

from collections import Counter

from memlint.memory.lifecycle import speaks_of_today
from memlint.memory.memory import Memory
from memlint.notes.signature import unpack_terms
from memlint.notes.terms import terms
from memlint.notes.tf_idf import TfIdf, Vector, cosine
from memlint.storage.layout import Role, scope_of

_CANDIDATES = 200
_NEAR_THE_BEST = 0.6


class Topics:
    """The notes that a file in `scope` may refer to, compared with a text by TF-IDF cosine."""

    def __init__(self, memory: Memory, scope: str | None) -> None:
        self._signatures = {
            path: memory.signatures[path]
            for path, note in memory.with_role(Role.NOTE).items()
            if scope_of(path) in (None, scope) and not note.is_listing and speaks_of_today(memory, path)
        }
        self._weights = TfIdf(self._signatures.values())

    def nearest(self, text: str, threshold: float, limit: int) -> list[str]:
        """Return the notes that are closest to a text, best first.

        A note counts only if the text has a word of its name or description, and one more of its words.
        """
        wanted = self._weights.of_text(terms(text))
        on_topic = Counter[str]()
        for path, signature in self._signatures.items():
            if shared := wanted.keys() & unpack_terms(signature.topic):
                on_topic[path] = round(1000 * sum(map(wanted.__getitem__, shared)))
        scores = {path: self._cosine(wanted, path) for path, _ in on_topic.most_common(_CANDIDATES)}
        bar = max(threshold, _NEAR_THE_BEST * max(scores.values(), default=0))
        return sorted((path for path in scores if scores[path] >= bar), key=lambda path: (-scores[path], path))[:limit]

    def _cosine(self, wanted: Vector, path: str) -> float:
        own = self._weights.of_note(self._signatures[path])
        return cosine(own, wanted) if len(own.keys() & wanted.keys()) > 1 else 0
