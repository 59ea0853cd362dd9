import pytest

from support import INDEX, Repo, note


def roles(repo, **options):
    return {path: place.role for path, place in repo.memory(**options).places.items() if path != INDEX}


def test_stores_are_found_without_config(repo):
    files = [
        ".claude/agent-memory/qa/MEMORY.md",
        "wiki/Home.md",
        ".serena/memories/a/b.md",
        "memory-bank/a.md",
        "docs/solutions/a.md",
    ]
    others = [
        "docs/guide.md",
        "tests/fixtures/MEMORY.md",
        "src/wiki/README.md",
        "src/wiki/a.py",
        "node_modules/x/CLAUDE.md",
    ]
    stores = repo.write(dict.fromkeys(files + others, "text")).memory().stores
    assert {store.root: store.profile for store in stores} == {
        "memory": "memory", ".claude/agent-memory/qa": "memory", "wiki": "wiki",
        ".serena/memories": "plain", "memory-bank": "plain", "docs/solutions": "wiki",
    }  # fmt: skip
    assert repo.findings() == []


def test_roles(repo):
    expected = {
        "src/CLAUDE.md": "instructions",
        ".claude/rules/a/b.md": "rule",
        "memory/a.md": "note",
        "memory/MEMORY-2.md": "index",
        "memory/README.md": "guide",
        "memory/2026-03-01.md": "log",
        "memory/archive/a.md": "archive",
        "projects/acme/sources/call.md": "source",
    }
    assert roles(repo.write(dict.fromkeys(expected, "text"))) == expected


def test_a_root_index_beside_code_claims_no_other_file(tmp_path):
    repo = Repo.create(tmp_path / "r").write({"MEMORY.md": "", "a.md": ""})
    assert roles(repo) == {"MEMORY.md": "index", "a.md": "note"}
    assert roles(repo.write({"tidy.py": ""})) == {"MEMORY.md": "index", "a.md": "note"}  # one script makes no program
    assert roles(repo.write({"src/app.py": ""})) == {"MEMORY.md": "index"}


def test_a_named_store_may_be_ignored_by_git_or_be_elsewhere(repo, tmp_path):
    repo.write({".gitignore": "notes/\n", "notes/a.md": "[x](gone.md)"})
    assert [f["path"] for f in repo.json("check", "--store", "notes")["findings"]] == ["notes/a.md"]
    Repo(tmp_path / "plain").write({"MEMORY.md": "[x](gone.md)"})
    assert [f["path"] for f in repo.json("check", "--store", "../plain")["findings"]] == ["MEMORY.md"]


def test_a_plain_folder_works(tmp_path):
    folder = Repo(tmp_path / "plain").write({"MEMORY.md": "- [a](a.md)\n", "a.md": note("a", "It broke yesterday.")})
    report = folder.json("check", ok=1)
    assert [(f["rule"], f["fix"]) for f in report["findings"]] == [("relative-date", None)]
    assert "Age unknown" in report["notices"][0]
    assert "needs git" in folder.memlint("check", "--staged", ok=2).stderr


def test_config_sets_severity_and_options_by_path(repo):
    config = """
        stores = ["notes"]
        exclude = ["memory/drafts/"]
        types = ["call"]
        rules.broken-link = "warning"
        rules.orphan = "off"
        [[overrides]]
        paths = ["notes/**"]
        rules.broken-link = "info"
    """
    repo.write({"memlint.toml": "\ufeff" + config.replace("\n", "\r\n")})
    repo.write(
        {path: note("a", "[x](gone.md)", "call") for path in ("notes/a.md", "memory/a.md", "memory/drafts/a.md")}
    )
    assert [(f.path, f.severity) for f in repo.findings()] == [("memory/a.md", "warning"), ("notes/a.md", "info")]


@pytest.mark.parametrize(
    ("config", "says"),
    [
        ('audiance = "team"', "Did you mean `audience`?"),
        ('audience = "Team"', "Did you mean `team`?"),
        ('rules.broken_link = "off"', "Did you mean `broken-link`?"),
        ("rules.size-cap.max_lines = 3", "Did you mean `max-lines`?"),
        ("rules.stale = false", "must be one of: error, warning, info, off"),
        ("audience = ", "not valid TOML"),
        ('stores = ["../other"]', "inside the repository"),
        ('schemas."*.md" = "gone.json"', "gone.json is not a file of this repository"),
    ],
)
def test_bad_config_is_one_clear_message(repo, config, says):
    assert says in repo.write({"memlint.toml": config}).memlint("check", ok=2).stderr


def test_a_repository_maps_its_own_schemas(repo):
    schema = (
        '{"required": ["industry"], "additionalProperties": false, "properties": {"industry": {"$ref": "kinds.json"}}}'
    )
    repo.write(
        {
            "memlint.toml": 'schemas."calls/*.md" = "s/call.json"',
            "s/call.json": schema,
            "s/kinds.json": '{"enum": ["retail"]}',
        }
    )
    repo.write(
        {
            "calls/a.md": "---\nmetadata:\n  industry: retail\n  node_type: memory\n---\n",
            "calls/b.md": "---\nindustry: retial\n---\n",
        }
    )
    (finding,) = repo.findings()
    assert (finding.path, finding.location.line) == ("calls/b.md", 2)
    assert "Did you mean `retail`?" in finding.message


@pytest.mark.parametrize(
    "schema",
    ['{"$ref": "http://127.0.0.1:9/s.json"}', '{"$ref": "../../outside.json"}', '{"type": 5}', "{", '{"$ref": "#"}'],
)
def test_a_schema_reads_nothing_outside_and_fails_clearly(repo, schema):
    repo.write({"memlint.toml": 'schemas."*.md" = "s.json"', "s.json": schema, "memory/a.md": note("a")})
    assert ".json" in repo.memlint("check", ok=2).stderr


def test_type_validates_alike_at_the_top_and_under_metadata(repo):
    nested = "---\nname: b\ndescription: B\nmetadata:\n  type: project\n  modified: 2026-01-01T04:17:52.981Z\n---\n"
    repo.store(a=note("a", kind="project"), b=nested, c=note("c", kind="projcet"), d=note("d", verified="03/04/2026"))
    unknown, ambiguous = repo.findings("schema")
    assert (unknown.path, unknown.severity) == ("memory/c.md", "warning")
    assert "could be 2026-03-04 or 2026-04-03" in ambiguous.message
