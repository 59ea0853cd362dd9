"""Sharing memory through a remote."""

from memlint.api.calls import AnyProject, disclose, opened
from memlint.errors import MemlintError
from memlint.git.timed import TimedGit
from memlint.memory.view import View
from memlint.share.layers import propose_to_shared, update_shared
from memlint.share.outcome import SyncResult
from memlint.share.sync import sync_repository
from memlint.share.topics import request_for


def sync(
    *notes: str,
    propose: bool = False,
    topic: str | None = None,
    personal: bool = False,
    shared: bool = False,
    rebuild: bool = False,
    offline: bool = False,
    message: str | None = None,
    session: str | None = None,
    unattended: bool = True,
    seconds: float | None = None,
    project: AnyProject = None,
) -> SyncResult:
    """Commit memory, merge what others wrote, and push; or `propose` it on a branch.

    `notes` get a proposal of their own, and so does all that is not yet proposed if a `topic` names one.
    Shared layers are only updated, unless `shared` has their changes proposed instead of the project's.
    `personal` syncs the personal store instead, and `offline` only commits. `unattended` keeps git from prompting, and
    `seconds` limits waiting for the network and for hooks. `session` is named in the commit.
    """
    with opened(project) as view:
        if shared:
            return disclose(view, propose_to_shared(view, notes, topic, message, unattended, seconds))
        notices = [] if personal or offline else list(update_shared(view, unattended, seconds))
        if view.project.shared and not (personal or view.main.places or _has_changes(view)):
            return disclose(view, SyncResult.nothing(None)._replace(notices=notices))
        if personal:
            view = view.with_main(view.project.personal)
            if view.layer.repository is None:
                clone = f"git clone URL {view.layer.root}"
                raise MemlintError(f"you have no personal store yet. To use one from another machine, run `{clone}`.")
        if not (personal or view.main_checkout is view) and _has_changes(view.main_checkout):
            place = view.project.main_checkout
            if _has_changes(view):
                notices.append(f"{place} has changes to memory too. Run `memlint sync` there.")
            else:
                view = view.main_checkout
                notices.append(f"That was {place}, whose memory all worktrees share.")
        git = TimedGit(view.layer.require_git("sync"), unattended, seconds)
        request = request_for(view.main, notes, topic) if propose or notes or topic is not None else None
        result = sync_repository(
            view, git, request=request, rebuild=rebuild, offline=offline, message=message, session=session
        )
        return disclose(view, result._replace(notices=[*result.notices, *notices]))


def _has_changes(view: View) -> bool:
    return bool(view.main.only_memory(view.main.pending))
