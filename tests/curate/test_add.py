from datetime import date

import pytest

import memlint
from memlint.errors import Refused
from memlint.storage.layer import ProjectOptions
from support import INDEX, days_ago, note

TOKEN = "ghp_" + "R7c2Lq9Zx4Tb8Nw1Kd5Vh3Jm6Fs0Yp2Ga4Ue"
DEPLOYS = "Deploys go through staging first, and wait there for the smoke tests to pass."


def do(repo, verb, *args, **options):
    return verb(*args, **options, project=ProjectOptions(repo.root, today=date(2026, 3, 10))).outcomes[0]


def test_a_new_note_has_its_shape_and_passes_a_strict_check(tmp_path, repo):
    repo.write({"memlint.toml": 'rules.note-shape = "warning"\n'})
    options = ("--type", "feedback", "--description", "Tests: no mocks, see PR #88", "--name", "real_db")
    repo.memlint("add", *options, "--how", "Use the fixture.", "--why", "One hid a bug.", "--set", "tags=db,sql")
    assert repo.read("memory/real_db.md") == (
        '---\nname: real_db\ndescription: "Tests: no mocks, see PR #88"\nmetadata:\n  type: feedback\n'
        "  tags: [db, sql]\n---\n\nTests: no mocks, see PR #88\n\n**Why:** One hid a bug.\n\n"
        "**How to apply:** Use the fixture.\n"
    )
    assert repo.read(INDEX) == "# Memory\n\n- [real_db](real_db.md) — Tests: no mocks, see PR #88\n"
    repo.memlint("check", "--strict")


def test_the_body_comes_from_stdin_and_a_diff_writes_nothing(repo):
    shown = repo.memlint(
        "add", "--type", "user", "--description", "Port", "--diff", "-", stdin="\ufeff九〇九〇\r\n"
    ).stdout
    assert "+九〇九〇\n" in shown
    assert [file.name for file in (repo.root / "memory").iterdir()] == ["MEMORY.md"]


@pytest.mark.parametrize(
    ("description", "body", "name"),
    [("About deploys", "Other words.", None), ("Releasing", DEPLOYS, None), ("Other", "Other words.", "Deploys")],
)
def test_a_duplicate_is_refused_and_names_the_note_to_update(repo, description, body, name):
    repo.store(deploys=note("deploys", DEPLOYS))
    with pytest.raises(Refused, match=r"add --update memory/deploys\.md"):
        do(repo, memlint.add, "project", description, body, name=name)
    assert not repo.git("status", "--porcelain").stdout


def test_similar_and_conflicting_notes_are_mentioned(repo):
    migrate = "Run the database migrations before each staging deploy, or the workers crash on missing columns."
    repo.store(
        migrate=note("migrate", migrate, description="Run database migrations before deploying to staging"),
        freeze=note("freeze", "The release freeze starts on the 15th."),
    )
    body = "Workers crash on missing columns unless migrations are applied to the database ahead of a staging deploy."
    similar = do(repo, memlint.add, "reference", "Staging deploys need the database migrations applied first", body)
    assert "memory/migrate.md" in similar.notices[0]
    assert "15th" in do(repo, memlint.add, "reference", "Plan", "The release freeze starts on the 16th.").notices[0]


@pytest.mark.parametrize("where", [("--description", TOKEN), ("--description", "Key", TOKEN)])
def test_a_secret_is_refused_and_never_printed(repo, where):
    done = repo.memlint("add", "--type", "reference", *where, ok=1)
    assert "credential" in done.stderr
    assert TOKEN[4:].lower() not in done.stderr.lower()
    assert repo.read(INDEX) == "# Memory\n"


def test_relative_dates_are_resolved_or_refused(repo):
    path = do(repo, memlint.add, "blocker", "CI broke yesterday", "It began 3 days ago. Not `yesterday`.").path
    assert path == "memory/ci-broke-on-2026-03-09.md"
    assert "It began on 2026-03-07. Not `yesterday`.\n\n**Date:** 2026-03-10" in repo.read(path)
    with pytest.raises(Refused, match="next Friday"):
        do(repo, memlint.add, "project", "We ship next Friday")


@pytest.mark.parametrize("name", ["../evil", "/tmp/evil", "a/../../evil", "..\\evil", "C:\\evil", "~/evil", "..", "?"])
def test_a_name_cannot_leave_its_store(repo, name):
    with pytest.raises(Refused):
        do(repo, memlint.add, "reference", "A fact", name=name)


@pytest.mark.parametrize(
    ("name", "stem"),
    [("MEMORY", "memory-note"), ("index", "index-note"), ("CI/CD plan", "ci-cd-plan"), ("部署", "部署")],
)
def test_a_name_becomes_the_file_of_a_note(repo, name, stem):
    assert do(repo, memlint.add, "reference", "A fact", name=name).path == f"memory/{stem}.md"


def test_nothing_is_written_through_a_symlink(tmp_path, repo):
    (tmp_path / "outside").mkdir()
    (repo.root / "memory/sessions").symlink_to(tmp_path / "outside")
    with pytest.raises(Refused, match="symlink"):
        do(repo, memlint.add, "session", "A log")


@pytest.mark.parametrize(
    ("index", "line"),
    [
        ("\ufeff# M\r\n\r\n* [[a]]: first\r\n", "* [[port]]: Port | 9090\r\n"),
        ("| Note | About |\n|---|---|\n| [a](a.md) | first |\n", "| [port](port.md) | Port \\| 9090 |\n"),
    ],
)
def test_the_index_line_takes_the_form_of_the_others(repo, index, line):
    repo.commit({INDEX: index, "memory/a.md": note("a")})
    do(repo, memlint.add, "reference", "Port | 9090", name="port")
    assert repo.read(INDEX) == index + line
    do(repo, memlint.update, "port", description="Port | 8080")
    assert repo.read(INDEX) == index + line.replace("9090", "8080")


def test_a_session_log_is_dated_and_takes_no_index_line(repo):
    assert do(repo, memlint.add, "session", "Mend uploads").path == "memory/sessions/2026-03-10-mend-uploads.md"
    assert repo.read(INDEX) == "# Memory\n"


def test_a_private_note_goes_to_the_personal_store_and_is_found_there(repo, home):
    repo.commit({"memlint.toml": 'audience = "team"\n'})
    path = do(repo, memlint.add, "user", "New to Go", name="go").path
    assert path.startswith(str(home))
    assert do(repo, memlint.update, "go", append="Knows Python.").path == path
    assert "Knows Python." in repo.read(path)
    assert not repo.git("status", "--porcelain").stdout


def test_an_update_keeps_other_bytes_and_old_faults(repo):
    text = "\ufeff" + note("a", "It broke yesterday.", status="open  # for now").replace("\n", "\r\n")
    repo.store(a=text, deploys=note("deploys", DEPLOYS))
    do(repo, memlint.update, "a", append="Mended yesterday.", fields={"status": "resolved"})
    assert repo.read("memory/a.md") == text.replace("open", "resolved") + "\r\nMended on 2026-03-09.\r\n"
    for change in ({"append": TOKEN}, {"body": DEPLOYS}, {"fields": {"decay": "soon"}}, {"fields": {"type": None}}):
        with pytest.raises(Refused):
            do(repo, memlint.update, "a", **change)


def test_an_update_gives_a_bare_note_its_frontmatter(repo):
    repo.store(a="# Bare\n\nText.\n").memlint("add", "--update", "a", "--type", "reference", "--description", "Bare")
    assert repo.read("memory/a.md").endswith("---\n\n# Bare\n\nText.\n")
    repo.memlint("check", "--strict")


def test_verify_makes_a_stale_note_fresh(repo):
    repo.store(days_ago(400), a=note("a"))
    assert repo.found("stale")
    repo.memlint("verify", "a")
    assert not repo.found("stale")


def test_verify_says_that_it_does_not_undo_an_expiry(repo):
    repo.store(a=note("a", expires="2026-01-01"))
    assert "--expires" in do(repo, memlint.verify, "a").notices[0]
    assert not do(repo, memlint.verify, "a", expires=date(2026, 6, 1)).notices


@pytest.mark.parametrize(
    "command", ["verify a", "mv a c", "archive a", "merge a --into b", "merge b --into a", "add --update a Text"]
)
def test_unreadable_frontmatter_is_left_untouched(repo, command):
    repo.store(a="---\nname: a\ntags: [one\n---\nText.\n", b=note("b"))
    assert "left untouched" in repo.memlint(*command.split(), ok=1).stderr
    assert not repo.git("status", "--porcelain").stdout


def test_an_update_breaks_no_link_to_the_note(repo):
    repo.store(a=note("Old Name", "# Steps\n\nOne."), b=note("b", "[[Old Name]] and [how](a.md#steps)"))
    do(repo, memlint.update, "a", fields={"name": "New Name"})
    assert "[[a]] and" in repo.read("memory/b.md")
    with pytest.raises(Refused, match="#steps"):
        do(repo, memlint.update, "a", body="No heading.")


def test_no_verb_takes_an_index_past_its_cap(repo):
    names = [f"n{number:03}" for number in range(100)]
    index = "".join(f"- [{name}]({name}.md) ".ljust(249, "x") + "\n" for name in names)
    repo.commit({f"memory/{name}.md": note(name) for name in names} | {INDEX: index})
    assert not repo.found("size-cap")
    repo.memlint("mv", "n099", "a-much-longer-name")
    assert not repo.found("size-cap") + repo.found("orphan")


def test_lists_and_numbers_keep_their_type(repo):
    fields = ["--set=objections=[price, downtime]", "--set=seats=40", "--set=zip=01234"]
    repo.memlint("add", "--type=reference", "--name=call", "--description=A call", *fields)
    assert repo.memory().notes["memory/call.md"].fields == {
        "objections": ["price", "downtime"],
        "seats": 40,
        "zip": "01234",
    }


def test_a_standing_rule_and_a_doubtful_phrase_stay_as_written(repo):
    body = "Orders placed before noon ship tomorrow. Our motto is to ship yesterday. The importer broke yesterday."
    do(repo, memlint.add, "reference", "Shipping", body)
    assert body.replace("broke yesterday", "broke on 2026-03-09") in repo.read("memory/shipping.md")
    assert [finding.severity for finding in repo.findings("relative-date")] == ["warning"]


@pytest.mark.parametrize("placeholder", ["...", "…", "<description>"])
def test_a_printed_commands_placeholder_is_no_description(repo, placeholder):
    repo.store(a=note("a")).memlint("add", "--update", "a", "--description", placeholder, ok=None)
    assert repo.read("memory/a.md") == note("a")


def test_a_masked_value_is_not_written_over_the_real_one(repo):
    repo.store(a=note("a", f"Sign in with {TOKEN} first."))
    memlint.update("a", body=memlint.read("a", project=repo.root).content.replace("first", "last"), project=repo.root)
    assert f"Sign in with {TOKEN} last." in repo.read("memory/a.md")


@pytest.mark.parametrize("above", ["", "## Current\n\n- [b](b.md)\n\n"])
def test_a_new_note_is_not_listed_as_obsolete(repo, above):
    repo.store(a=note("a"), b=note("b")).commit({INDEX: f"# Memory\n\n{above}## Obsolete\n\n- [a](a.md)\n"})
    do(repo, memlint.add, "reference", "Ports")
    assert "Obsolete" not in repo.read(INDEX).partition("ports.md")[0].rpartition("## ")[2]
