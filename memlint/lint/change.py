"""What a commit or a branch introduces. Most touch only code and break no claim, and then import no rule."""

from collections.abc import Sequence
from contextlib import suppress

from memlint.errors import MemlintError
from memlint.git.log import Change
from memlint.git.snapshot import Snapshot, index_snapshot
from memlint.hosts.agents import LAUNCH_FILES
from memlint.lint.findings import UNTOUCHED, Report
from memlint.memory.memory import Memory
from memlint.memory.truth.changes import broken_claims
from memlint.memory.unchecked import ignored_store_notices
from memlint.memory.view import View
from memlint.storage.config import Config
from memlint.storage.config_file import ConfigError
from memlint.storage.stores import OBSIDIAN, STORE_MARKS


def check_staged(view: View, paths: Sequence[str] = ()) -> Report:
    """Return what the commit being made introduces."""
    repository = view.layer.require_git("--staged")
    snapshot = index_snapshot(repository)
    parents = [repository.head, *repository.merge_heads()] if repository.head else []
    elsewhere: list[Memory] = []
    with suppress(MemlintError):  # a link that leads nowhere is for `doctor`, and stops no commit
        elsewhere = [] if paths else view.elsewhere
    report = check_change(view, snapshot, parents, paths, elsewhere)
    if any(change.path.endswith(".gitignore") for change in snapshot.changes_since(repository.head)):
        with suppress(ConfigError):
            report = report._replace(notices=(*report.notices, *ignored_store_notices(Memory(view.layer, snapshot))))
    return report


def check_change(
    view: View,
    snapshot: Snapshot,
    parents: Sequence[str],
    paths: Sequence[str] = (),
    elsewhere: Sequence[Memory] = (),
    *,
    config: Config | None = None,
    is_a_branch: bool = False,
) -> Report:
    """Return the findings that none of a snapshot's parent commits had, and the claims that it breaks `elsewhere`.

    A `config` takes the place of its own. A branch, unlike a commit, can fail over a claim.
    """
    first = parents[0] if parents else None
    try:
        memory = _keeping_stores(Memory(view.layer, snapshot, config), snapshot.changes_since(first))
        changes = memory.changes_since(first)
        # In a merge, only what differs from every parent is this commit's doing.
        others = [{change.path for change in memory.changes_since(parent)} for parent in parents[1:]]
        memory.compare([change for change in changes if all(change.path in paths for paths in others)])
        touched = _touches_memory(memory, changes)
    except ConfigError:
        if _touches_memory(Memory(view.layer, snapshot, Config()), snapshot.changes_since(first)):
            raise
        return UNTOUCHED
    for other in elsewhere:
        other.compare_code(snapshot, memory.changes)
    broken = list(filter(broken_claims, elsewhere))
    if not (touched or broken or any(change.frees_path for change in changes) or broken_claims(memory)):
        return UNTOUCHED
    from memlint.lint.check import claims_broken_in, report_change

    try:
        report = report_change(view, memory, parents, paths, touched, is_a_branch)
    except ConfigError:
        if touched:
            raise
        return UNTOUCHED
    return report._replace(findings=[*report.findings, *(f for other in broken for f in claims_broken_in(view, other))])


def _touches_memory(memory: Memory, changes: list[Change]) -> bool:
    """Return whether a change reaches a note, an instruction file or the config."""
    configuring = memory.config.files
    paths = {path for change in changes for path in (change.path, change.old_path)}
    if any(path in configuring or path in memory.places or path in memory.layout.places for path in paths):
        return True
    if any(change.new and memory.layout.is_in_store(change.path) for change in changes):
        return True
    if not paths.isdisjoint(memory.host.imported_data):
        return True
    if not any(change.frees_path for change in changes):
        return False
    return not paths.isdisjoint(memory.before(changes).places)


def _keeping_stores(memory: Memory, changes: list[Change]) -> Memory:
    """Return the memory with each store that the change makes unfindable, so that this is no way past the rules."""
    freed = (change.old_path for change in changes if change.frees_path)
    marks = (path for path in freed if path.rpartition("/")[2] in STORE_MARKS or OBSIDIAN in path)
    if not (any(marks) or any(change.old and change.path in LAUNCH_FILES for change in changes)):
        return memory
    before, found = memory.before(changes), {store.root for store in memory.stores}
    surviving = {place.store for path, place in before.places.items() if path in memory.snapshot.files}
    kept = [(store.root, store.profile) for store in before.stores if store.root not in found and store in surviving]
    if not kept:
        return memory
    config = memory.config._replace(stores=(*memory.config.stores, *kept))
    return Memory(memory.layer, memory.snapshot, config)
