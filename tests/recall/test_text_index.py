import random
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlint.memory.view import View
from memlint.recall.query import TOKENIZER, any_of, indexable, terms
from memlint.recall.text_index import TextIndex
from memlint.storage.layout import Role
from support import note


def found(memory, typed, **options):
    return [hit.path for hit in TextIndex.of(memory).search(terms(typed), **options)]


def matches(text, typed):
    database = sqlite3.connect(":memory:")
    database.execute(f'create virtual table t using fts5(body, tokenize = "{TOKENIZER}")')
    database.execute("insert into t values (?)", (indexable(text),))
    return bool(database.execute("select 1 from t where t match ?", (any_of(terms(typed)),)).fetchall())


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("See `src/app.py`.", "src/app.py"),
        ("Never run rm -rf here", "rm -rf"),
        ("We don't deploy", "don’t"),
        ("Pass --no-verify", "--no-verify"),
        ("我们的数据库迁移很慢", "迁移"),
        ("我们的数据库迁移很慢", "库"),
        ("배포는 금요일에", "배포"),
        ("हिन्दी में", "हिन्दी"),
        ("The Café deploys", "cafe"),
        ("It was deployed", "deploying"),
        ("Call parseHTTPHeader", "header"),
        ("Call parse_header", "parseHeader"),
        ("On GitHub", "github"),
        ("To be or not", "to be"),
        ("near the end", 'NEAR( "AND * ^'),
    ],
)
def test_what_is_typed_is_found(text, typed):
    assert matches(text, typed)
    assert not matches("Something else entirely", typed)


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_is_a_query_that_finds_itself(typed):
    assert matches(typed, typed) == bool(terms(typed))


def test_a_path_ranks_above_its_scattered_words_and_a_title_above_a_body(repo):
    filler = {f"n{number}": note(f"n{number}") for number in range(6)}
    repo.store(
        exact=note("exact", "In billing/tax.py."),
        loose=note("loose", "Py tax, billing."),
        kafka=note("kafka"),
        queue=note("queue", "Kafka is one."),
        **filler,
    )
    assert found(repo.memory(), "billing/tax.py") == ["memory/exact.md", "memory/loose.md"]
    assert found(repo.memory(), "kafka", limit=1) == ["memory/kafka.md"]


def test_sources_and_the_archive_are_indexed_and_unreadable_files_are_not(repo):
    repo.write({"sources/call.md": "Walrus", "memory/archive/old.md": "Walrus", "memory/bad.md": b"Walrus \xff"})
    assert sorted(found(repo.memory(), "walrus")) == ["memory/archive/old.md", "sources/call.md"]
    assert found(repo.memory(), "walrus", roles=[Role.SOURCE]) == ["sources/call.md"]
    assert found(repo.memory(), "walrus", roles=[Role.ARCHIVE]) == ["memory/archive/old.md"]


def test_a_kept_index_answers_as_a_new_one_does(repo):
    rng, animals = random.Random(1), ["otter", "heron", "lynx", "newt"]
    for _ in range(25):
        path = f"memory/{rng.choice(['', 'archive/'])}{rng.choice('abcd')}.md"
        is_removed = (repo.root / path).exists() and rng.random() < 0.4
        repo.write({path: None if is_removed else note("n", " ".join(rng.choices(animals, k=5)))})
        kept, new = (TextIndex.of(repo.memory(cached=cached)).search(animals[:2]) for cached in (True, False))
        assert kept == new


def test_a_scope_finds_only_itself_and_the_top_level(repo):
    for base in ("", "projects/acme/", "projects/rival/"):
        repo.write({f"{base}memory/MEMORY.md": "", f"{base}memory/a.md": note("a", "Walrus")})
    assert len(found(repo.memory(), "walrus")) == 3
    scoped = View(repo.project().linked_to(repo.root, "acme")).main
    assert sorted(found(scoped, "walrus")) == ["memory/a.md", "projects/acme/memory/a.md"]
