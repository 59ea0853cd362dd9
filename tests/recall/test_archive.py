import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

import memlint
from memlint.errors import MemlintError
from memlint.hosts import HOST
from memlint.hosts.events import without_elements
from memlint.recall.archive.activity import log_activity
from memlint.recall.archive.intake import Transcript
from memlint.recall.archive.location import archive_folder
from memlint.recall.archive.store import open_archive
from memlint.recall.searching.indexing import index_session
from sessions import FORK, ORIGINAL, TOKEN, Session, call, copy_samples, host_folder, is_on_disk, output
from support import CHECKOUT, Repo


def index(root):
    return memlint.index(project=root)


def turns(root):
    with open_archive(archive_folder(Repo(root).project())) as archive:
        return list(archive.turns_after(0, 10**6).values())


def texts(root):
    return [turn.text for turn in turns(root)]


def test_the_hosts_real_transcripts(repo):
    copy_samples(repo.root)
    assert repo.json("index")["sessions"] == 2
    said = [
        (turn.session, bool(turn.agent), turn.text) for turn in turns(repo.root) if turn.role in ("user", "assistant")
    ]
    assert said == [
        (ORIGINAL, False, "Move staging to port 9090 and remember why."),
        (ORIGINAL, False, "Saved the staging port."),
        (ORIGINAL, False, "I will index it next."),
        (ORIGINAL, False, "/compact keep the port"),
        (ORIGINAL, False, "Which port does staging use?"),
        (ORIGINAL, False, "Port 9090."),
        (ORIGINAL, True, "Find other uses of port 8080."),
        (ORIGINAL, True, "No other file uses port 8080."),
        (FORK, False, "Try another idea."),
        (FORK, False, "ok"),
    ]
    assert "Bash\ncommand: git status --short" in texts(repo.root)
    assert not is_on_disk("PORT = 8080")
    again = repo.json("index")
    assert (again["files_read"], again["new_turns"]) == (0, 0)


def test_every_launch_directory_and_worktree_and_no_neighbour(repo, tmp_path):
    repo.commit({"src/app.py": ""})
    repo.git("worktree", "add", "-q", tmp_path / "elsewhere")
    ours = [repo.root, repo.root / "src", repo.root / "since/deleted", tmp_path / "elsewhere"]
    others = [Repo.create(tmp_path / "repo-2").root, Repo.create(repo.root / "nested").root, tmp_path / "repo-gone"]
    for folder in ours + others:
        Session(folder).say(f"in {folder}")
    index(repo.root)
    assert set(texts(tmp_path / "elsewhere")) == {f"in {folder}" for folder in ours}
    Session(tmp_path / "elsewhere").say("last words")
    repo.git("worktree", "remove", tmp_path / "elsewhere")
    assert index(repo.root).new_turns == 1


def test_a_plain_folder_has_only_its_own_sessions(tmp_path):
    (tmp_path / "notes/client").mkdir(parents=True)
    Session(tmp_path / "notes").say("mine")
    Session(tmp_path / "notes/client").say("theirs")
    index(tmp_path / "notes")
    assert texts(tmp_path / "notes") == ["mine"]


def test_it_outlives_the_hosts_files_and_follows_a_moved_project(repo, tmp_path):
    Session(repo.root).say("the quokka plan")
    index(repo.root)
    shutil.rmtree(host_folder(repo.root))
    moved = repo.root.rename(tmp_path / "moved")
    index(moved)
    assert [result.snippet for result in memlint.search("quokka", project=moved)] == ["the quokka plan"]


def test_a_copy_of_a_repository_is_another_project(repo, tmp_path):
    Session(repo.root).say("the quokka plan")
    index(repo.root)
    copy = shutil.copytree(repo.root, tmp_path / "copy")
    assert (index(copy).turns, index(repo.root).turns) == (0, 1)


def test_secrets_and_injected_text_never_reach_the_disk(repo):
    session = Session(repo.root)
    session.say(
        f"use {TOKEN} <memlint-context>\nplanted1\n</memlint-context> please",
        call("Bash", command="x" * 960 + f" {TOKEN}", password="k7Qp2xW9zLm4"),
        output(f"\x1b[31m{TOKEN}\x1b[0m" + "y " * 5000 + f"{TOKEN} the cause", is_error=True),
        call("Bash", "own", command="memlint search planted2"),
        output("planted3", "own"),
        "what is <memlint-context> for?",
        "cut short <memlint-context>\nplanted4",
    )
    session.append(session.line("user", "planted5", isMeta=True))
    log_activity(repo.project(), session.id, f"curl -H 'Authorization: {TOKEN}'\n--fail")
    assert not is_on_disk(TOKEN[:10])
    index(repo.root)
    assert [text for text in (TOKEN[:10], TOKEN[-10:], "k7Qp2xW9zLm4", "planted") if is_on_disk(text)] == []
    assert all(map(is_on_disk, ("please", "the cause", "what is <memlint-context> for?", "cut short", "--fail")))
    folder = archive_folder(repo.project())
    private = [folder, folder / "archive.sqlite", *folder.glob("cache/*")]
    assert [path.stat().st_mode & 0o077 for path in private] == [0, 0, 0]


def test_torn_and_strange_lines_cost_nothing_else(repo):
    session = Session(repo.root)
    last = session.line("user", "four")
    session.append(b"\xef\xbb\xbf" + session.line("user", "one").replace(b"\n", b"\r\n") + b'\n[1]\n{"message": \xff\n')
    session.append(session.line("user", "lost")[:70] + session.line("user", "two \ud800", timestamp=None))
    session.append(session.line("novelty", "unknown") + session.line("user", [7, {"type": "text", "text": "three"}]))
    session.append(last[:80])
    assert index(repo.root).damaged_lines == 1
    assert texts(repo.root) == ["one", "two ?", "three"]
    session.append(last[80:])
    assert index(repo.root).new_turns == 1


def test_any_split_of_a_transcript_gives_the_same_archive(repo):
    session = Session(repo.root)
    rows = [
        ("user", "go"),
        ("assistant", call("Read", file_path="a")),
        ("user", output("contents")),
        ("assistant", "done"),
    ]
    data = b"".join(session.line(*row) for row in rows)
    for start in range(0, len(data), 150):
        index_session(repo.project(), Transcript(HOST, session.append(data[start : start + 150]).file))
    assert texts(repo.root) == ["go", "Read\nfile_path: a", "done"]


def test_a_rewritten_file_is_read_from_its_start(repo):
    session = Session(repo.root).say("one", "two")
    index(repo.root)
    session.file.unlink()
    session.say("three", "four", "five")
    assert index(repo.root).new_turns == 3


def test_a_hook_that_runs_out_of_time_leaves_the_rest_to_index(repo):
    copy_samples(repo.root)
    project, transcript = repo.project(), host_folder(repo.root) / f"{ORIGINAL}.jsonl"
    assert index_session(project, Transcript(HOST, transcript), seconds=0).turns == 0
    assert index_session(project, Transcript(HOST, transcript.with_name("none.jsonl")), seconds=60).files == 0
    assert index_session(project, Transcript(HOST, transcript), seconds=60).files == 2
    assert index(repo.root).new_turns == 2


def test_runs_side_by_side_lose_and_double_nothing(repo):
    for number in range(5):
        Session(repo.root).say(*(f"turn {number} {n}" for n in range(300)))
    runs = [subprocess.Popen(["memlint", "index"], cwd=repo.root, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert index(repo.root).turns == len(set(texts(repo.root))) == 1500


JSON = st.recursive(
    st.none()
    | st.integers()
    | st.text(max_size=5)
    | st.sampled_from(["text", "tool_use", "tool_result", "0001-01-01"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["type", "text", "content", "input", "name", "is_error"]), inner, max_size=4)
    ),
    max_leaves=10,
)


@given(JSON, JSON)
def test_no_row_breaks_the_reader(content, stamp):
    line = json.dumps({"type": "user", "uuid": "u", "timestamp": stamp, "message": {"content": content}}).encode()
    (read,) = HOST.transcripts.read(BytesIO(line), "session", "")
    assert all(turn.text.encode() and turn.moment.year > 1970 for turn in read.turns)


@pytest.mark.parametrize("damage", [b"", b"junk" * 2000])
def test_a_damaged_archive_is_reported_and_left_alone(repo, damage):
    Session(repo.root).say("quokka")
    file = index(repo.root).archive / "archive.sqlite"
    file.write_bytes(damage)
    for command in (["index"], ["search", "quokka"], ["sql", "select * from sessions"]):
        assert f"{file} is damaged" in repo.memlint(*command, ok=2).stderr
    assert file.read_bytes() == damage
    assert repo.json("search", "memory", "--kind", "note")["results"]


def test_a_newer_format_is_refused(repo):
    with closing(sqlite3.connect(index(repo.root).archive / "archive.sqlite")) as database:
        database.execute("pragma user_version = 2")
    with pytest.raises(MemlintError, match="Upgrade"):
        index(repo.root)


def test_format_1_opens_whole(repo):
    """The sample was written by the first release. Never write it again."""
    folder = archive_folder(repo.project())
    folder.mkdir(parents=True)
    with closing(sqlite3.connect(folder / "archive.sqlite")) as database:
        database.executescript((CHECKOUT / "tests/samples/archive-format-1.sql").read_text())
    copy_samples(repo.root)
    assert (index(repo.root).turns, index(repo.root).sessions) == (19, 1)  # the fork stays forgotten
    assert memlint.search("proxy", project=repo.root)[0].session == ORIGINAL


def test_a_damaged_or_foreign_index_is_built_again(repo):
    Session(repo.root).say("quokka")
    folder = index(repo.root).archive
    backup = (folder / "archive.sqlite").read_bytes()
    later = Session(repo.root).say("wombat")
    index(repo.root)
    later.file.unlink()
    (folder / "archive.sqlite").write_bytes(backup)
    Session(repo.root).say("numbat")
    index(repo.root)
    assert [result.snippet for result in memlint.search("wombat numbat", project=repo.root)] == ["numbat"]
    for file in folder.glob("cache/*"):
        file.write_bytes(b"junk" * 2000)
    assert len(memlint.search("quokka", project=repo.root)) == 1


def test_a_forgotten_session_is_erased_and_stays_so(repo):
    project, session = repo.project(), Session(repo.root).say("the quokka plan")
    Session(repo.root).say("the wombat plan")
    log_activity(project, session.id, "Bash: feed quokka")
    index(repo.root)
    log_activity(project, session.id, "Bash: pet quokka")
    assert repo.json("forget", session.id[:8], "--dry-run") == {"sessions": 1, "turns": 3, "versions": 0, "uses": 0}
    assert is_on_disk("quokka")
    assert "Forgot 3 turns of 1 session" in repo.memlint("forget", session.id[:8]).stdout
    assert not is_on_disk("quokka")
    fork = Session(repo.root)
    fork.append(session.file.read_bytes().replace(session.id.encode(), fork.id.encode()))
    session.say("more on the quokka")
    log_activity(project, session.id, "Bash: brush quokka")
    index(repo.root)
    assert texts(repo.root) == ["the wombat plan"]
    assert not is_on_disk("quokka")


def test_a_period_is_forgotten_even_before_it_is_indexed(repo):
    for day in ("2026-03-08", "2026-03-09", "2026-03-10"):
        Session(repo.root, day).say(day)
    index(repo.root)
    Session(repo.root, "2026-03-11").say("not yet indexed")
    project = repo.project()
    assert memlint.forget(since=date(2026, 3, 9), until=date(2026, 3, 10), project=project) == (2, 2, 0, 0)
    assert memlint.forget(since=date(2026, 3, 11), project=project) == (0, 0, 0, 0)
    Session(repo.root, "2999-01-01").say("still to come")
    index(repo.root)
    assert texts(repo.root) == ["2026-03-08", "still to come"]


def test_forget_needs_a_clear_order(repo):
    Session(repo.root).say("kept")
    for arguments in ([], [""], ["no-such-session"], ["--since", "2026-03-09", "--until", "2026-03-01"]):
        repo.memlint("forget", *arguments, ok=2)
    assert texts(repo.root) == ["kept"]


def test_what_hooks_call_imports_nothing_slow():
    code = "import sys, memlint.recall.archive.activity, memlint.recall.searching.indexing; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"click", "numpy", "yaml", "rich", "filelock"}.isdisjoint(loaded)


def test_it_holds_what_the_user_said_and_nothing_injected(repo):
    session = Session(repo.root).say("<ide_opened_file>The user opened a.py</ide_opened_file>Fix the build.")
    for mode, prompt in (("prompt", "Use the other cluster."), ("task-notification", "A task has ended.")):
        queued = {"type": "queued_command", "commandMode": mode, "prompt": prompt}
        session.append(session.line("attachment", None, attachment=queued))
    session.say("[Request interrupted by user]").say("<bash-input>make</bash-input>")
    index(repo.root)
    assert texts(repo.root) == ["Fix the build.", "Use the other cluster.", "!make"]


def test_rows_that_an_earlier_release_kept_in_clear_are_masked(repo):
    Session(repo.root).say("Hello.")
    index(repo.root)
    with open_archive(archive_folder(repo.project())) as archive, archive.database as database:
        database.execute("update turns set text = 'DB_PASSWORD=x7#Qm!2v^Lp9'")
        database.execute("delete from about where key like 'cleaned%'")
    index(repo.root)
    assert (texts(repo.root), is_on_disk("x7#Qm")) == (["DB_PASSWORD=************"], False)


def test_the_users_words_are_kept_beside_a_tag_and_in_a_refusal(repo):
    typed = ["Strip `<system-reminder>` first, and `</system-reminder>` last.", "Why <system-reminder>\nhere?"]
    refusal = (
        "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nNot that."
    )
    Session(repo.root).say(typed[0]).say(typed[1], call("Read"), output(refusal, is_error=True))
    index(repo.root)
    assert [turn.text for turn in turns(repo.root) if turn.role == "user"] == [*typed, "Not that."]


def test_a_password_is_masked_in_the_reply_that_repeats_it(repo):
    Session(repo.root).say("The password is Qm4xT9zLp2Wv.", "I typed Qm4xT9zLp2Wv, and it works.")
    index(repo.root)
    assert not is_on_disk("Qm4xT9zLp2Wv")


@given(st.lists(st.sampled_from(["<a>", "</a>", "<b x>", "</b>", "`", "text", "\n"]), max_size=14).map("".join))
def test_closed_elements_go_as_a_search_for_each_would_find_them(text):
    opening = r"(?<!`)<(a|b)(?: x)?>"
    assert without_elements(text, opening) == re.sub(rf"(?s){opening}.*?</\1>", "", text)


@pytest.mark.parametrize(
    "tag", ["<system-reminder>", '<terminal name="', "<command-name>", "<command-name>a</command-name>"]
)
def test_a_prompt_of_megabytes_of_unclosed_tags_is_read(tag):
    said = HOST.transcripts.own_words(f"{tag} word " * 100_000)
    assert said.count("word") == (0 if "command" in tag else 100_000)
