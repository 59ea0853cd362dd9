"""Dividing a clone's changes among its proposals, so that each can be merged without the others."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.git.trees import Tree, difference, patched
from memlint.memory.memory import Memory
from memlint.memory.merge.files import merge_file
from memlint.notes.words import slugify
from memlint.rules.base import Severity
from memlint.share.clone import Clone
from memlint.share.held_links import with_old_entries
from memlint.share.outcome import WAITS, Held
from memlint.share.paths import renames_between
from memlint.share.proposal import ProposalBranch
from memlint.storage.conflicts import original_of
from memlint.storage.layout import Role, stem_of

_TOPIC_LENGTH = 40
Ties = Mapping[str, set[str]]  # from a changed file to others


class Request(NamedTuple):
    """What the user asked to propose apart. With no `paths`, a topic takes all that is not yet proposed."""

    topic: str = ""
    paths: frozenset[str] = frozenset()


class Division(NamedTuple):
    trees: dict[str, Tree]  # by topic, each on top of upstream
    held: list[Held]


def request_for(memory: Memory, notes: Sequence[str], topic: str | None) -> Request:
    """Return the request that a user's words mean. Without a topic, notes go by the name of the first."""
    paths = [_path_of(memory, note) for note in notes]
    name = slugify(stem_of(paths[0]) if paths and topic is None else topic or "", _TOPIC_LENGTH)
    if topic is not None and not name:
        raise MemlintError(f"{topic!r} can't name a branch. Use some letters or digits.")
    return Request(name or "notes" * bool(paths), frozenset(paths))


def _path_of(memory: Memory, note: str) -> str:
    """Return the file that a name means: the one that has changed, even if it is gone or in the archive."""
    changed = (change.path for change in memory.only_memory(memory.pending))
    meant = [path for path in changed if path in memory.layer.spellings(note) or stem_of(path) == note]
    return meant[0] if len(meant) == 1 else memory.find_note(note)


def divide(clone: Clone, branches: list[ProposalBranch], request: Request, theirs: Tree, own: Tree) -> Division:
    """Give each change from `theirs` to `own` to one proposal. An index is divided by its entries."""
    if len(branches) == 1 or own == theirs:
        return Division({branch.topic: own for branch in branches}, [])
    before, after = clone.memory_at(theirs), clone.memory_at(own)
    changed = difference(theirs, own)
    indexes = {path for path in changed if path in theirs and path in own and _is_whole_index(after, path)}
    partners, needs = _ties(before, after, changed.keys() - indexes, renames_between(clone.objects, theirs, own))
    owners, held = _without_torn(_topics_of(branches, request, partners, needs), partners, needs)
    trees: dict[str, Tree] = {}
    for topic in (branch.topic for branch in branches):
        mine = {path for path, owner in owners.items() if owner == topic}
        patch = {path: changed[path] for path in mine}
        for index in indexes:
            old, new = (clone.objects.read(tree[index]) or b"" for tree in (theirs, own))
            if topic:  # only its own entries
                data = merge_file(index, Role.INDEX, with_old_entries(after, index, old, new, mine), new, old).ours
            else:  # all but the entries of others
                data = with_old_entries(after, index, old, new, needs.keys() - mine)
            patch[index] = clone.objects.store(data, own[index].mode)
        trees[topic] = patched(theirs, patch)
    return Division(trees, held)


def _topics_of(branches: list[ProposalBranch], request: Request, partners: Ties, needs: Ties) -> dict[str, str]:
    """Return the topic of each changed file that is to be proposed. The first claim on a file stands."""
    owners: dict[str, str] = {}

    def claim(paths: Iterable[str], topic: str) -> None:
        owners.update({path: topic for path in paths if path in needs and path not in owners})

    claim(_closure(request.paths, partners), request.topic)
    for branch in branches:
        claim(branch.delivery.local if branch.delivery else (), branch.topic)
    for topic in dict.fromkeys([request.topic, *(branch.topic for branch in branches)]):
        claim(_closure({path for path, owner in owners.items() if owner == topic}, needs), topic)
    claim(() if request.paths else needs, request.topic)
    return owners


def _is_whole_index(memory: Memory, path: str) -> bool:
    return path in memory.notes and memory.places[path].role == Role.INDEX and path not in memory.host.supplements


def _ties(before: Memory, after: Memory, changed: Set[str], renames: Mapping[str, str]) -> tuple[Ties, Ties]:
    """Return, for each changed file, those that are one change with it; and all without which it can't be merged."""
    pairs = [*renames.items(), *((path, original_of(path)) for path in changed)]
    needs: dict[str, set[str]] = {path: set() for path in changed}
    for path in changed:
        added = {target for target in after.graph.targets.get(path, ()) if target not in before.snapshot.files}
        needs[path] |= added & changed
        for target in set(before.graph.targets.get(path, ())) & changed - after.snapshot.files.keys():
            needs[target].add(path)  # it drops a link to what is removed
        for memory in (each for each in (before, after) if path in each.host.supplements):
            pairs += [(path, target) for target in memory.graph.targets.get(path, ())]
    partners = defaultdict(set)
    for first, second in (pair for pair in pairs if changed >= set(pair)):
        partners[first].add(second)
        partners[second].add(first)
    return partners, {path: own | partners[path] for path, own in needs.items()}


def _closure(seeds: Set[str], ties: Ties) -> set[str]:
    found, frontier = set(seeds), set(seeds)
    while frontier:
        frontier = {tied for path in frontier for tied in ties.get(path, ())} - found
        found |= frontier
    return found


def _without_torn(owners: dict[str, str], partners: Ties, needs: Ties) -> tuple[dict[str, str], list[Held]]:
    """Take from their proposals the files that need one of another proposal, and return those as held."""
    held = []
    while torn := next(((p, n) for p in sorted(owners) for n in sorted(needs[p]) if owners.get(n) != owners[p]), None):
        path, needed = torn
        leaving = _closure({path}, partners)
        owners = {other: topic for other, topic in owners.items() if other not in leaving}
        reason = f"It needs {needed}, and follows once that is merged."
        held.append(Held(path, WAITS, reason, Severity.INFO, related=(needed,)))
    return owners, held
