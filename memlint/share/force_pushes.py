"""Commits that a force push took off the remote, perhaps to purge a secret. This clone must not bring them back."""

from memlint.errors import Refused
from memlint.files import read_json, write_json
from memlint.git.log import commits_between, written_in
from memlint.git.remote import Remote
from memlint.git.trees import Entry, Tree, difference
from memlint.memory.merge.lines import DISTINCTIVE_WORDS
from memlint.notes.text import plural, quoted, short_id
from memlint.share.clone import Clone
from memlint.storage.layout import is_markdown

_SEEN = "upstream.json"


def withdrawn_commits(clone: Clone, remote: Remote, tip: str | None) -> list[str]:
    """Return the commits behind `tip` that upstream once had and has no more, newest first."""
    branch = remote.trunk
    upstream = branch and remote.fetch(branch)
    if not (tip and branch and upstream and (ahead := commits_between(clone.repository, [upstream], tip))):
        return []
    known = [tip for name in (branch, *remote.vanished_trunks) for tip in _tips_seen(clone, remote, name)]
    own = set(commits_between(clone.repository, [upstream, *known], tip))
    withdrawn = [commit for commit in ahead if commit not in own]
    if withdrawn:
        _remember(clone, f"{remote.url} {branch} withdrew {withdrawn[0]}", withdrawn[0])
    return withdrawn


def remember_upstream(clone: Clone, remote: Remote) -> None:
    """Note where upstream stands, since git's own log of that expires, and goes when the remote is removed."""
    if tip := remote.last_seen(remote.branch):
        _remember(clone, f"{remote.url} {remote.branch} was last at", tip)


def _remember(clone: Clone, key: str, commit: str) -> None:
    write_json(clone.state / _SEEN, read_json(clone.state / _SEEN) | {key: commit})


def _tips_seen(clone: Clone, remote: Remote, branch: str) -> list[str]:
    saved = [tip for key, tip in read_json(clone.state / _SEEN).items() if key.startswith(f"{remote.url} {branch} ")]
    return [*saved, *remote.former_tips(branch)]


def purged_paths(clone: Clone, withdrawn: str, upstream: str) -> set[str]:
    """Return the files of a withdrawn commit whose text is nowhere in upstream's rewritten history."""
    repository = clone.repository
    kept = {blob for _, _, blob in written_in(repository, commits_between(repository, [], upstream))}
    return {path for path, entry in clone.objects.tree(withdrawn).items() if entry.id not in kept}


def refuse_purged_lines(clone: Clone, purged: Tree, theirs: Tree, wanted: Tree) -> None:
    """Raise Refused if `wanted` adds to upstream's tree a line of the purged files, which someone had moved here."""

    def lines(*entries: Entry | None) -> set[bytes]:
        found = (line.strip() for entry in entries for line in (clone.objects.read(entry) or b"").splitlines())
        return {line for line in found if len(line.split()) >= DISTINCTIVE_WORDS}

    if gone := lines(*purged.values()):
        gone -= lines(*(entry for path, entry in theirs.items() if is_markdown(path)))
    for path, entry in difference(theirs, wanted).items() if gone else ():
        if moved := gone & lines(entry):
            line = quoted(min(moved).decode(errors="replace"))
            raise Refused(f"{path} has text that upstream purged: {line}. Take it out, and run this again.")


def refuse_withdrawn(clone: Clone, remote: Remote, can_rebuild: bool) -> None:
    """Raise Refused if the branch holds commits that upstream has withdrawn."""
    if withdrawn := withdrawn_commits(clone, remote, clone.head):
        upstream, last = f"{remote.name}/{remote.trunk}", short_id(withdrawn[0])
        follow = "memlint sync --rebuild" if can_rebuild else f"git rebase --autostash --onto {upstream} {last}"
        raise Refused(
            f"a force push took {plural(len(withdrawn), 'commit')} off {upstream}, up to {last}, and this clone would "
            f"bring {'it' if len(withdrawn) == 1 else 'them'} back. Nothing was pushed.\n"
            f"To follow upstream and keep your own changes, run `{follow}`.\n"
            "If the force push was a mistake, `git pull --no-rebase` and `git push` restore what it removed."
        )
