"""A consultant's clients share one memory repository, and must never see a word of each other's."""

import json
import os
import shlex
import shutil
import sys

import anyio
import pytest
from hooking import SAMPLES, Host
from mcp import Client, StdioServerParameters

from sessions import Session, host_folder
from support import Repo, note, run

# Each client's marker and folder. The host files the first three's transcripts under names that overlap.
CLIENTS = {"zebrafish": "acme", "quokka": "acme-eu", "narwhal": "acme_eu", "pangolin": "initech"}
PLAIN = ("narwhal", "pangolin")
RATES = "memory/rates.md"
COMMANDS = """
    status | doctor | check | check --format sarif | check --fix --diff | index | report --output - | review HEAD
    curate --list | curate --diff | curate --format json | log | log --format json | log rates | log pricing
    blame rates | blame pricing | show pricing --at today | show {other}-plan --at today | log {other}-plan
    route | route --query 'pricing deal rate' --limit 20 | route --path src/app.py --limit 20
    search pricing deal rate plan --limit 100 | search {other} | search pricing --store {memory}/projects/{other}/memory
    transcript {session} | forget {session} --dry-run | forget --since 2020-01-01 --dry-run
    sql | sql 'select * from notes' | sql 'select * from links' | sql 'select * from events'
    sql 'select * from sessions' | sql 'select size from notes'
    verify plan | verify projects/{other}/memory/pricing.md | restore old | restore {other}-old
    mv rates day-rates | archive rates | merge pricing --into rates | mv pricing projects/{other}/memory/
    add --type reference --description 'Pricing deal' --name twin --diff | ingest call.txt --common --diff
    restore rates --at HEAD | sync
"""
TOOL_CALLS = [
    ("search", {"query": "pricing deal rate plan", "limit": 50}),
    ("read", {"note": "plan"}),
    ("read", {"note": "projects/{other}/memory/pricing.md"}),
    ("read", {"uuid": "{session}"}),
    ("route", {"query": "pricing deal", "limit": 20}),
    ("add", {"type": "reference", "description": "Pricing deal", "name": "twin"}),
    ("update", {"note": "{other}-plan", "append": "More."}),
    ("verify", {"notes": ["pricing", "plan"]}),
    ("check", {}),
    ("sql", {"query": "select * from events"}),
    ("sql", {}),
]


@pytest.fixture
def memory(tmp_path):
    memory = Repo.create(tmp_path / "memory").write({"memlint.toml": 'audience = "personal"\n'})
    return memory.store(rates=note("rates", "A day is 900."))


def client(memory, marker, is_plain=False):
    folder = memory.root.with_name(CLIENTS[marker])
    project = (Repo(folder) if is_plain else Repo.create(folder)).write({"src/app.py": f"{marker}_rate = 1\n"})
    if not is_plain:
        project.commit(message=f"Start {marker}")
    project.memlint("link", memory.root, "--scope", marker)
    store = f"projects/{marker}/memory"
    fields = {"paths": "[src/**]", f"{marker}_size": 3}
    notes = {
        "pricing": note("pricing", f"See [rates](../../../{RATES}).", "decision", f"Pricing deal {marker}", **fields),
        f"{marker}-plan": note(f"{marker}-plan", "It began yesterday. [[lost]]", status="open", tags="[handoff]"),
        f"{marker}-old": note(f"{marker}-old"),
    }
    memory.write({f"{store}/{name}.md": text for name, text in notes.items()})
    return project


def answers(project, calls):
    async def call_all():
        server = StdioServerParameters(command="memlint", args=["mcp"], cwd=project.root, env=dict(os.environ))
        async with Client(server) as agent:
            return [(await agent.call_tool(*call)).content[0].text for call in calls]

    return anyio.run(call_all)


def test_no_command_hook_or_tool_shows_another_client(memory):
    projects = {marker: client(memory, marker, marker in PLAIN) for marker in CLIENTS}
    sessions = {}
    for marker, project in projects.items():
        project.write({"call.txt": f"The pricing deal for {marker} is too dear.\n"}).memlint("ingest", "call.txt")
        sessions[marker] = Session(project.root).say(f"What is the pricing rate of {marker}?", "It is high.").id
        project.memlint("index")
    memory.write({RATES: note("rates", "A day is 950.")}).stage()
    memory.git("commit", "-q", "--no-verify", "-m", f"Rates for {', '.join(CLIENTS)}")
    for marker in CLIENTS:
        memory.stage({f"projects/{marker}/memory/{marker}-old.md": None})
        memory.git("commit", "-q", "--no-verify", "-m", f"Tidy {marker}")

    for marker, other in (("zebrafish", "quokka"), ("narwhal", "quokka")):
        project, names = projects[marker], {"other": other, "memory": memory.root, "session": sessions[other]}
        asked = [command.strip() for line in COMMANDS.format(**names).splitlines() for command in line.split("|")]
        printed = {}
        for sample in sorted(SAMPLES.glob("*.json")):
            printed[sample.stem] = json.dumps(Host(project).answer(sample.stem))
        printed["prompt"] = Host(project, "second").prompt("What is the pricing deal?")
        printed["read"] = Host(project, "third").read("src/app.py")
        for command in filter(None, asked):
            done = project.memlint(*shlex.split(command), ok=None)
            printed[command] = done.stdout + done.stderr
        calls = json.loads(json.dumps(TOOL_CALLS).replace("{other}", other).replace("{session}", sessions[other]))
        printed |= zip(map(str, calls), answers(project, calls), strict=True)

        assert marker in printed["read"]
        assert marker in printed["sql 'select * from sessions'"]
        # An error may repeat what was typed.
        leaks = {
            asked: text
            for asked, text in printed.items()
            for m in CLIENTS.keys() - {marker}
            if m in text and m not in asked
        }
        assert not leaks
        assert not any(f"deal {other}" in text or f"of {other}" in text for text in printed.values())


def test_a_write_from_a_scopes_folder_stays_in_that_scope(tmp_path, memory):
    client(memory, "zebrafish")
    (tmp_path / "call.txt").write_text("They want a discount.\n")
    inside = Repo(memory.root / "projects/zebrafish")
    added = inside.json("add", "--type", "reference", "--description", "Their VPN")
    filed = inside.json("ingest", tmp_path / "call.txt")
    assert all(path.startswith("projects/zebrafish/") for path in added["files"] + filed["files"])

    assert "--common" in memory.memlint("ingest", tmp_path / "call.txt", ok=1).stderr
    printed = memory.memlint("ingest", tmp_path / "call.txt", "--common").stdout
    assert "Filed call.txt as sources/" in printed
    assert "every project sees it" in printed


def test_the_top_level_gains_no_link_to_a_clients_note(memory):
    project = client(memory, "zebrafish")
    memory.write({"memory/terms.md": note("terms", "See [fees](fees.md)."), "memory/fees.md": note("fees")})
    link = "See [it](../projects/zebrafish/memory/zebrafish-plan.md)."
    for command in (("add", "--update", "rates", "--append", link), ("mv", "fees", "projects/zebrafish/memory/")):
        assert "every project reads" in project.memlint(*command, ok=1).stderr
    assert not any("zebrafish" in file.read_text() for file in memory.root.glob("memory/*.md"))
    assert "every project sees it" in project.memlint("add", "--update", "rates", "--append", "Plus tax.").stdout


@pytest.mark.parametrize(
    ("first", "second", "is_shared"),
    [
        ("git@git.acme.invalid:platform/app.git", "git@git.globex.invalid:platform/app.git", False),
        ("https://host.invalid/acme/web/_git/app", "https://host.invalid/globex/web/_git/app", False),
        ("git@host.invalid:acme/app.git", "https://me@host.invalid/Acme/app/", True),
        ("ssh://git@host.invalid:2222/acme/app.git", "https://host.invalid/acme/app", True),
    ],
)
def test_personal_notes_follow_the_whole_remote(tmp_path, first, second, is_shared):
    projects = [Repo.create(tmp_path / name).write({"memlint.toml": 'audience = "team"\n'}) for name in "ab"]
    for project, url in zip(projects, (first, second), strict=True):
        project.store(ports=note("ports")).git("remote", "add", "origin", url)
    projects[0].memlint("add", "--type", "user", "--description", "My zebrafish login")
    assert bool(projects[1].json("search", "zebrafish")["results"]) == is_shared


def test_the_sessions_of_a_project_that_moved_out_stay_its_own(tmp_path, repo):
    inner = Repo.create(repo.root / "client")
    Session(inner.root).say("The zebrafish deal")
    inner.memlint("index")
    shutil.move(inner.root, tmp_path / "client")
    assert repo.json("index")["sessions"] == 0


def test_index_tells_of_a_transcript_that_it_cannot_open(repo):
    Session(repo.root).say("Hello")
    (host_folder(repo.root) / "lost.jsonl").symlink_to("nowhere")
    assert repo.json("index")["sessions"] == 1
    assert "Could not open 1 transcript" in repo.memlint("index").stdout


def test_after_index_the_first_route_reads_no_note(repo):
    repo.write({"src/tax.py": "round_line = 1\n"}).store(tax=note("tax", "Use `round_line`.")).memlint("index")
    script = """
import memlint
routes = memlint.route(["src/tax.py"], "round_line", project=memlint.ProjectOptions(progress=print))
print(*(route.path for route in routes))
"""
    assert run(repo.root, sys.executable, "-c", script).stdout == "memory/tax.md\n"
