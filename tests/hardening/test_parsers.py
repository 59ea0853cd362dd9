"""Each parser that memlint has of its own, on text made of the pieces that it treats specially."""

import json
from contextlib import suppress
from datetime import date
from io import BytesIO

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from memlint.errors import Refused
from memlint.hosts import HOST
from memlint.memory.merge.files import merge_file
from memlint.notes import links
from memlint.notes.document import Document
from memlint.notes.edits import apply_edits
from memlint.notes.fields import parse_day
from memlint.notes.header_edits import with_fields
from memlint.notes.link_edits import retarget
from memlint.notes.phrase_dates import absolute
from memlint.notes.phrases import find_phrases
from memlint.notes.secrets import find_secrets, mask
from memlint.notes.suppressions import suppressions
from memlint.storage.config_file import ConfigError
from memlint.storage.config_keys import parse_keys
from memlint.storage.layout import Role
from memlint.write.captions import transcript_text


def made_of(*pieces, most=12):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


def document(text):
    return Document("memory/a.md", text.encode())


VALUES = (
    *("", " x", " 1", " é😀", " [a, b]", " {}", " {a: b}", " {status: x}", " {status}", " 'q'", " x # why", " # why"),
    *(" |\n    x", " >-\n    x\n", "\n  - a", "\n- a", "\n    k: v", " [a,\n    b]", " &a x", " !!str x"),
    *(' "a\u2028b"', ' "a\x85b"', ' "\\0"', " x\n    y", "\n  - ", " &a"),
)
KEYS = ("name:", "status:", "Status:", '"status":', "tags:", "metadata:", "metadata:\n  status:", "  tags:")
HEADERS = st.lists(st.tuples(st.sampled_from(KEYS), st.sampled_from(VALUES)), max_size=3).map(
    lambda entries: "---\n" + "".join(f"{key}{value}\n" for key, value in entries) + "---\n"
)
MARKDOWN = made_of(
    *("[a](b.md)", "[a](<b c.md#d>)", "![a](b.png)", "[[b]]", "[[b|c]]", "[[b#c]]", "[a][r]", "\n\n[r]: b.md\n", "[r]"),
    *("[", "]", "[[", "]]", "(", ")", "|", "!", "`", "<", ">", "#", " ", "\n", "\n- ", "\t", "é", "😀", "@b.md"),
)
JSON = st.recursive(
    st.sampled_from([None, True, 1, "", "user", "text", "tool_use", "tool_result", "\ud800", "0001-01-01T00:00+23:00"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["type", "text", "content", "input", "name", "is_error"]), inner)
    ),
    max_leaves=8,
)


@given(HEADERS, st.sampled_from(["status", "name", "verified"]), st.sampled_from(["new", "a: b", None]))
@example("---\nmetadata: {status}\ntags: a\n---\n", "status", "new")
def test_an_edit_changes_one_field_or_is_refused(header, key, value):
    before = document(header + "Body\n")
    with suppress(Refused):
        after = Document(before.path, with_fields(before, {key: value}))
        assert (after.header.problems, after.body.strip()) == ([], before.body.strip())
        assert after.header.fields.get(key) == value
        kept = before.header.fields.keys() - {key, "metadata"}
        assert all(after.header.fields[other] == before.header.fields[other] for other in kept)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("  tags: a\n", "  tags: a\n  metadata:\n    status: new\n"),
        ('name: "a\u2028b"\nstatus: old\ntags: a\n', 'name: "a\u2028b"\nstatus: new\ntags: a\n'),
    ],
)
def test_unusual_frontmatter_is_edited_in_the_right_place(before, after):
    assert with_fields(document(f"---\n{before}---\n"), {"status": "new"}).decode() == f"---\n{after}---\n"


@given(made_of("0001", "9999", "2026", "1", "31", "9" * 30, "-", "/", ".", ":", " ", "T", "May", "h", "年", "²", "nan"))
@example("9" * 30 + "h")
def test_a_day_is_read_or_not(text):
    day = parse_day(text)
    assert day is None or parse_day(day.isoformat()) == day


@given(
    made_of("We met ", "yesterday", "next month", "last year", "999 months ago", "last week", "İ", " ", ". ", "\n"),
    st.sampled_from([date.min, date(2026, 3, 4), date.max]),
)
@example("We met last year", date.min)
@example("We met next month", date.max)
def test_a_phrase_is_located_and_resolved_on_any_day(text, written):
    note = document(text)
    for phrase in find_phrases(note):
        assert note.text[phrase.start : phrase.end] == phrase.text
        words = absolute(note.prose, phrase.start, written)
        assert words is None or not (" -" in words or "10000" in words or words.endswith(" 0"))


@given(MARKDOWN)
def test_a_link_can_be_pointed_elsewhere(text):
    note = document(text)
    assert len(note.prose) == len(note.text)
    for link in links.links(note):
        assert 0 <= link.start < link.end <= len(note.text)
        if link.target and (edit := retarget(note, link, "new.md")):
            after = Document(note.path, apply_edits(note.data, [edit]))
            assert "new.md" in [moved.target for moved in links.links(after)]


@pytest.mark.parametrize(
    "text",
    [
        "[![a](b.md)](b.md)",
        "[one] and [x][Two] and [three][]\n\n[one]: b.md\n[two]: b.md\n[three]: b.md\n",
        "```\n[r]: b.md\n```\n[a][r]\n\n[r]: b.md\n",
    ],
)
def test_each_link_to_one_file_is_pointed_elsewhere(text):
    note = document(text)
    edits = [retarget(note, link, "new.md") for link in links.links(note)]
    assert {link.target for link in links.links(Document(note.path, apply_edits(note.data, edits)))} == {"new.md"}


@given(st.sampled_from(["[a](b.md)", "[a](<b.md>)"]), made_of("a", " ", "\0", "\n", "#", "%20", "(", ">", "\\", "é"))
def test_a_link_can_lead_to_any_name(text, name):
    note, target = document(text), f"x{name}.md"
    edit = retarget(note, next(links.links(note)), target)
    assert next(links.links(Document(note.path, apply_edits(note.data, [edit])))).target == target


@pytest.mark.parametrize("ending", ["-->", " -->", " because -->"])
def test_a_suppression_ends_where_its_comment_does(ending):
    found = suppressions(document(f"<!-- memlint: ignore stale, broken-link{ending}\n"))
    assert [suppression.rule for suppression in found] == ["stale", "broken-link"]


@given(made_of("password", "=", ": ", "ghp_", "Zq8" * 12, "x7Kp2mQ9", "://a:", "@h", "Bearer ", " ", "\n", "İ", "."))
def test_masking_keeps_offsets_and_hides_each_secret(text):
    masked = mask(text)
    assert len(masked) == len(text)
    assert all(set(masked[start:end]) == {"*"} for start, end, _ in find_secrets(text))


@given(st.lists(st.tuples(HEADERS | st.just(""), MARKDOWN).map("".join), min_size=3, max_size=3), st.booleans())
def test_any_three_versions_merge(versions, is_index):
    merged = merge_file("memory/a.md", Role.INDEX if is_index else Role.NOTE, *(text.encode() for text in versions))
    assert all(b"\0" not in side for side in merged)


@given(
    made_of("00:01.5 --> 00:02\n", "1:02:03,4 -->\n", "1\n", "\n", "<v Ann>", "Bo: ", "<b>", "&#0;", "&#xd800;", "hi")
)
def test_captions_become_paragraphs_with_times(captions):
    text = transcript_text(captions)
    assert text is None or all(part.startswith("[0") for part in document(text).text.split("\n\n"))


@given(JSON, JSON)
def test_any_transcript_row_is_storable_or_skipped(content, time):
    row = {"type": "user", "uuid": "u", "timestamp": time, "message": {"content": content}}
    (line,) = HOST.transcripts.read(BytesIO(json.dumps(row).encode()), "session", "")
    assert all(isinstance(part.encode(), bytes) for turn in line.turns for part in turn)


@given(
    st.sampled_from(["", "[rules]\n", "[rules.stale]\n", "[rules.size-cap]\n", "[schemas]\n", "[[overrides]]\n"]),
    st.sampled_from(["stores", "exclude", "types", "audience", "stale", "severity", "paths", "rules", '"["', '""']),
    st.sampled_from(["1", "nan", "0001-01-01", "[]", "{}", "[[1]]", "[{}]", '""', '"off"', '["[z-a]"]', '["!"]']),
)
@example("", "stores", "9" * 5000)
def test_a_config_is_read_or_refused(table, key, value):
    with suppress(ConfigError):
        assert parse_keys(f"{table}{key} = {value}\n", "memlint.toml")
