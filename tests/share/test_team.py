"""Several people's proposals, merged as a forge would: by plain git."""

import itertools
import time

import pytest
from hooking import Host
from sharing import add, edit, everything, hook, shown, status, synced, tip

import memlint
from support import INDEX, Repo, note

PORTS, CACHE = "memory/ports.md", "memory/cache.md"


class Forge:
    def __init__(self, clone):
        self.clone = clone

    def merge(self, branch, how="--squash", delete=True):
        git = self.clone.git
        git("pull", "--prune")
        if how == "--rebase":
            git("cherry-pick", f"main..origin/{branch}")
        else:
            git("merge", how, "--no-commit", f"origin/{branch}")
            self.clone.commit()
        git("push", "origin", "main", *[f":{branch}"] * delete, env={"ADMIN": "1"})

    def amend(self, branch, path, old, new):
        self.clone.git("fetch")
        self.clone.git("switch", branch)
        edit(self.clone, path, old, new).commit()
        self.clone.git("push")
        self.clone.git("switch", "main")

    def close(self, branch):
        self.clone.git("push", "origin", f":{branch}")

    def commit(self, files):
        self.clone.git("pull")
        self.clone.commit(files)
        self.clone.git("push", env={"ADMIN": "1"})


@pytest.fixture(params=["beside code", "protected"])
def forge(request, remote, there):
    forge = Forge(there)
    if request.param == "beside code":
        forge.commit({"app.py": "TRAYS = 6\n"})
    hook(remote, "pre-receive", '[ -n "$ADMIN" ] || ! grep -q refs/heads/main')
    return forge


@pytest.fixture
def author(forge, remote, tmp_path):
    clone = remote.clone(tmp_path / "author")
    clone.memlint("init")
    return clone


def notes_in(proposal):
    return [change.path for change in proposal.changes if "+" not in change.path]


def commit_own_work(author):
    """Commit one file, and leave the notes as they are."""
    author.write({"notes.txt": "Mine.\n"}).git("add", "notes.txt")
    author.git("commit", "-qm", "Mine")


def propose(repo, name, body=None, **fields):
    return memlint.sync(name, project=add(repo, name, body, **fields).root).proposal.branch


@pytest.mark.parametrize("how", ["--squash", "--no-ff", "--rebase"])
def test_proposals_merge_in_any_order_and_each_note_stays_listed(forge, author, here, remote, how):
    branches = [propose(author, "cache"), propose(author, "proxy"), synced(add(here, "lunch")).proposal.branch]
    forge.commit({INDEX: shown(remote, INDEX) + "- [by-hand](by-hand.md)\n", "memory/by-hand.md": note("by-hand")})
    assert synced(add(here, "deploys")).proposal.branch == branches[2]
    there = forge.clone
    for order in itertools.permutations(branches):
        there.git("fetch")
        there.git("switch", "--detach", "origin/main")
        for branch in order:
            there.git("merge", "--no-edit", f"origin/{branch}")
    there.git("switch", "main")
    for branch in reversed(branches):
        forge.merge(branch, how, delete=how == "--squash")
    for clone in (author, here):
        outcome = synced(clone)
        assert (outcome.status, outcome.held, status(clone), tip(clone)) == ("synced", [], [], tip(remote))
    assert here.findings() == []
    listed = [file.path for file in memlint.status(project=here.root).always_loaded]
    assert len(listed) == 5
    memlint.tidy(project=here.root)
    forge.merge(synced(here).proposal.branch, how)
    assert sorted(file.name for file in (there.root / "memory").glob("MEMORY*")) == ["MEMORY.md"]
    assert all(there.read(INDEX).count(f"({name}.md)") == 1 for name in ("cache", "proxy", "lunch", "deploys"))


def test_a_topic_takes_what_is_not_yet_proposed_and_an_edit_follows_its_note(forge, author):
    first = synced(add(author, "cache"), topic="Caching").proposal
    second = synced(edit(add(author, "proxy"), PORTS, "8080", "8081"), topic="network").proposal
    assert "-caching-" in first.branch
    assert notes_in(second) == ["memory/proxy.md", PORTS]
    outcome = synced(edit(add(author, "lunch"), CACHE, "Facts", "Truths"))
    assert [(notes_in(proposal), proposal.updated) for proposal in outcome.proposals] == [
        ([CACHE], True),
        (["memory/proxy.md", PORTS], False),
        (["memory/lunch.md"], True),
    ]


def test_a_named_note_leaves_the_others_and_takes_its_own_index_line(forge, author, remote):
    memlint.archive("queue", project=author.root)
    edit(edit(author, PORTS, "8080", "8081"), INDEX, "[ports]", "[The ports]")
    (proposal,) = memlint.sync("ports", project=author.root).proposals
    assert shown(remote, INDEX, proposal.branch) == "- [The ports](ports.md)\n- [queue](queue.md)\n"
    forge.merge(proposal.branch)
    forge.merge(synced(author).proposal.branch)
    assert (synced(author).status, author.read(INDEX), status(author)) == ("synced", "- [The ports](ports.md)\n", [])


def test_a_note_that_links_into_another_proposal_waits_for_it(forge, author):
    branch = propose(author, "cache")
    outcome = synced(add(author, "proxy", "It fills the [cache](cache.md)."))
    assert ([notes_in(p) for p in outcome.proposals], [h.rule for h in outcome.held]) == ([[CACHE]], ["waits"])
    forge.merge(branch)
    assert notes_in(synced(author).proposal) == ["memory/proxy.md"]


def test_a_rejected_note_stays_here_until_it_is_reworded_or_named(forge, author, remote):
    forge.close(synced(edit(add(author, "cache", "It holds all our pages."), PORTS, "8080", "1")).proposal.branch)
    memlint.verify("cache", project=author.root)
    outcome = synced(add(author, "proxy"))
    assert (notes_in(outcome.proposal), outcome.fails) == (["memory/proxy.md"], False)
    assert [(held.path, held.rule) for held in outcome.held] == [(CACHE, "declined"), (PORTS, "declined")]
    forge.merge(outcome.proposal.branch)
    assert (synced(author).proposals, "our pages" in author.read(CACHE)) == ([], True)
    assert "our pages" not in remote.git("log", "--all", "--patch").stdout
    assert notes_in(synced(edit(author, PORTS, "on 1", "on 2")).proposal) == [PORTS]
    assert notes_in(memlint.sync("cache", project=author.root).proposal) == [CACHE]


def test_a_rejected_note_is_not_pushed_past_its_reviewers(here, there, remote):
    Forge(there).close(synced(add(here, "cache"), propose=True).proposal.branch)
    synced(add(here, "proxy"))
    assert (shown(remote, CACHE), "proxy" in shown(remote, INDEX), "cache" in everything(remote)) == ("", True, False)


def test_a_note_that_is_deleted_by_hand_takes_its_line_along(forge, author):
    propose(author, "cache")
    outcome = synced(author.write({CACHE: None}))
    assert (outcome.held, status(author)) == ([], [])


def wait_until_put_back(clone):
    deadline = time.monotonic() + 60
    while (clone.root / ".git/memlint/sync/aside.json").exists() and time.monotonic() < deadline:
        time.sleep(0.1)


PULLS = pytest.mark.parametrize("how", [[], ["--rebase"], ["--ff-only"]], ids=["plain", "rebase", "ff"])


@PULLS
def test_a_pull_works_while_a_proposal_is_open_and_once_it_is_merged(forge, author, remote, how):
    forge.commit({PORTS: note("ports", "Staging listens on 8080.\n\nOne.\n\nTwo.\n\nThree.")})
    author.git("pull")
    add(edit(author, PORTS, "8080", "8081"), "cache", "It holds pages.\n\nIt is emptied each night.")
    branch = synced(author).proposal.branch
    edit(forge.clone, PORTS, "Three", "Four")
    forge.commit({INDEX: shown(remote, INDEX) + "- [b](b.md)\n", "memory/b.md": note("b")})
    author.git("pull", *how)
    assert all(text in author.read(PORTS) for text in ("8081", "Four"))
    assert synced(author).proposal.branch == branch
    forge.amend(branch, CACHE, "pages", "images")
    forge.merge(branch)
    edit(author, CACHE, "each night", "each hour").git("pull", *how)
    assert (tip(author), status(author)) == (tip(remote), [f" M {CACHE}"])
    assert "images.\n\nIt is emptied each hour" in author.read(CACHE)
    forge.merge(synced(author).proposal.branch)
    author.git("pull", *how)
    assert (status(author), synced(author).status) == ([], "synced")
    assert not (author.root / ".git/hooks/reference-transaction").exists()
    assert "autostash" not in author.read(".git/config").lower()


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_a_pull_works_on_top_of_commits_of_its_own(forge, author, how):
    branch = propose(author, "cache")
    commit_own_work(author)
    forge.merge(branch)
    author.git("pull", how, "--no-edit")
    assert (status(author), (author.root / CACHE).exists()) == ([], True)


def test_a_pull_that_fails_for_another_reason_gives_the_notes_back(forge, author):
    forge.merge(propose(author, "cache"))
    forge.commit({"notes.txt": "Theirs.\n"})
    edit(author, CACHE, "Facts", "Truths").write({"notes.txt": "Mine.\n"})
    assert "notes.txt" in author.git("pull", ok=1).stderr
    wait_until_put_back(author)
    assert "Truths" in author.read(CACHE)


def test_what_a_reviewer_dropped_is_not_proposed_again_after_a_pull(forge, author):
    branch = synced(add(add(author, "cache"), "lunch")).proposal.branch
    forge.clone.git("fetch")
    forge.clone.git("switch", branch)
    forge.clone.commit({"memory/lunch.md": None, "memory/MEMORY+lunch.md": None})
    forge.clone.git("push")
    forge.clone.git("switch", "main")
    forge.merge(branch)
    author.git("pull")
    outcome = synced(author)
    assert (outcome.proposals, [held.path for held in outcome.held]) == ([], ["memory/lunch.md"])


def test_another_programs_hook_is_left_alone(forge, author):
    hook(author, "reference-transaction", "exit 0")
    propose(author, "cache")
    author.memlint("uninstall")
    assert author.read(".git/hooks/reference-transaction") == "#!/bin/sh\nexit 0\n"
    assert not (author.root / ".git/hooks/pre-rebase").exists()


AHEAD = {
    "a path": note("oven", "The timer is in `src/timer.py`."),
    "a name": note("oven", "Call `start_timer()` before each batch."),
    "a value": note("oven", "We keep `MAX_TRAYS = 9`."),
    "a trigger": note("oven", "Mind the drift.", paths="[src/timer.py]"),
}


@pytest.mark.parametrize("where", ["uncommitted", "checked out", "pushed", "left"])
@pytest.mark.parametrize("text", AHEAD.values(), ids=AHEAD)
def test_a_note_waits_for_its_code(here, there, remote, text, where):
    forge = Forge(there)
    forge.commit({"src/oven.py": "MAX_TRAYS = 6\n"})
    here.git("pull")
    here.git("switch", "-c", "timer")
    code = {"src/oven.py": "MAX_TRAYS = 9\n", "src/timer.py": "def start_timer():\n    pass\n"}
    (here.write if where == "uncommitted" else here.commit)(code)
    if where == "pushed":
        here.git("push", "-u", "origin", "timer")
    if where == "left":
        here.git("switch", "main")
    add(add(here, "oven").write({"memory/oven.md": text}), "cache", "See `src/oven.py`, and `no_such_thing()`.")
    outcome = synced(here)
    assert (notes_in(outcome.proposal), outcome.upstream) == ([CACHE], "origin/main")
    assert ([(held.path, held.rule) for held in outcome.held], outcome.fails) == ([("memory/oven.md", "waits")], False)
    assert "timer" not in remote.git("diff", "main", outcome.proposal.branch).stdout
    forge.commit(code)
    assert notes_in(synced(here).proposal) == [CACHE, "memory/oven.md"]


def test_a_linked_note_waits_for_its_code_too(here, remote, tmp_path):
    origin = Repo.create(tmp_path / "origin")
    origin.commit({"app.py": ""})
    project = origin.clone(tmp_path / "project").write({"src/timer.py": ""})
    project.serve_from(here, None)
    add(here, "oven", "The timer is in `src/timer.py`.")
    assert [held.rule for held in synced(project).held] == ["waits"]
    origin.commit({"src/timer.py": ""})
    project.git("fetch")
    assert (synced(project).held, "timer" in shown(remote, "memory/oven.md")) == ([], True)


INDEXES = {
    "no last line end": "# Memory\n\n- [ports](ports.md)\n- [queue](queue.md)",
    "windows": "\ufeff# Memory\r\n\r\n- [ports](ports.md)\r\n- [queue](queue.md)\r\n",
    "headings": "# Memory\n\n## Network\n\n- [ports](ports.md)\n\n## Jobs\n\n- [queue](queue.md)\n",
    "table": "# Memory\n\n| Note | About |\n|---|---|\n| [ports](ports.md) | a |\n| [queue](queue.md) | b |\n",
    "wikilinks": "1. [[ports]]\n2. [[queue]]\n",
}


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_a_line_leaves_any_index_as_it_was_and_comes_back_to_its_place(here, there, index):
    forge = Forge(there)
    forge.commit({INDEX: index})
    here.git("pull")
    memlint.add("decision", "Invoices are sent on Fridays", name="invoices", project=here.root)
    listed = here.read(INDEX)
    branch = synced(here, propose=True).proposal.branch
    assert here.read(INDEX) == index
    forge.merge(branch)
    assert there.findings() == []
    memlint.tidy(project=there.root)
    assert there.read(INDEX).split() == listed.split()


def test_a_teammates_same_line_is_not_taken_for_a_merge(forge, author):
    same = "Production listens on 443."
    synced(edit(author, PORTS, "8080.", f"8080.\n{same}\nThe admin port is closed."))
    forge.commit({PORTS: forge.clone.read(PORTS).replace("8080.", f"8080.\n{same}")})
    author.git("pull")
    assert notes_in(synced(author).proposal) == [PORTS]
    assert "admin port" in author.read(PORTS)


def test_a_teammates_namesake_is_not_taken_for_a_merge(forge, author, here):
    closed = synced(add(add(author, "cache", "It holds all our pages."), "lunch")).proposal.branch
    theirs = here.write({CACHE: note("cache", "It is kept in Redis.", description="Where things are cached")})
    forge.merge(synced(theirs).proposal.branch)
    forge.close(closed)
    outcome = synced(author)
    assert (author.root / "memory/lunch.md").exists()
    assert "all our pages" in "".join(file.read_text() for file in author.root.glob("memory/cache*"))
    assert outcome.proposals == []


def test_a_named_note_stays_proposed_though_its_code_is_not_merged(here, there):
    Forge(there).commit({"app.py": ""})
    here.git("pull")
    branch = propose(here.write({"src/timer.py": ""}), "oven", "The timer is in `src/timer.py`.")
    assert [(each.branch, each.updated) for each in synced(here).proposals] == [(branch, False)]


@pytest.mark.parametrize("take_in", ["sync", "pull"])
def test_a_reviewers_correction_of_one_line_stands(forge, author, take_in):
    branch = synced(edit(author, PORTS, "8080.", "8080.\nFridays are fine for deploys as well.")).proposal.branch
    forge.amend(branch, PORTS, "are fine", "are NOT fine")
    forge.merge(branch)
    if take_in == "pull":
        author.git("pull")
    outcome = synced(author)
    assert (outcome.held, outcome.proposals, status(author), "NOT" in author.read(PORTS)) == ([], [], [], True)


@pytest.mark.parametrize("take_in", ["sync", "pull"])
@pytest.mark.parametrize(
    ("verb", "new"), [(["archive"], "memory/archive/cache.md"), (["mv", "caching"], "memory/caching.md")]
)
def test_a_note_can_be_moved_before_its_merge_is_taken_in(forge, author, take_in, verb, new):
    forge.merge(propose(author, "cache"))
    author.memlint(verb[0], "cache", *verb[1:])
    if take_in == "pull":
        author.git("pull")
    forge.merge(synced(author).proposal.branch)
    assert ([path.exists() for path in (forge.clone.root / CACHE, forge.clone.root / new)], forge.clone.findings()) == (
        [False, True],
        [],
    )
    forge.merge(propose(author, "cache", "Another matter.", description="Something else"))
    assert forge.clone.findings() == []


@pytest.mark.parametrize("how", ["rebase", "merge"])
def test_an_aborted_pull_gives_later_edits_back(forge, author, how):
    branch = propose(author, "cache")
    commit_own_work(author)
    forge.merge(branch)
    forge.commit({"notes.txt": "Theirs.\n"})
    edit(author, CACHE, "Facts", "Truths").git("pull", f"--rebase={how == 'rebase'}".lower(), ok=1)
    time.sleep(2)
    author.git(how, "--abort")
    wait_until_put_back(author)
    assert "Truths" in author.read(CACHE)


def test_a_declined_commit_is_not_pushed_nor_a_declined_line_or_note_proposed_by_the_way(here, there, remote):
    add(edit(here, PORTS, "8080.", "8080.\nDeploy on Fridays."), "cache", "It holds all our pages.").commit()
    Forge(there).close(synced(here, propose=True).proposal.branch)
    assert "declined" in " ".join(synced(here).notices)
    memlint.move("cache", "pages", project=edit(here, PORTS, "Staging", "Test").root)
    synced(here, propose=True)
    assert not any(text in everything(remote) for text in ("Fridays", "our pages"))


def test_a_note_that_is_committed_on_a_branch_leaves_it_clean_and_stays_proposed(here, there, remote):
    Forge(there).commit({"app.py": ""})
    here.git("pull")
    here.git("switch", "-c", "feature")
    add(here, "cache").commit()
    branch = synced(here).proposal.branch
    assert (status(here), shown(remote, INDEX, branch)) == ([], shown(remote, INDEX))
    add(here, "proxy")
    synced(here)
    here.commit()
    here.git("switch", "main")
    assert notes_in(synced(add(here, "lunch")).proposal) == [CACHE, "memory/lunch.md", "memory/proxy.md"]
    Forge(there).merge(branch)
    assert there.findings() == []
    here.git("pull")
    here.git("switch", "feature")
    assert (synced(here).proposals, status(here)) == ([], [])


def test_the_agent_starts_with_the_lines_that_are_apart(here):
    here.memlint("link")
    synced(add(add(here, "cache"), "proxy"), propose=True)
    start = Host(here).start()
    assert "MEMORY+*.md:\n- [cache](cache.md)\n- [proxy](proxy.md)" in start
    assert "[ports]" not in start  # the host loads the index itself
