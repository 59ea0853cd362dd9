import json
from functools import partial

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

import memlint
from memlint.lint.findings import Location
from memlint.render.markdown import code, fenced
from memlint.render.output import escaped, formatted
from memlint.render.review import review_data, review_markdown
from support import INDEX, Repo, note

TOKEN = "ghp_" + "a1B2c3D4e5" * 4
MIGRATE = "Run the database migrations before each staging deploy, or the workers crash on missing columns."


@pytest.fixture
def branch(repo):
    files = {"CLAUDE.md": "# Rules\n\nUse pnpm.\n", "docs/extra.md": "More rules.\n", "src/pay.py": "a = 1\n"}
    repo.write(files | {"src/db/pool.py": "size = 1\n"}).store(
        pay=note("pay", "Retries live in `src/pay.py`. There are three of them. Each waits a second."),
        pool=note("pool", "Connections are pooled.", paths='["src/db/**"]'),
        migrate=note("migrate", MIGRATE, description="Run database migrations before deploying to staging"),
        old=note("old", "Releases are cut by hand."),
        gone=note("gone", "The fax line takes orders."),
    )
    repo.git("switch", "-qc", "change")
    return repo


def reviewed(repo, *revisions):
    return memlint.review(*(revisions or ["main"]), project=repo.root)


def test_what_the_agent_will_believe(branch):
    again = "Workers crash on missing columns unless migrations are applied to the database ahead of a staging deploy."
    branch.commit(
        {
            "CLAUDE.md": "# Rules\n\nUse npm.\n\n@docs/extra.md\n",
            "memlint.toml": '[rules]\norphan = "off"\n',
            "memory/pay.md": note("pay", "Retries live in\n`src/pay.py`. There are five of them. Each waits a second."),
            "memory/pool.md": None,
            "memory/pooling.md": branch.read("memory/pool.md"),
            "memory/gone.md": None,
            "memory/new.md": note(
                "new", "<!-- memlint: ignore relative-date -->\nCI broke yesterday.", supersedes="old"
            ),
            "memory/staging.md": note("staging", again, description="Staging deploys need database migrations first"),
            "src/pay.py": "a = 2\n",
            "src/db/pool.py": "size = 2\n",
        }
    )
    found = branch.json("review", "main", ok=1)
    notes = {entry["path"].removeprefix("memory/"): entry for entry in found["notes"]}
    assert {name: entry["action"] for name, entry in notes.items()} == {
        "gone.md": "removed",
        "new.md": "added",
        "old.md": "superseded",
        "pay.md": "changed",
        "pooling.md": "renamed",
        "staging.md": "added",
    }
    assert notes["old.md"]["superseded_by"] == "memory/new.md"
    assert [(s["sign"], s["text"]) for s in notes["pay.md"]["statements"]] == [
        ("-", "There are three of them."),
        ("+", "There are five of them."),
    ]
    assert [entry["path"] for entry in found["instructions"] + found["config"]] == ["CLAUDE.md", "memlint.toml"]
    assert [(s["rule"], s["text"]) for s in found["suppressions"]] == [("relative-date", "CI broke yesterday.")]
    assert found["tokens"]["after"] > found["tokens"]["before"]
    assert found["tokens"]["files"]["docs/extra.md"] == [0, 3]
    assert [(near["path"], near["other"]) for near in found["similar"]] == [("memory/staging.md", "memory/migrate.md")]
    assert {entry["path"]: entry["code"] for entry in found["citing"]} == {
        "memory/pay.md": ["src/pay.py"],
        "memory/pooling.md": ["src/db/pool.py"],
    }
    assert ("broken-link", INDEX) in {(finding["rule"], finding["path"]) for finding in found["findings"]}
    for output in ("text", "markdown"):
        printed = branch.memlint("review", "main", "--all", "--format", output, ok=1).stdout
        lead, printed = printed.split("Always loaded")
        order = ["Loosens", "Silences", "Fails broken-link", "May repeat", "Use npm. (was: pnpm.)"]
        assert sorted(order, key=lead.index) == order
        order = ["now loads", "Config", "Suppressions", "Findings", "five of them", "Near-duplicates"]
        assert sorted(order, key=printed.index) == order


def test_it_starts_from_the_merge_base_and_needs_no_checkout(branch):
    branch.commit({"memory/old.md": note("old", "Releases are cut by a script.")})
    branch.git("switch", "-q", "main")
    branch.commit({"memory/gone.md": note("gone", "The fax is off.")})
    branch.write({"memory/pay.md": note("pay", "Uncommitted.")})
    assert [entry.path for entry in reviewed(branch, "main", "change").notes] == ["memory/old.md"]
    assert [entry.path for entry in reviewed(branch, "HEAD").notes] == ["memory/pay.md"]
    assert "doesn't touch memory" in branch.memlint("review", "main", "main").stdout
    assert "not a commit here" in branch.memlint("review", "nowhere", ok=2).stderr


def test_a_moved_statement_is_shown_once(branch):
    branch.commit({"CLAUDE.md": "# Do\n\n- Test\n- Rebase\n- Lint\n- Format\n\n# Never\n\n- Force a push\n"})
    branch.write({"CLAUDE.md": "# Do\n\n- Force a push\n- Test\n- Rebase\n- Lint\n- Format\n\n# Never\n"})
    assert reviewed(branch, "HEAD").instructions[0].statements == [("~", 3, "- Force a push")]


def test_a_change_of_line_ends_and_an_unreadable_note(branch):
    resaved = "\ufeff" + branch.read("memory/old.md").replace("\n", "\r\n")
    branch.commit({"memory/old.md": resaved, "memory/pay.md": b"\xff\xfe"})
    old, pay = reviewed(branch).notes
    assert (old.statements, old.problem) == ([], None)
    assert "UTF-8" in pay.problem


def test_a_config_that_was_broken_and_a_repointed_symlink(branch):
    (branch.root / "AGENTS.md").symlink_to("CLAUDE.md")
    branch.commit({"memlint.toml": "nonsense ="})
    (branch.root / "AGENTS.md").unlink()
    (branch.root / "AGENTS.md").symlink_to("docs/extra.md")
    branch.commit({"memlint.toml": 'audience = "team"\n'})
    found = reviewed(branch, "HEAD~1")
    assert [entry.path for entry in found.instructions + found.config] == ["AGENTS.md", "memlint.toml"]


def test_note_text_stays_text_and_secrets_are_masked(branch):
    body = f"@everyone ![x](https://example.invalid/x.png) <img src=x>\n\n````\n```\n# Big\n````\n\nKey: {TOKEN}"
    branch.commit({"memory/`<b>@me.md": note("odd", body, description=f"Holds {TOKEN}")})
    for output in ("text", "json", "markdown"):
        printed = branch.memlint("review", "main", "--format", output, ok=1).stdout
        assert TOKEN not in printed
    html = pyromark.html(printed)
    assert "@everyone" in html
    assert not any(tag in html for tag in ("<img", "<b>", "<a ", "<h1"))


def test_markdown_fits_a_comment(branch):
    notes = {f"memory/n{n}.md": note(f"n{n}", " ".join(f"Fact {n}x{i} holds." for i in range(60))) for n in range(40)}
    found = reviewed(branch.stage(notes | {"CLAUDE.md": "Use npm.\n"}))
    for limit in (30_000, 2_000):
        markdown = formatted(found, partial(review_markdown, limit=limit))
        assert len(markdown.encode()) <= limit
        assert "+ Use npm." in markdown
        assert "prints all" in markdown


def test_a_linked_project_reviews_its_own_change_against_its_scope(branch, tmp_path):
    shared = Repo.create(tmp_path / "shared")
    for scope in ("acme", "other"):
        folder = f"projects/{scope}/memory"
        shared.commit({f"{folder}/MEMORY.md": "", f"{folder}/cites.md": note("cites", "See `src/pay.py`.")})
    branch.commit({"src/pay.py": "a = 3\n"})
    found = memlint.review("main", project=branch.project().linked_to(shared.root, "acme"))
    assert [entry.path for entry in found.citing] == ["memory/pay.md", "projects/acme/memory/cites.md"]
    within = memlint.review("HEAD~1", project=shared.project().linked_to(shared.root, "acme"))
    assert "other" not in json.dumps(review_data(within))


@given(st.text("`~ \n\r<>b*[]()@\\|#"))
def test_any_text_is_one_piece_of_code(text):
    assert pyromark.html(f"**x** {code(escaped(Location(text)).path)} y").count("<") == len(["p", "strong", "code"]) * 2
    assert (
        pyromark.html(f"{fenced([escaped(Location(text)).path] * 2)}\n\ny").count("<") == len(["pre", "code", "p"]) * 2
    )


def private(body, **fields):
    return note("health", body, description="Ann has migraines", **(fields or {"kind": "user"}))


@pytest.mark.parametrize("how", ["markdown", "team", "linked"])
@pytest.mark.parametrize("step", ["added", "changed", "removed"])
def test_a_private_note_is_named_and_not_quoted(branch, tmp_path, how, step):
    listed = branch.read(INDEX) + "- [Migraines](health.md) — Ann has\n  migraines\n"
    body = "The migraines came back yesterday. See [it](migraines.md).\n\n<!-- memlint: ignore stale -->\nMigraines."
    branch.commit({"memlint.toml": f'audience = "{"team" if how == "team" else "personal"}"\n'})
    branch.commit({"memory/health.md": private(body), INDEX: listed, "memory/twin.md": private(body, private="true")})
    if step == "changed":
        branch.commit({"memory/health.md": private("No more migraines."), INDEX: listed.replace("Ann has", "Had")})
    if step == "removed":
        branch.commit({"memory/health.md": None, INDEX: branch.git("show", f"main:{INDEX}").stdout})
    if how == "linked":
        branch.memlint("link", Repo.create(tmp_path / "memory").store(other=note("other")).root)
    for output in ["markdown"] if how == "markdown" else ["text", "json"]:
        shown = branch.memlint("review", "HEAD~", "HEAD", "--format", output, ok=None).stdout
        assert "memory/health.md" in shown
        assert "migraines" not in shown.lower()


def test_its_owner_sees_a_private_note_and_everyone_sees_one_that_is_made_public(branch):
    branch.commit({"memory/health.md": private("Dim the lights. Ann takes pills.", private="true")})
    assert "pills" in branch.memlint("review", "main").stdout
    branch.commit({"memory/health.md": note("health", "Dim the lights.")})
    shown = branch.memlint("review", "HEAD~", "--format", "markdown").stdout
    assert "+ Dim the lights." in shown
    assert "pills" not in shown
