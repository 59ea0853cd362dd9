import pytest

from support import INDEX, note

RULES_NOTE = note("database-rules", "# Setup\n\nEvery table has a key.")


def link_findings(repo):
    return [(f.rule, f.severity) for f in repo.findings() if f.rule.endswith("-link")]


@pytest.mark.parametrize(
    "link",
    [
        "[[db_rules]]",
        "[[database-rules]]",
        "[[Database Rules#Setup]]",
        "[[feedback_db_rules|the rules]]",
        "[[memory/db_rules.md]]",
        "[x](db_rules.md#setup)",
        "[x](../src/app.py#L10) [y](/src) [z](src/app.py:12)",
        "[x](../build/out.html) [y](../build)",
        "[x](/home/me/notes.md) [y](../../issues/1) [z](https://example.invalid/a.md)",
        "# Café\n\n[top](#cafe\u0301)",
        "[x](caf%C3%A9%20menu.md) [[café menu]]",
    ],
)
def test_links_that_resolve(repo, link):
    repo.write({"src/app.py": "", ".gitignore": "build/\n", "memory/cafe\u0301 menu.md": note("menu")})
    assert link_findings(repo.store(db_rules=RULES_NOTE, a=note("a", link))) == []


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("[x](gone.md)", ("broken-link", "error")),
        ("[x](DB_RULES.md)", ("broken-link", "error")),
        ("[x](db_rules.md#teardown)", ("broken-link", "error")),
        ("[x](../README.md#teardown)", ("broken-link", "error")),
        ("```\ncode\n\n[x](gone.md)", ("broken-link", "error")),
        ("[[not-yet]]", ("unwritten-link", "info")),
        ("[[databse-rules]]", ("unwritten-link", "warning")),
    ],
)
def test_links_that_do_not(repo, link, expected):
    assert link_findings(repo.write({"README.md": "# Setup\n"}).store(db_rules=RULES_NOTE, a=note("a", link))) == [
        expected
    ]


def test_supersedes_must_lead_somewhere(repo):
    repo.write({"memory/archive/old.md": note("old")}).store(a=note("a", supersedes="[old, never]"))
    assert [finding.message.split()[0] for finding in repo.findings("broken-link")] == ["never"]


@pytest.mark.parametrize("name", ["db_rules", "database-rules"])
def test_a_wikilink_to_a_deleted_note_is_broken(repo, name):
    repo.store(db_rules=RULES_NOTE, a=note("a", f"[[{name}]]")).write(
        {"memory/db_rules.md": None, INDEX: "- [a](a.md)\n"}
    )
    assert link_findings(repo) == [("broken-link", "error")]
    repo.commit()
    assert link_findings(repo) == [("broken-link", "error")]


def test_the_fix_follows_renames(repo):
    body = "[x](db_rules.md#setup 'title') [[db_rules|rules]] [r][ref] `src/old.py:3`\n\n[ref]: db_rules.md"
    repo.write({"CLAUDE.md": "@memory/db_rules.md\n", "src/old.py": "a = 1\n"}).store(
        db_rules=RULES_NOTE, a=note("a", body)
    )
    repo.commit({"memory/db_rules.md": None, "memory/mid.md": RULES_NOTE, "src/old.py": None, "src/new.py": "a = 1\n"})
    repo.commit({"memory/mid.md": None, "memory/db/new rules.md": RULES_NOTE + "More.\n"})
    repo.memlint("check", "--fix")
    mended = (
        "[x](db/new%20rules.md#setup 'title') [[new rules|rules]] [r][ref] `src/new.py:3`\n\n[ref]: db/new%20rules.md"
    )
    assert repo.read("memory/a.md") == note("a", mended)
    assert repo.read("CLAUDE.md") == "@memory/db/new\\ rules.md\n"


def test_only_what_is_surely_an_import_is_reported(repo):
    text = "@org/team @~/mine.md @docs/api\n\n```\n@docs/fenced.md\n```\n\nsee @docs/gone.md\n"
    (finding,) = repo.write({"CLAUDE.md": text, "docs/here.md": ""}).findings("broken-link")
    assert finding.message.startswith("@docs/gone.md doesn't exist")


def test_files_outside_a_sparse_checkout_exist(repo):
    repo.write({"docs/guide.md": "# Setup\n"}).store(a=note("a", "[x](../docs/guide.md#setup)"))
    repo.git("sparse-checkout", "set", "memory")
    assert repo.findings() == []


@pytest.mark.parametrize(
    ("body", "is_reported"),
    [
        ("See `src/tax.py`.", True),
        ("See src/tax.py for rates.", True),
        ("See `tax.py`.", True),
        ("`src/tax.py` was removed.", False),
        ("Run `python src/tax.py --all`.", True),
        ("## Files modified\n\n- `src/tax.py`", False),
        ("See `src/never.py`.", False),
        ("See `util.py`.", False),
    ],
)
def test_dead_references(repo, body, is_reported):
    repo.write({"src/tax.py": "tax", "src/util.py": "1", "lib/util.py": "2"}).store(a=note("a", body))
    repo.commit({"src/tax.py": None, "src/util.py": None})
    assert bool(repo.found("dead-reference")) is is_reported


def test_an_orphan_is_what_nothing_reaches(repo):
    others = {f"memory/{name}.md": note(name) for name in ("linked", "mentioned_x", "lost")}
    repo.write(others | {"memory/sessions/s.md": note("s", kind="session")})
    assert repo.store(a=note("a", "[[linked]], and see mentioned_x.md")).found("orphan") == ["memory/lost.md"]


@pytest.mark.parametrize(
    ("index", "mended"),
    [
        ("# Memory\n", "# Memory\n\n- [a](a.md) — About a\n- [b](b.md) — About b\n"),
        ("* [A](a.md): x\n  more\n\nThe end\n", "* [A](a.md): x\n  more\n* [b](b.md): About b\n\nThe end\n"),
        ("1. [[a]] - x", "1. [[a]] - x\n2. [[b]] - About b"),
        (
            "| Note | On |\r\n|-|-|\r\n| [A](a.md) | x |\r\n",
            "| Note | On |\r\n|-|-|\r\n| [A](a.md) | x |\r\n| [b](b.md) | About b |\r\n",
        ),
    ],
)
def test_an_orphan_is_listed_in_the_indexs_own_format(repo, index, mended):
    repo.write({INDEX: index, "memory/a.md": note("a"), "memory/b.md": note("b")}).memlint("check", "--fix", "--strict")
    assert repo.read(INDEX) == mended


@pytest.mark.parametrize("listed", [199, 200, 205])
def test_no_fix_takes_an_index_past_its_cap(repo, listed):
    entries = [f"- [n{i}](n{i}.md)" for i in range(listed)]
    repo.write({f"memory/n{i}.md": note(f"n{i}") for i in range(listed + 3)} | {INDEX: "\n".join([*entries, ""])})
    repo.memlint("check", "--fix", ok=None)
    assert len(repo.read(INDEX).splitlines()) <= 200
    assert "(MEMORY-reference-notes.md)" in "".join(repo.read(INDEX).splitlines()[:200])
    assert set(entries) <= set((repo.read(INDEX) + repo.read("memory/MEMORY-reference-notes.md")).splitlines())
    assert not repo.found("orphan")


def test_a_cited_file_that_is_now_ignored_is_not_dead(repo):
    repo.write({"conf/local.toml": "a = 1"}).store(a=note("a", "See `conf/local.toml`."))
    repo.commit({"conf/local.toml": None, ".gitignore": "local.toml\n"})
    assert not repo.found("dead-reference")


def test_two_notes_from_one_template_are_no_safe_rename(repo):
    shape = "\n\n**Why:** The user asked for it, more than once.\n\n**How to apply:** Always, in every session."
    repo.store(tabs=note("tabs", f"Indent with tabs.{shape}"))
    repo.stage({"memory/tabs.md": None, "memory/sign.md": note("sign", f"Sign commits.{shape}")})
    assert [finding.fix.safe for finding in repo.findings("broken-link")] == [False]


def test_the_fix_keeps_a_line_number(repo):
    repo.write({"a.py": "x = 1\n"}).store(a=note("a", "[x](../a.py:12)")).git("mv", "a.py", "b.py")
    repo.memlint("check", "--fix")
    assert "[x](../b.py:12)" in repo.read("memory/a.md")


@pytest.mark.parametrize("body", ["Do not recreate `src/tax.py`.", "Prefer `src/vat.py` to `src/tax.py`."])
def test_no_safe_fix_turns_a_warning_against_an_old_path_on_the_new_one(repo, body):
    repo.write({"src/tax.py": "RATE = 20\n"}).store(a=note("a", body))
    repo.commit({"src/tax.py": None, "src/vat.py": "RATE = 20\n"})
    repo.memlint("check", "--fix")
    assert body in repo.read("memory/a.md")
