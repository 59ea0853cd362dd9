"""A company's shared memory, in view beside a project's own and a person's."""

import pytest
from hooking import Host
from sharing import add, everything, shown, status, synced

import memlint
from memlint.errors import Refused
from support import INDEX, Repo, note

FREEZE = "The release freeze starts on the {}th."


@pytest.fixture
def company(tmp_path):
    """A bare repository."""
    bare, seed = Repo.create(tmp_path / "handbook.git", "--bare"), Repo.create(tmp_path / "handbook-seed")
    seed.write({"memlint.toml": 'audience = "team"\n', "CLAUDE.md": "Sign every commit.\n"})
    seed.write({"projects/hr/memory/MEMORY.md": "- Salaries are secret\n"})
    seed.store(
        vpn=note("vpn", "Quokka servers need the tunnel.", description="Reaching the quokka servers"),
        pnpm=note("pnpm", "Use pnpm.", "feedback", commands="[npm install]"),
        freeze=note("freeze", FREEZE.format(15)),
    )
    seed.git("remote", "add", "origin", bare.root)
    seed.git("push", "-qu", "origin", "main")
    bare.seed = seed
    return bare


@pytest.fixture
def project(here, company):
    here.memlint("link", company.root.as_uri(), "--shared")
    return here


def test_all_layers_are_in_view_and_a_shared_note_says_where_it_is_from(project):
    memlint.add("user", "Prefers quokka pictures", name="mine", project=project.root)
    add(project, "zoo", "The quokka pen is ours.")
    results = project.json("search", "quokka", "--kind", "note")["results"]
    found = {hit["path"].rpartition("/")[2]: hit["shared_by"] for hit in results if "MEMORY" not in hit["path"]}
    assert found == {"vpn.md": "handbook", "zoo.md": None, "mine.md": None}
    assert "shared by handbook" in project.memlint("route", "--command", "npm install").stdout
    assert memlint.read("vpn", project=project.root).file.shared_by == "handbook"
    assert "handbook: 3 notes" in project.memlint("status").stdout
    host = Host(project)
    start = host.start()
    assert all(part in start for part in ("Shared by handbook", "Sign every commit.", "[vpn](vpn.md)"))
    assert "(shared by handbook, as of" in host.prompt("How do I reach the quokka servers through the tunnel?")
    assert "shared by handbook" in host.before_shell("npm install").refusal
    assert "Salaries" not in start + project.memlint("search", "salaries").stdout + project.read(
        ".claude/settings.local.json"
    )
    assert "projects" not in project.read(".claude/settings.local.json").partition("shared/")[2].partition('"')[0]


def test_the_nearer_layer_wins_and_that_is_reported(project):
    add(project, "freeze", FREEZE.format(16))
    (finding,) = project.findings("conflicting-fact")
    assert (finding.path, "shared by handbook" in finding.message) == ("memory/freeze.md", True)
    assert "16th" in memlint.read("freeze", project=project.root).content
    assert "overruled in this project" in Host(project).start()
    routes = memlint.route([], "when does the release freeze start", limit=2, project=project.root)
    assert [(route.shared_by, "overrules" in route.reasons[-1]) for route in routes] == [
        (None, False),
        ("handbook", True),
    ]


def test_a_teammate_is_offered_it_once_and_nothing_is_fetched_unasked(here, company, home):
    here.commit({"memlint.toml": f'audience = "team"\nshared = ["{company.root.as_uri()}"]\n'})
    offer = f"memlint link {company.root.as_uri()} --shared"
    first = Host(here).answer("SessionStart-startup")
    assert all(part in first["systemMessage"] for part in (offer, "no commit gate"))
    assert "memlint " not in str(Host(here, "second").answer("SessionStart-startup").get("systemMessage"))
    assert all(part in here.memlint("status").stdout for part in (offer, "no commit gate"))
    assert offer in here.memlint("link").stdout
    here.memlint("sync")
    assert not list(home.rglob("vpn.md"))
    here.memlint("link", "--shared")
    assert not any(part in here.memlint("status").stdout for part in (offer, "no commit gate"))
    assert here.json("search", "quokka")["results"]
    here.memlint("link", company.root.as_uri(), "--no-shared")
    assert not here.json("search", "quokka")["results"]


def test_a_folder_with_a_scope_and_a_project_with_no_memory(company, tmp_path):
    project = Repo.create(tmp_path / "bare-project")
    project.commit({"app.py": ""})
    assert "no scope 'nope'" in project.memlint("link", company.seed.root, "--shared", "--scope", "nope", ok=2).stderr
    project.memlint("link", company.seed.root, "--shared", "--scope", "hr")
    assert "Salaries" in Host(project).start()
    project.memlint("sync")
    assert status(project) == []


@pytest.mark.parametrize("place", ["nowhere", "memory", ".", "ext::false"])
def test_what_is_no_layer_is_refused_and_leaves_nothing(here, home, place):
    here.memlint("link", place, "--shared", ok=2)
    assert (list(home.glob(".local/share/memlint/shared/*")), here.project().shared) == ([], [])


def test_sync_updates_it_and_proposes_only_when_asked(project, company):
    memlint.update("vpn", append="It drops each hour.", project=project.root)
    add(company.seed, "wiki", "Wombats edit it.").commit({"memlint.toml": "broken ="})
    company.seed.commit({"memlint.toml": 'audience = "team"\n'})
    company.seed.git("push")
    assert "handbook has 2 changes" in " ".join(synced(project).notices)
    assert (bool(project.json("search", "wombats")["results"]), "each hour" in everything(company)) == (True, False)
    proposal = synced(project, shared=True).proposal
    assert (
        "each hour" in shown(company, "memory/vpn.md", proposal.branch),
        "hour" in shown(company, "memory/vpn.md"),
    ) == (True, False)


def test_a_broken_or_missing_layer_stops_nothing(project):
    layer = Repo(project.project().shared[0].root).write({"memlint.toml": "broken ="})
    assert project.json("search", "quokka")["results"]
    layer.root.rename(layer.root.with_name("moved"))
    project.memlint("check")
    assert "is gone" in project.memlint("status").stdout


def test_a_note_is_promoted_as_a_proposal_and_the_team_keeps_it_until_then(project, company, remote):
    said = project.memlint("mv", "ports", "--shared").stdout
    (branch,) = company.git("branch", "--list", "memlint/*").stdout.split()
    assert (f"Proposed on {branch}" in said, shown(company, "memory/ports.md")) == (True, "")
    assert memlint.read("ports", project=project.root).file.shared_by == "handbook"
    assert [held.rule for held in synced(project).held] == ["waits"]
    assert ("8080" in shown(remote, "memory/ports.md"), "ports" in shown(remote, INDEX)) == (True, True)
    company.git("branch", "-f", "main", branch)
    assert synced(project).held == []
    assert (shown(remote, "memory/ports.md"), "ports" in shown(remote, INDEX)) == ("", False)
    assert status(Repo(project.project().shared[0].root)) == []


def test_a_private_or_faulty_note_is_not_promoted(project, company):
    memlint.add("user", "Has migraines", name="health", project=project.root)
    add(project, "outage", "It broke yesterday.")
    for name in ("health", "outage"):
        with pytest.raises(Refused):
            memlint.move(name, to="shared", project=project.root)
    assert (company.git("branch").stdout, status(Repo(project.project().shared[0].root))) == ("* main\n", [])


def test_a_project_can_set_a_shared_rule_aside_and_link_to_a_shared_note(project):
    assert Host(project).before_shell("npm install").refusal
    add(project, "pnpm", "This old project stays on npm. See [[vpn]].")
    assert (Host(project, "second").before_shell("npm install").refusal, project.findings()) == ("", [])
    assert all("shared by handbook" in project.memlint(verb, "vpn", ok=None).stdout for verb in ("log", "blame"))
    project.memlint("link", "handbook", "--no-shared")
    assert project.found("unwritten-link") == ["memory/pnpm.md"]


def test_a_promotion_can_be_undone(project, company):
    project.memlint("mv", "ports", "--shared")
    assert "sync --shared" in project.memlint("undo").stdout
    assert (status(project), status(Repo(project.project().shared[0].root))) == ([], [])
    assert "now proposes nothing" in project.memlint("sync", "--shared").stdout
