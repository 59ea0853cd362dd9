"""A team on a real forge, whose main branch takes no push."""

import itertools
import json
import sys

import pytest
from gitea import GITEA, running_gitea
from sharing import edit, status, tip

from support import CHECKOUT, INDEX, Repo, note, run

pytestmark = pytest.mark.skipif(GITEA is None, reason="gitea is not installed")

LEAD, BOT, AUTHORS, SHOP = "lead", "review-bot", ("one", "two", "three"), "lead/shop"
FACTS = {
    "cache": "Pages are warmed at dawn.",
    "queue": "Jobs drain every hour.",
    "billing": "Invoices go out on Fridays.",
    "search": "The catalogue is reindexed after each import.",
    "backups": "Snapshots are kept for ninety days.",
    "flags": "Feature switches live in the admin console.",
    "mail": "Receipts are sent through the relay.",
    "images": "Thumbnails are cut when first requested.",
    "locale": "Translations come from the agency's spreadsheet.",
    "oncall": "The pager rotates each Monday.",
}
EDITED, REJECTED = "billing", "flags"


class Team:
    def __init__(self, gitea, folder):
        self.gitea, self.folder = gitea, folder
        for name in (LEAD, BOT, *AUTHORS):
            gitea.add_user(name)
        gitea.ask(LEAD, "POST", "user/repos", name="shop", private=True, default_branch="main")
        for name in (BOT, *AUTHORS):
            self.ask("PUT", f"collaborators/{name}", permission="write")

    def ask(self, method, path, user=LEAD, **payload):
        return self.gitea.ask(user, method, f"repos/{SHOP}/{path}", **payload)

    def clone(self, user, name=None):
        run(self.folder, "git", "clone", "-q", self.gitea.url(user, SHOP), name or user)
        clone = Repo(self.folder / (name or user))
        clone.git("config", "user.name", user)
        return clone

    def review(self, number, job):
        """Run the action on a pull request, as its workflow would."""
        request, checkout = self.ask("GET", f"pulls/{number}"), self.clone(BOT, job)
        checkout.git("switch", "--detach", request["head"]["sha"])
        files = Repo(self.folder / f"{job}-files").write({"event.json": json.dumps({"pull_request": request})}).root
        env = {
            "INPUT_COMMAND": "review",
            "INPUT_BASE": "",
            "INPUT_COMMENT": "true",
            "INPUT_TOKEN": self.gitea.tokens[BOT],
        }
        env |= {"GITHUB_API_URL": self.gitea.api, "GITHUB_REPOSITORY": SHOP, "RUNNER_TEMP": str(files)}
        env |= {f"GITHUB_{name}": str(files / name) for name in ("STEP_SUMMARY", "OUTPUT")}
        run(
            checkout.root,
            sys.executable,
            CHECKOUT / "action/run.py",
            env=env | {"GITHUB_EVENT_PATH": str(files / "event.json")},
        )
        return self.ask("GET", f"issues/{number}/comments")


@pytest.fixture
def team(tmp_path):
    with running_gitea(tmp_path / "gitea") as gitea:
        yield Team(gitea, tmp_path)


@pytest.mark.parametrize("code", [{"app.py": "print(1)\n"}, {}], ids=["beside code", "memory alone"])
def test_ten_proposals_of_three_clones(team, code):
    lead = team.clone(LEAD)
    start = {"memlint.toml": 'audience = "team"\n', INDEX: "# Memory\n- [deploy](deploy.md)\n"}
    lead.commit(code | start | {"memory/deploy.md": note("deploy")})
    lead.git("push", "origin", "HEAD:main")
    team.ask("POST", "branch_protections", rule_name="main", enable_push=False)
    clones = {name: team.clone(name) for name in AUTHORS}
    for clone in clones.values():
        clone.memlint("init")

    requests = {}
    for (name, fact), user in zip(FACTS.items(), itertools.cycle(AUTHORS)):
        clones[user].memlint("add", "--type", "reference", "--name", name, "--description", fact, f"On {name}: {fact}")
        # The first learns of the protection by being turned away.
        branch = clones[user].json("sync", *([name] if requests else []), ok=True)["proposal"]["branch"]
        requests[name] = team.ask("POST", "pulls", user, head=branch, base="main", title=name)["number"], branch

    number, branch = requests[EDITED]
    (first,) = team.review(number, "first")
    lead.git("fetch")
    lead.git("switch", branch)
    edit(lead, f"memory/{EDITED}.md", "On billing: Invoices go out on Fridays", "Never on a holiday").commit()
    lead.git("push")
    (second,) = team.review(number, "second")
    assert (second["id"], "holiday" in first["body"], "holiday" in second["body"]) == (first["id"], False, True)

    assert "delete its branch" in second["body"]

    number, branch = requests.pop(REJECTED)
    team.ask("PATCH", f"pulls/{number}", state="closed")
    team.ask("DELETE", f"branches/{branch}")
    ways = itertools.cycle(["merge", "squash", "rebase"])
    for turn, name in enumerate(sorted(requests)):
        team.ask("POST", f"pulls/{requests[name][0]}/merge", Do=next(ways), delete_branch_after_merge=turn % 2 == 0)
        clones["one"].git("pull")
        if turn % 3 == 1:
            assert not any(each["updated"] for each in clones["two"].json("sync", ok=True)["proposals"])

    outcomes = {user: clone.json("sync", ok=True) for user, clone in clones.items()}
    lead.git("switch", "main")
    lead.git("pull")
    assert [(each["proposals"], each["conflicts"]) for each in outcomes.values()] == [([], [])] * 3
    assert team.ask("GET", "pulls?state=open") == []
    assert [held["path"] for held in outcomes["three"]["held"]] == [f"memory/{REJECTED}.md"]
    assert FACTS[REJECTED] in clones["three"].read(f"memory/{REJECTED}.md")
    clones["three"].memlint("mv", REJECTED, "--personal")
    for clone in clones.values():
        assert (tip(clone), status(clone)) == (tip(lead), [])
    assert all(FACTS[name] in lead.read(f"memory/{name}.md") for name in requests)
    assert "holiday" in lead.read(f"memory/{EDITED}.md")
    lead.memlint("check", "--strict")

    clones["two"].memlint("curate", "--apply")
    branch = clones["two"].json("sync", ok=True)["proposal"]["branch"]
    number = team.ask("POST", "pulls", "two", head=branch, base="main", title="Fold the index")["number"]
    team.ask("POST", f"pulls/{number}/merge", Do="rebase")
    lead.git("pull")
    assert sorted(name for name in FACTS if f"({name}.md)" in lead.read(INDEX)) == sorted(requests)
