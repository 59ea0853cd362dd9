"""Commits that a force push took off the remote, perhaps to purge a secret. This clone must not bring them back."""

from memlint.errors import Refused
from memlint.files import read_json, write_json
from memlint.git.log import commits_between, common_ancestor, written_in
from memlint.git.remote import Remote
from memlint.notes.text import plural
from memlint.share.clone import Clone


def withdrawn_commits(clone: Clone, remote: Remote, tip: str | None) -> list[str]:
    """Return the commits behind `tip` that upstream once had and has no more, newest first."""
    branch = remote.trunk
    upstream = branch and remote.fetch(branch)
    if not (tip and branch and upstream and (ahead := commits_between(clone.repository, [upstream], tip))):
        return []
    file = clone.state / "withdrawn.json"  # git's own log of the branch expires
    known: list[str] = read_json(file).get(branch, [])
    own = set(commits_between(clone.repository, [upstream, *known, *remote.former_tips(branch)], tip))
    withdrawn = [commit for commit in ahead if commit not in own]
    if withdrawn and withdrawn[0] not in known:
        write_json(file, read_json(file) | {branch: [*known, withdrawn[0]]})
    return withdrawn


def purged_paths(clone: Clone, withdrawn: str, upstream: str) -> set[str]:
    """Return the files of a withdrawn commit whose text is nowhere in upstream's rewritten history."""
    repository = clone.repository
    kept = {entry.id for entry in clone.objects.tree(common_ancestor(repository, withdrawn, upstream)).values()}
    kept.update(blob for _, _, blob in written_in(repository, commits_between(repository, [withdrawn], upstream)))
    return {path for path, entry in clone.objects.tree(withdrawn).items() if entry.id not in kept}


def refuse_withdrawn(clone: Clone, remote: Remote, can_rebuild: bool) -> None:
    """Raise Refused if the branch holds commits that upstream has withdrawn."""
    if withdrawn := withdrawn_commits(clone, remote, clone.head):
        upstream, last = f"{remote.name}/{remote.trunk}", withdrawn[0][:10]
        follow = "memlint sync --rebuild" if can_rebuild else f"git rebase --autostash --onto {upstream} {last}"
        raise Refused(
            f"a force push took {plural(len(withdrawn), 'commit')} off {upstream}, up to {last}, and this clone would "
            f"bring {'it' if len(withdrawn) == 1 else 'them'} back. Nothing was pushed.\n"
            f"To follow upstream and keep your own changes, run `{follow}`.\n"
            "If the force push was a mistake, `git pull --no-rebase` and `git push` restore what it removed."
        )
