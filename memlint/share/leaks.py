"""The last look before a push: at every outgoing commit, since a push publishes history and not only its end."""

from collections.abc import Sequence
from functools import cache

from memlint.git.log import messages, written_in
from memlint.lint.engine import Linter
from memlint.memory.memory import Memory
from memlint.memory.privacy import is_private_instructions, is_private_version, unshareable
from memlint.notes.secrets import find_secrets, searchable
from memlint.share.clone import Clone
from memlint.share.outcome import Leak
from memlint.storage.config import load_config
from memlint.storage.layout import is_markdown


def find_leaks(clone: Clone, outgoing: Sequence[str], upstream: str | None) -> list[Leak]:
    """Return the first commit of each leak. `outgoing` is newest first, and its first commit's config is the judge."""
    repository, layer = clone.repository, clone.layer
    tip = clone.objects.snapshot(outgoing[0])
    config = load_config(tip, layer)

    known = {entry.id for entry in clone.objects.tree(upstream).values()}
    written = [change for change in written_in(repository, outgoing[::-1]) if change[2] and change[2] not in known]
    places = clone.paths(path for _, path, _ in written).layout.places

    @cache
    def is_published(secret: str) -> bool:
        return bool(upstream and clone.objects.holds_text(upstream, max(secret.split("\n"), key=len)))

    def has_secret(text: str) -> bool:
        return any(not is_published(text[start:end]) for start, end, _ in find_secrets(text))

    @cache
    def memory_at(commit: str) -> Memory:
        return Memory(layer, tip if commit == outgoing[0] else clone.objects.snapshot(commit), config)

    @cache
    def allowed_in(commit: str) -> set[str]:
        """The files in which the config or a comment silences every finding of a secret."""
        memory = memory_at(commit)
        return {*memory.notes, *memory.other_files} - {rated.fault.path for rated in Linter(memory).faults(["secret"])}

    @cache
    def unshareable_in(commit: str) -> set[str]:
        memory = memory_at(commit)
        memory.changes = memory.changes_since(upstream)
        return set(unshareable(memory))

    def is_private(commit: str, path: str, data: bytes) -> bool:
        if is_private_instructions(path) or (path in places and is_private_version(path, data)):
            return True
        if path in tip.files:
            return path in unshareable_in(outgoing[0])
        return is_markdown(path) and path not in places and path in unshareable_in(commit)  # an import, since deleted

    leaks: dict[tuple[str, str], Leak] = {}
    for (commit, path, _), data in zip(written, clone.objects.read_many([blob for *_, blob in written]), strict=True):
        text = f"{path}\n{searchable(data)}"
        if (path, "secret") not in leaks and has_secret(text) and path not in allowed_in(commit):
            leaks[path, "secret"] = Leak(commit, path, "secret")
        if config.audience != "personal" and is_private(commit, path, data or b""):
            leaks.setdefault((path, "private-note"), Leak(commit, path, "private-note"))
    in_messages = (commit for commit, text in messages(repository, outgoing).items() if has_secret(text))
    return [*leaks.values(), *(Leak(commit, None, "secret") for commit in in_messages)]
