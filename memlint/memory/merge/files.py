"""Merging one file, and where the other version goes when it can't be merged."""

from collections.abc import Callable

from memlint.memory.merge.header import has_keys, merge_header
from memlint.memory.merge.index import merge_index, read_listing
from memlint.memory.merge.lines import MergeResult, join_lines, merge_lines, merge_value, split_lines
from memlint.notes.document import Document
from memlint.notes.edits import BOM, line_ending
from memlint.notes.limits import Unreadable
from memlint.notes.links import Link
from memlint.storage.layout import Role, is_markdown


def merge_file(
    path: str,
    role: str | None,
    base: bytes | None,
    ours: bytes,
    theirs: bytes,
    is_gone: Callable[[Link], bool] = lambda link: False,
) -> MergeResult[bytes]:
    """Merge three versions of a file.

    `base` is None if both sides added it. What isn't text is a conflict as a whole.
    """
    plain = merge_value(base or b"", ours, theirs)
    if plain.ours == plain.theirs:
        return plain
    try:
        documents = [Document(path, data) for data in (base or b"", ours, theirs)]
        merged = _merge_text(role, *documents, is_gone=is_gone)
    except Unreadable:
        return plain
    own, other = documents[1:]
    grows_by_lines = role in (Role.INDEX, Role.LOG, Role.GUIDE) or path.endswith(".gitignore")
    if not base and not grows_by_lines and not _one_extends_the_other(own.body, other.body):
        return plain  # two notes that share only their name
    has_bom = merge_value(*(document.data.startswith(BOM.encode()) for document in documents)).ours
    newline = merge_value(*(line_ending(document.data) for document in documents)).ours
    return MergeResult(*(((BOM if has_bom else "") + text.replace("\n", newline)).encode() for text in merged))


def _merge_text(role: str | None, *documents: Document, is_gone: Callable[[Link], bool]) -> MergeResult[str]:
    if not is_markdown(documents[0].path):
        return _by_lines(*(document.text for document in documents), unite=documents[0].path.endswith(".gitignore"))
    heads = [document.text[: document.header.body] for document in documents]
    header = merge_value(*heads)
    if header.ours != header.theirs:
        header = merge_header(*documents) if all(map(has_keys, documents)) else _by_lines(*heads, unite=False)
    if role == Role.INDEX:
        base, ours, theirs = map(read_listing, documents)
        body = merge_index(base, ours, theirs, is_gone)
    else:
        body = _by_lines(*(document.body for document in documents))
    return MergeResult(_joined(header.ours, body.ours), _joined(header.theirs, body.theirs))


def _joined(header: str, body: str) -> str:
    return join_lines(split_lines(header)) + body


def _by_lines(*texts: str, unite: bool = True) -> MergeResult[str]:
    base, ours, theirs = map(split_lines, texts)
    return MergeResult(*map(join_lines, merge_lines(base, ours, theirs, unite=unite)))


def _one_extends_the_other(first: str, second: str) -> bool:
    shorter, longer = sorted((set(first.split("\n")) | {""}, set(second.split("\n")) | {""}), key=len)
    return shorter <= longer
