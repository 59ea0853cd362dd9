"""How often the agent has used each note. That ranks what to keep at hand, and never makes a note fresh."""

from collections import Counter, defaultdict

from memlint.memory.memory import Memory, once_per_memory
from memlint.storage.usage import Usage, read_usage


@once_per_memory
def usage_record(memory: Memory) -> list[Usage]:
    """Return the layer's record, with each note that has moved under its present path."""
    record = read_usage(memory.layer)
    gone = {usage.path for usage in record if usage.path} - memory.places.keys()
    moved = {path: memory.past.successor(path) or path for path in gone}
    return [usage._replace(path=moved.get(usage.path, usage.path)) for usage in record]


@once_per_memory
def uses_by_path(memory: Memory) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for usage in (usage for usage in usage_record(memory) if usage.path):
        counts[usage.path][usage.use] += 1
    return dict(counts)
