"""A branch can't waive its own rules; and a policy can be shared, and pinned to a version."""

import json

import pytest

import memlint
from memlint.storage.config_file import ConfigError
from support import INDEX, Repo, days_ago, note

CONFIG, A = "memlint.toml", "memory/a.md"
DEAD_LINK = {A: note("a", "See [this](nowhere.md).")}
STRICT_SCHEMA = '{"$ref": "parts.json"}'
BASE = """\
audience = "team"
stores = ["notes"]
schemas = {"calls/*.md" = "call.json"}
rules.size-cap = {severity = "error", max-lines = 20}
"""


@pytest.fixture
def branch(repo):
    repo.write({CONFIG: BASE, "notes/n.md": "Plain.\n", "app.py": "MAX_TRAYS = 6\n"})
    repo.write({"call.json": STRICT_SCHEMA, "parts.json": '{"required": ["client"]}'})
    repo.store(a=note("a"), oven=note("oven", "We keep `MAX_TRAYS = 6`."))
    repo.git("switch", "-qc", "change")
    return repo


def verdicts(repo):
    reports = memlint.check(since="main", project=repo.root), memlint.review("main", "HEAD", project=repo.root).report
    assert [finding[:2] for finding in reports[0].findings] == [finding[:2] for finding in reports[1].findings]
    assert reports[0].loosened == reports[1].loosened
    return reports[0]


WAIVERS = {
    "off": (BASE + 'rules.broken-link = "off"', DEAD_LINK, "broken-link goes from error to off"),
    "override": (
        BASE + '[[overrides]]\npaths = ["memory/**"]\nrules.broken-link = "info"',
        DEAD_LINK,
        "broken-link goes from error to info in memory/**",
    ),
    "exclude": (BASE + 'exclude = ["a.md"]', DEAD_LINK, "`exclude` gains a.md"),
    "stores": (BASE.replace('["notes"]', "[]"), {"notes/n.md": "See [this](nowhere.md).\n"}, "`stores` loses notes"),
    "profile": (
        BASE.replace('"notes"', '"notes", {path = "memory", profile = "plain"}'),
        {A: "---\nname: a\ntype: reference\n---\nNo description.\n"},
        "the store memory gets the profile plain",
    ),
    "option": (BASE.replace("20", "900"), {"CLAUDE.md": "A line.\n" * 50}, "size-cap's max-lines goes from 20 to 900"),
    "audience": (
        BASE.replace("team", "personal"),
        {A: note("a", kind="user")},
        "`audience` goes from team to personal",
    ),
    "deleted": (None, {A: note("a", kind="user")}, "`audience` goes from team to unset"),
    "schema": ({"parts.json": "{}"}, {"calls/b.md": "---\nday: 1\n---\nA call.\n"}, "the schema parts.json changes"),
    "extends": (
        {CONFIG: f'extends = "lax.toml"\n{BASE}', "lax.toml": 'rules.broken-link = "warning"'},
        DEAD_LINK,
        "broken-link goes from error to warning",
    ),
}


@pytest.mark.parametrize(("config", "fault", "loosening"), WAIVERS.values(), ids=WAIVERS)
def test_a_looser_config_can_be_merged_alone_and_waives_nothing(branch, config, fault, loosening):
    branch.commit(config if isinstance(config, dict) else {CONFIG: config})
    alone = verdicts(branch)
    assert (alone.fails(), f"{CONFIG}: {loosening}" in alone.loosened) == (False, True)
    branch.commit(fault)
    assert verdicts(branch).fails()
    assert branch.memlint("check", "--since", "main", ok=1).stdout.startswith("Loosens memlint.toml: ")
    branch.git("branch", "-f", "main", "HEAD~")
    assert not verdicts(branch).fails()


def test_a_stricter_config_is_no_loosening_and_counts_at_once(branch):
    branch.commit({CONFIG: BASE.replace("20", "19") + 'rules.orphan = "error"', "memory/b.md": note("b")})
    assert (verdicts(branch).fails(), verdicts(branch).loosened) == (True, ())


def test_a_branch_that_left_before_a_rule_came_is_held_to_it(branch):
    branch.commit({"memory/b.md": note("b")})
    branch.git("switch", "-q", "main")
    branch.commit({CONFIG: BASE + 'rules.orphan = "error"'})
    branch.git("switch", "-q", "change")
    assert (verdicts(branch).fails(), verdicts(branch).loosened) == (True, ())


def test_a_new_suppression_comes_first_and_an_old_one_is_no_news(branch):
    branch.commit({A: note("a", "We ship yesterday. <!-- memlint: ignore relative-date -->")})
    assert branch.memlint("check", "--since", "main").stdout.startswith("Silences memory/a.md:7: relative-date")
    assert "Silences" in branch.memlint("check", "--since", "main", "--format", "github").stdout.splitlines()[0]
    branch.commit({A: branch.read(A) + "More.\n"})
    assert branch.json("check", "--since", "HEAD~")["silenced"] == []


@pytest.mark.parametrize("severity", ["warning", "error"])
def test_a_broken_claim_can_fail_a_pull_request_and_never_a_commit(branch, severity):
    branch.commit({CONFIG: BASE + f'rules.outdated-claim = "{severity}"'})
    branch.git("branch", "-f", "main")
    branch.stage({"app.py": "MAX_TRAYS = 9\n"}).memlint("check", "--staged", "--strict")
    branch.commit()
    assert (verdicts(branch).fails(), verdicts(branch).fails(strict=True)) == (severity == "error", True)


def test_code_quality_keeps_a_fingerprint_when_its_line_moves(branch):
    def issues(*command):
        return json.loads(branch.memlint(*command, "--format", "gitlab", ok=1).stdout)

    branch.commit({A: note("a", "See [this](nowhere.md) and [this](nowhere.md).")})
    first, second = issues("review", "main")
    assert first["fingerprint"] != second["fingerprint"]
    assert (first["check_name"], first["location"]) == ("broken-link", {"path": A, "lines": {"begin": 7}})
    branch.commit({A: branch.read(A).replace("See", "Above.\n\nSee")})
    assert issues("check")[0]["fingerprint"] == first["fingerprint"]


def test_a_config_is_laid_over_its_bases(repo):
    root = 'types = ["call"]\nexclude = ["x*.md"]\nrules.size-cap = {severity = "error", max-lines = 8}\n'
    middle = 'extends = "policy/root.toml"\nrules.orphan = "error"\n'
    own = 'extends = "./policy/team.toml"\nexclude = ["!x2.md"]\nrules.size-cap = "info"\n'
    repo.write({"policy/root.toml": root, "policy/team.toml": middle, CONFIG: own})
    repo.write({"memory/x1.md": "?", "memory/x2.md": note("x2", kind="call"), "CLAUDE.md": "A line.\n" * 9})
    assert {("orphan", "error"), ("size-cap", "info")} <= {finding[:2] for finding in repo.findings()}
    assert (repo.found("orphan"), repo.found("schema")) == (["memory/x2.md"], [])
    repo.write({"policy/team.toml": middle.replace("error", "off")})
    assert repo.found("orphan") == []


@pytest.mark.parametrize(
    ("base", "said"),
    [("../x.toml", "inside the repository"), ("gone.toml", "extends gone.toml"), ("b.toml", "no other file")],
)
def test_a_base_that_cannot_be_used_is_named(repo, base, said):
    repo.write({CONFIG: f'extends = "{base}"', "b.toml": f'extends = "{CONFIG}"'})
    assert said in repo.memlint("check", ok=2).stderr


def test_a_shared_policy_counts_as_committed_and_must_be_there_in_ci(repo, tmp_path):
    company = Repo.create(tmp_path / "company").write({"s.json": '{"required": ["team"]}'})
    company.commit({CONFIG: 'audience = "personal"\nschemas = {"memory/a.md" = "s.json"}\n'})
    repo.write({CONFIG: f'extends = "{CONFIG}"\nshared = ["{company.root.as_uri()}"]\n'}).store(a=note("a"))
    assert "--shared" in repo.memlint("check").stdout
    assert "--shared" in repo.memlint("check", env={"CI": "true"}, ok=2).stderr
    repo.memlint("link", company.root, "--shared")
    company.write({"s.json": "{}"})
    assert (repo.found("schema"), repo.memory().config.audience) == ([A], None)
    company.commit()
    assert repo.found("schema") == []


@pytest.mark.parametrize("wanted", [memlint.__version__, f"v{memlint.__version__}", ">=0.1, <99"])
def test_a_version_that_fits(repo, wanted):
    assert repo.write({CONFIG: f'required-version = "{wanted}"'}).findings() == []


@pytest.mark.parametrize(
    ("text", "said"), [('">=99"', "requires memlint >=99"), ('"99"\nnew = 1', "requires"), ('"latest"', "such as")]
)
def test_another_version_may_not_judge(repo, text, said):
    with pytest.raises(ConfigError, match=said):
        repo.write({CONFIG: f"required-version = {text}"}).findings()


def test_another_version_still_recalls_and_commits_code_and_a_branch_can_raise_it(repo):
    repo.write({CONFIG: 'required-version = "<0.0.1"'}).store(a=note("a", "Quokkas smile."))
    assert repo.json("search", "quokkas")["results"]
    repo.stage({"app.py": ""}).memlint("check", "--staged")
    repo.stage({INDEX: ""}).memlint("check", "--staged", ok=2)
    assert "goes from <0.0.1" in repo.write({CONFIG: 'required-version = ">0.0.1"'}).memlint("review", "HEAD").stdout


def test_ignoring_a_file_is_no_way_to_a_dead_link(branch):
    branch.commit({".gitignore": "# Builds\nnowhere.md\n"})
    assert (verdicts(branch).fails(), verdicts(branch).loosened) == (False, ())
    branch.commit(DEAD_LINK)
    assert (verdicts(branch).fails(), verdicts(branch).loosened) == (True, (".gitignore: it gains nowhere.md",))


def test_a_base_whose_config_is_broken_judges_by_the_defaults(branch):
    branch.commit({CONFIG: "broken ="})
    branch.git("branch", "-f", "main")
    branch.commit(DEAD_LINK | {CONFIG: 'rules.broken-link = "off"'})
    assert verdicts(branch).fails()


def test_what_time_did_is_not_a_branchs_doing(repo):
    repo.store(days_ago(400), a=note("a"), b=note("b"))
    assert repo.write({A: note("a", "New.")}).json("review", "HEAD")["findings"] == []
