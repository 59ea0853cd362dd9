"""Reading one note."""

from contextlib import suppress

import frontmatter

from memlint.api.calls import AnyProject, disclose, opened
from memlint.errors import NotFound
from memlint.memory.note_text import NoteText, read_note_text
from memlint.notes.document import Document
from memlint.notes.header import HANDLER


class NotePost(frontmatter.Post):
    """A python-frontmatter `Post`, with `metadata:` lifted to the top. `file` has its path, whole text and age."""

    def __init__(self, file: NoteText) -> None:
        document = Document(file.path, file.text.encode())
        super().__init__(document.body.strip("\n"), HANDLER)
        self.metadata.update(document.header.fields)
        self.file = file


def read(note: str, *, project: AnyProject = None) -> NotePost:
    """Return a note, an index or a source, by its path or name. Raises NotFound."""
    with opened(project) as view:
        with suppress(NotFound):
            return NotePost(disclose(view, read_note_text(view, note)))
        return NotePost(disclose(view, read_note_text(view.main_checkout, note)))
