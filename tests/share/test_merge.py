import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlint.memory.merge.files import merge_file
from memlint.notes.document import Document
from memlint.storage.conflicts import conflict_path
from memlint.storage.layout import Role
from support import note


def merge(base, ours, theirs, role=Role.NOTE):
    merged = merge_file("memory/a.md", role, base and base.encode(), ours.encode(), theirs.encode())
    return merged.ours.decode(), None if merged.ours == merged.theirs else merged.theirs.decode()


def index(*names):
    return "# Memory\n\n" + "".join(f"- [{name}]({name.lower()}.md)\n" for name in names)


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [("ab", "a", "abc", "ac"), ("a", "ab", "ac", "acb"), ("a", "ab", "ab", "ab"), ("abc", "cab", "ab", "ab"),
     ("ab", "ac", "ad", "adc"), ("ab", "Ab", "aBc", "ABc"), ("abc", "xabc", "abcx", "xabc")],
)  # fmt: skip
def test_an_index_merges_by_entries(base, ours, theirs, merged):
    assert merge(index(*base), index(*ours), index(*theirs), Role.INDEX) == (index(*merged), None)


def test_an_entry_that_was_removed_and_reworded_stays_removed_and_is_kept_in_the_copy():
    assert merge(index(*"ab"), index(*"aB"), index("a"), Role.INDEX) == (index("a"), index(*"aB"))


@given(st.data())
def test_no_entry_is_lost_repeated_or_brought_back(data):
    base = list("abcdef")
    ours, theirs = (data.draw(st.lists(st.sampled_from(base + list(new)), unique=True)) for new in ("gh", "hi"))
    text, copy = merge(index(*base), index(*ours), index(*theirs), Role.INDEX)
    expected = {*ours, *theirs} - {name for name in base if name not in ours or name not in theirs}
    assert (sorted(line[3] for line in text.splitlines()[2:]), copy) == (sorted(expected), None)


@given(st.data())
def test_a_body_keeps_every_new_line_and_no_line_that_both_versions_lack(data):
    base = [f"old{number}" for number in range(6)]

    def side(name):
        lines = [line for line in base if data.draw(st.integers(0, 3))]
        for number in range(data.draw(st.integers(0, 3))):
            lines.insert(data.draw(st.integers(0, len(lines))), f"{name}{number}")
        return lines

    ours, theirs = side("ours"), side("theirs")
    text, copy = merge(*("".join(f"{line}\n" for line in lines) for lines in (base, ours, theirs)))
    kept = {line for line in base if line in ours and line in theirs} | {*ours, *theirs} - {*base}
    assert kept <= {*text.split(), *(copy or "").split()} <= {*ours, *theirs}
    assert copy or sorted(text.split()) == sorted(kept)


def test_frontmatter_merges_by_keys():
    base = note("a", verified="2026-01-01", tags="[x, y]")
    ours = note("a", verified="2026-03-01", tags="[x, y, z]", status="open")
    theirs = note("a", description="Better", verified="2026-02-01", tags="[y, w]")
    assert merge(base, ours, theirs) == (
        note("a", description="Better", verified="2026-03-01", tags='["y", z, w]', status="open"),
        None,
    )


def test_an_edit_follows_a_key_that_the_host_moved():
    moved = '---\nname: a\ndescription: "About a"\nmetadata:\n  type: reference\n  status: open\n---\n\nFacts on a.\n'
    text, copy = merge(note("a", status="open"), note("a", description="New", status="resolved"), moved)
    raw = Document("", text.encode()).header.raw
    assert (raw, copy) == (
        {"name": "a", "description": "New", "metadata": {"type": "reference", "status": "resolved"}},
        None,
    )


def test_a_true_conflict_differs_only_where_it_must():
    base, ours, theirs = "Port is 80.\nHost is a.\n", "Port is 81.\nHost is a.\nMine.\n", "Port is 82.\nHost is b.\n"
    assert merge(base, ours, theirs) == ("Port is 81.\nHost is b.\nMine.\n", "Port is 82.\nHost is b.\nMine.\n")


def test_two_notes_with_one_name_conflict_but_two_logs_join():
    assert merge(None, note("a", "One."), note("a", "Two.")) == (note("a", "One."), note("a", "Two."))
    assert merge(None, "# Day\n\nOne.\n", "# Day\n\nTwo.\n", Role.LOG) == ("# Day\n\nTwo.\n\nOne.\n", None)


def test_code_blocks_added_at_one_place_stay_whole():
    assert merge("A\n", "A\n```\nx\n```\n", "A\n```\ny\n```\n") == ("A\n```\ny\n```\n```\nx\n```\n", None)


def test_a_bom_and_crlf_on_one_side_are_no_conflict():
    assert merge("a\nb", "\ufeffa\r\nb\r\nc", "z\na\nb\n") == ("\ufeffz\r\na\r\nb\r\nc\r\n", None)


def test_what_is_not_text_is_a_conflict_as_a_whole():
    assert merge_file("a.md", Role.NOTE, b"a", b"\xff", b"b") == (b"\xff", b"b")


def test_a_copy_of_a_rule_is_not_a_rule():
    assert conflict_path("app/.claude/rules/db/x.md", b"").startswith("app/.claude/conflicts/rules/db/x.conflict-")
