from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import memlint
from memlint.recall.archive.activity import log_activity
from memlint.recall.archive.period import Period
from memlint.recall.query import terms
from memlint.recall.searching.dates import period_meant
from memlint.recall.searching.question import Filters
from memlint.recall.searching.search import best_matches
from memlint.recall.searching.snippets import WIDTH, snippet
from sessions import ORIGINAL, TOKEN, Session, copy_samples
from support import Repo, note


def find(repo, query, everywhere=False, **filters):
    memlint.index(project=repo.root)
    return best_matches(repo.view(), query, 10, Filters(**filters), everywhere=everywhere)


def snippets(*args, **options):
    return [result.snippet for result in find(*args, **options)]


def test_a_conclusion_ranks_above_the_chat_that_led_to_it(repo):
    repo.store(date(2026, 3, 10), queue=note("queue", "Intro.\nWe dropped Redis for Postgres.", "decision"))
    session = Session(repo.root).say("Should we drop Redis? Redis is down again", "Drop Redis, yes.", "thanks")
    repo.memlint("index")
    first, *chat = repo.json("search", "why did we drop redis")["results"]
    assert first | {"score": 1} == {
        "kind": "note", "path": "memory/queue.md", "line": 8, "date": "2026-03-10", "type": "decision", "score": 1,
        "snippet": "We dropped Redis for Postgres.", "session": None, "uuid": None, "project": None, "agent": None,
        "shared_by": None,
    }  # fmt: skip
    assert [(hit["kind"], hit["session"], hit["date"]) for hit in chat] == [
        ("transcript", session.id, "2026-03-09")
    ] * 2


def test_a_chat_that_answers_ranks_above_a_note_that_shares_a_word(repo):
    repo.store(errors=note("errors", "Log every error."))
    Session(repo.root).say("The ECONNRESET error came from the proxy's keepalive.")
    assert find(repo, "proxy ECONNRESET error")[0].kind == "transcript"


def test_a_reply_is_found_by_its_questions_words(repo):
    Session(repo.root).say("Which port does the staging proxy use?", "It listens on port 9090.")
    Session(repo.root).say("Is that all?", "The port of call is Oslo.")
    assert snippets(repo, "staging proxy port")[-1] == "The port of call is Oslo."


def test_a_date_in_the_question_picks_the_session(repo):
    for day, cause in (("2026-02-03", "disk"), ("2026-03-09", "quota"), ("2026-05-20", "dns")):
        Session(repo.root, day).say(f"The outage was the {cause}")
    assert snippets(repo, "the outage in March")[0].endswith("quota")
    assert snippets(repo, "outage on 3 February 2026")[0].endswith("disk")


@pytest.mark.parametrize(
    ("question", "since"),
    [("in November", date(2025, 11, 1)), ("May 4th, 2024", date(2024, 5, 4)), ("on 2026-01-05", date(2026, 1, 5)),
     ("it may fail", None), ("31 February", None), ("port 2024", None)],
)  # fmt: skip
def test_the_period_that_is_meant(question, since):
    assert (period_meant(question, date(2026, 3, 9)) or Period()).since == since


@pytest.mark.parametrize("query", ["src/app.py", "rm -rf", "--no-verify", "don't", "部署", "parse header", "NOT"])
def test_anything_typed_is_found_in_notes_and_sessions(repo, query):
    text = "In src/app.py don't run rm -rf or --no-verify; parseHeader 周五不要部署生产环境"
    repo.store(rules=note("rules", text))
    Session(repo.root).say(text)
    repo.memlint("index")
    assert [hit["kind"] for hit in repo.json("search", *query.split())["results"]] == ["note", "transcript"]


def test_no_query_is_an_error(repo):
    Session(repo.root).say("a near b")
    project = repo.project()
    memlint.index(project=project)

    @given(st.text(st.sampled_from("\"'*^():-+{}\\\0 abNEAR部é\udcff"), max_size=12))
    def check(query):
        assert len(memlint.search(query, kinds=["transcript"], project=project)) <= 1

    check()


@given(st.text(max_size=600), st.text(max_size=8))
def test_a_snippet_is_short_and_on_a_real_line(text, query):
    found = snippet(text, terms(query))
    assert len(found.text) <= WIDTH + 2
    assert 1 <= found.line <= text.count("\n") + 1


def test_a_snippet_shows_where_the_words_are_closest():
    text = "A deploy.\n" + "Filler here. " * 100 + "Deploys are frozen on Fridays. " + "More. " * 100
    assert "Deploys are frozen on Fridays" in snippet(text, terms("deploy friday")).text


def test_filters(repo):
    repo.store(date(2026, 1, 5), old=note("old", "quokka one", "decision"))
    files = {"memory/new.md": note("new", "quokka two"), "sources/call.md": "quokka three\n"}
    repo.commit(files | {"memory/archive/gone.md": note("gone", "quokka four")}, date(2026, 6, 1))
    session = Session(repo.root).say("quokka five")
    log_activity(repo.project(), session.id, "quokka\nsix")

    def numbers(**filters):
        return [text.split()[1] for text in snippets(repo, "quokka", **filters)]

    assert numbers()[2:] == ["three", "four", "five", "six"]
    assert numbers(kinds=("source", "activity")) == ["three", "six"]
    assert numbers(types=("decision",)) == ["one"]
    assert numbers(period=Period(date(2026, 1, 5), date(2026, 3, 9))) == ["one", "five"]


def test_notes_are_current_without_index_and_secrets_are_masked(repo):
    assert "memlint index" in repo.memlint("search", "quokka").stderr
    repo.write({"memory/key.md": note("key", f"quokka \x1b[2J {TOKEN}")})
    printed = repo.memlint("search", "quokka").stdout
    assert "memory/key.md:7" in printed
    assert "\x1b" not in printed
    assert TOKEN[:10] not in printed


def test_a_project_sees_itself_and_all_sees_everything(tmp_path):
    files = {f"{base}memory/MEMORY.md": "# Memory\n" for base in ("", "projects/a/", "projects/b/")}
    files |= {f"projects/{scope}/memory/n.md": note("n", f"quokka note {scope}") for scope in "ab"}
    shared = Repo.create(tmp_path / "shared").write(files)
    projects = {scope: Repo.create(tmp_path / scope) for scope in "ab"}
    for scope, project in projects.items():
        project.serve_from(shared, scope)
        Session(project.root).say(f"quokka chat {scope}")
    apart = Repo.create(tmp_path / "apart").store(n=note("n", "quokka note apart"))
    apart.memlint("index")
    assert snippets(projects["a"], "quokka") == ["quokka note a", "quokka chat a"]
    (hidden,) = find(projects["b"], "quokka", kinds=("transcript",))
    projects["a"].memlint("transcript", hidden.uuid, ok=2)
    assert "quokka chat b" in projects["a"].memlint("transcript", hidden.uuid, "--all").stdout
    assert len(set(snippets(projects["a"], "quokka", everywhere=True))) == 5


def test_the_personal_store_is_searched(repo):
    repo.write({"memlint.toml": 'audience = "team"\n'}).store(me=note("me", "Likes quokkas.", "user"))
    repo.memlint("check", "--fix", ok=None)
    (result,) = find(repo, "quokka")
    assert "/personal/projects/" in result.path


def test_reading_on_from_a_hit(repo):
    copy_samples(repo.root)
    repo.memlint("index")
    command = repo.memlint("search", "saved").stdout.split("  ")[0].split()
    printed = repo.memlint(*command[1:], "-C", "1").stdout
    assert printed.index("Move staging") < printed.index("> assistant") < printed.index("I will index it next.")
    assert "later turns" in printed
    assert "git status" not in printed
    assert "git status" in repo.memlint("transcript", ORIGINAL[:8], "--tools").stdout


def test_a_mistyped_type_is_answered_with_those_in_use(repo):
    repo.store(tax=note("tax", kind="decision"))
    assert "in use here: decision." in repo.memlint("search", "tax", "--type", "decison").stderr


def test_a_description_makes_a_better_snippet_than_a_name(repo):
    repo.store(tax=note("tax", "Round each line.", description="How tax is rounded"))
    assert repo.json("search", "tax")["results"][0]["snippet"] == "description: How tax is rounded"
