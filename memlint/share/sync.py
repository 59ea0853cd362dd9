"""`sync`: the same memory here and upstream."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from filelock import FileLock, Timeout

from memlint.errors import OUTSIDE_THE_SANDBOX, MemlintError, Refused
from memlint.git.locks import clear_leftovers
from memlint.git.log import common_ancestor
from memlint.git.remote import Remote, Unreachable, find_remote
from memlint.git.repository import GitError
from memlint.git.timed import OutOfTime, TimedGit
from memlint.hosts import running_session
from memlint.lint.compare import new_findings
from memlint.lint.engine import Linter
from memlint.lint.findings import Report
from memlint.lint.fixes import apply_fixes
from memlint.memory.memory import Memory
from memlint.memory.recording import record_state
from memlint.memory.supplements import stray_supplements
from memlint.memory.view import View
from memlint.notes.text import quoted
from memlint.share import direct
from memlint.share.clone import Clone
from memlint.share.force_pushes import remember_upstream
from memlint.share.landing import recover, tidy
from memlint.share.outcome import DECLINED, LOCAL, WAITING, WAITS, SyncResult
from memlint.share.proposal import every_proposal, has_open_proposal
from memlint.share.propose import propose, receive_only
from memlint.share.pull_hooks import guard_pulls
from memlint.share.pulling import put_back
from memlint.share.run import Run
from memlint.share.topics import Request
from memlint.storage.layer import Layer
from memlint.storage.layout import SCOPES, holds_code
from memlint.storage.local_history import Author
from memlint.storage.stand_in import is_writable
from memlint.write.apply import apply, apply_what_passes
from memlint.write.gate import Gate

_WAIT_SECONDS = 60


def sync_repository(
    view: View,
    timed_git: TimedGit,
    *,
    request: Request | None = None,
    only_receive: bool = False,
    rebuild: bool = False,
    offline: bool = False,
    message: str | None = None,
    session: str | None = None,
) -> SyncResult:
    """Sync the whole repository, and report on what the view's scope may see. `session` defaults to the host's.

    With a `request`, changes are proposed even where they could be pushed.
    """
    layer = view.layer
    session = session or running_session()[1]
    if not is_writable(layer.state_folder):
        raise MemlintError(f"sync can't commit, since {layer.identity} is read-only. {OUTSIDE_THE_SANDBOX}")
    try:
        with _alone(layer, timed_git):
            clone = Clone(view, timed_git, session, message)
            branch = clone.branch  # which refuses a detached HEAD, or a merge that is under way
            remote = None if offline else find_remote(timed_git, branch)
            run = Run(clone, remote)
            disk = cache(clone.read_disk)  # as the sync leaves it
            with _resuming(run):
                if only_receive:
                    _receive(run, remote)
                else:
                    _sync(run, remote, request, rebuild)
                    run.record(held=[*run.outcome.held, *clone.left_out(disk())])
                _guard_pulls(run, disk)
    except MemlintError as error:
        if _names_another_scope(layer, str(error)):
            raise type(error)(f"sync stopped over another scope's note. Run it in {layer.root} to see why.") from None
        raise
    notices = [notice for notice in run.outcome.notices if not _names_another_scope(layer, notice)]
    return run.outcome._replace(notices=notices).seen_through(layer.sees)


def _sync(run: Run, remote: Remote | None, request: Request | None, rebuild: bool) -> None:
    clone = run.clone
    by_proposal = request is not None or holds_code(clone.objects.tree(clone.head))
    run.waiting = run.waiting._replace(insisted=request.paths if request else frozenset())
    if not by_proposal and clone.head and not _has_memory(clone):
        raise MemlintError(
            "git sees no memory here to sync. `memlint init` starts or adopts one; check .gitignore if there is one."
        )
    if by_proposal and rebuild:
        raise Refused("there is nothing to rebuild: a proposal is made from the files, and carries no local commit.")
    _prepare(run)
    commits_beside_code = by_proposal and not request and clone.config.audience == "personal"
    if commits_beside_code:
        _commit_beside_code(run, has_remote=remote is not None)
    elif not (by_proposal or rebuild or remote):
        direct.commit_for_exchange(run, None)
    if remote is None:
        if (by_proposal and not commits_beside_code) or rebuild:
            job = "--rebuild" if rebuild else "a proposal, which is how memory beside code syncs,"
            raise MemlintError(f"{job} needs a remote. Add one with `git remote add origin URL`.")
        run.record(status=LOCAL)
        return
    try:
        if rebuild:
            direct.rebuild(run, remote)
        elif not by_proposal:
            direct.commit_for_exchange(run, remote)
        if by_proposal:
            propose(run, remote, request)
        else:
            direct.exchange(run, remote)
            _track(clone, remote)
        remember_upstream(clone, remote)
    except (Unreachable, OutOfTime) as error:
        _tell_of_silence(run, remote, error)
        _note_waiting(run, remote, by_proposal or bool(every_proposal(clone)))
    run.record(upstream=remote.label)


def _receive(run: Run, remote: Remote | None) -> None:
    if remote is None:
        run.record(status=LOCAL)
        return
    try:
        receive_only(run, remote)
        remember_upstream(run.clone, remote)
    except (Unreachable, OutOfTime) as error:
        _tell_of_silence(run, remote, error)


def _tell_of_silence(run: Run, remote: Remote, error: GitError) -> None:
    run.add_notice(
        f"{remote.url} didn't answer: {error}" if isinstance(error, Unreachable) else str(error).capitalize()
    )
    run.record(status=WAITING)


def _guard_pulls(run: Run, disk: Callable[[], Memory]) -> None:
    clone = run.clone
    is_held = any(held.rule in (WAITS, DECLINED) for held in run.outcome.held)
    is_under_review = is_held or has_open_proposal(clone)
    is_waiting = is_under_review and bool(clone.uncommitted_in(disk()))
    if not guard_pulls(clone.repository, is_waiting) and is_waiting and run.outcome.pushed:
        run.add_notice("Your git hooks leave no room for memlint's, so if `git pull` aborts over a note, sync first.")


def _prepare(run: Run) -> None:
    """Keep what is on disk in local history, and write the date for each new "yesterday", which would be held back."""
    memory = Memory(run.clone.layer)
    with memory.layer.local_history.locked():
        record_state(memory, Author())
    if stray := stray_supplements(memory):
        apply(run.clone.view, "sync", lambda draft: draft.remove(stray), Gate.NONE)

    def examine(memory: Memory) -> Report:
        return Report(0, new_findings(Linter(memory), memory.pending, ["relative-date"]))

    if memory.only_memory(memory.pending) and examine(memory).findings:
        done = apply_what_passes(
            run.clone.view, "sync", lambda draft, skipped: apply_fixes(draft, examine, skipped=skipped)
        )
        for finding in done.value:
            written = finding.fix.edits[0].text if finding.fix else ""
            run.add_notice(f"Wrote {quoted(written)} for a relative date in {finding.path}:{finding.location.line}.")


def _commit_beside_code(run: Run, has_remote: bool) -> None:
    """Commit one person's notes on their branch. If a hook guards that branch, a proposal will do."""
    try:
        direct.commit_changes(run)
    except Refused as refusal:
        if not has_remote:
            raise
        run.add_notice(f"Nothing was committed here, since {refusal}")


def _has_memory(clone: Clone) -> bool:
    return bool(clone.paths().layout.stores or clone.paths(clone.uncommitted()).layout.stores)


def _note_waiting(run: Run, remote: Remote, by_proposal: bool) -> None:
    clone = run.clone
    upstream = remote.last_seen(remote.branch) or remote.last_seen("HEAD")
    base = common_ancestor(clone.repository, clone.head, upstream)
    ours = run.shareable(base) if by_proposal else clone.objects.tree(clone.head)
    run.record(waiting=clone.changes(clone.objects.tree(base), ours))


def _track(clone: Clone, remote: Remote) -> None:
    """Set the branch's upstream, so that a plain `git pull` works too."""
    if not remote.is_tracked and remote.last_seen(remote.branch):
        clone.repository.set_config(f"branch.{clone.branch}.merge", f"refs/heads/{remote.branch}")
        clone.repository.set_config(f"branch.{clone.branch}.remote", remote.name)


@contextmanager
def _alone(layer: Layer, timed_git: TimedGit) -> Iterator[None]:
    """Hold the lock of syncs. It is not the writers' lock, so that notes can be added while the network is slow."""
    layer.state_folder.mkdir(parents=True, exist_ok=True)
    patience = _WAIT_SECONDS if timed_git.seconds_left is None else timed_git.seconds_left
    try:
        held = FileLock(layer.state_folder / "sync.lock").acquire(patience)
    except Timeout:
        raise MemlintError("another sync is running here. Try again when it ends.") from None
    with held:
        yield


@contextmanager
def _resuming(run: Run) -> Iterator[None]:
    """Mark a sync as running, after finishing what a killed one left."""
    clone = run.clone
    running = clone.state / "running"
    if running.exists():
        refs = clone.repository.common_dir / "refs" / "remotes"
        tracking = [lock.relative_to(clone.repository.common_dir).as_posix()[:-5] for lock in refs.rglob("*.lock")]
        clear_leftovers(clone.repository, [f"refs/heads/{clone.branch}", *tracking], running.stat().st_mtime)
    clone.state.mkdir(parents=True, exist_ok=True)
    running.touch()
    try:
        run.note_conflicts([*put_back(clone), *recover(clone)])
        yield
    except MemlintError:
        running.unlink()
        tidy(clone)
        raise
    running.unlink()
    tidy(clone)


def _names_another_scope(layer: Layer, text: str) -> bool:
    return not all(map(layer.sees, re.findall(rf"{SCOPES}/[^/\n]+/", text)))
