"""With the real models, which are downloaded once into the usual Hugging Face cache."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from memlint.recall.archive.location import archive_folder
from memlint.recall.semantic import is_installed, paraphrases
from memlint.recall.semantic.locations import note_vectors, turn_vectors
from sessions import Session
from support import note

needs_extra = pytest.mark.skipif(not is_installed(), reason="the `semantic` extra is not installed")
_OUTSIDE = dict(os.environ)
_CACHE = _OUTSIDE.get("HF_HOME") or str(Path(_OUTSIDE.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "huggingface")
_DOWNLOAD = """
from memlint.recall.semantic import models
models.load_embedder(models.Models(), download=True)
models.load_reranker(models.Models(), download=True)
"""
NOTES = {
    "pnpm": note("pnpm", "This repo uses pnpm, never npm or yarn, to install packages.", description="Use pnpm"),
    "deps": note("deps", "Install dependencies with pnpm only. Do not run npm install.", description="Package manager"),
    "logo": note("logo", "The brand's colour is teal."),
}


@pytest.fixture(scope="module")
def downloaded():
    subprocess.run([sys.executable, "-c", _DOWNLOAD], env=_OUTSIDE | {"HF_HOME": _CACHE}, check=True)


@pytest.fixture
def models(downloaded, monkeypatch):
    monkeypatch.setenv("HF_HOME", _CACHE)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def cached(model):
    folder = Path(_CACHE, "hub", f"models--{model.replace('/', '--')}")
    return folder / "snapshots" / (folder / "refs/main").read_text()


@needs_extra
def test_search_by_meaning_and_paraphrases(repo, models):
    repo.store(**NOTES)
    session = Session(repo.root).say("My puppy chewed through the laptop charger.")
    Session(repo.root).say("The invoice is due in April.")
    assert repo.json("index", "--semantic")["embedded"] == 6
    assert repo.json("search", "dog damaged cable")["results"] == []
    assert repo.json("search", "dog damaged cable", "--semantic")["results"][0]["session"] == session.id
    assert list(paraphrases(repo.memory())) == [("memory/deps.md", "memory/pnpm.md")]

    repo.write({"memory/deps.md": note("deps", "Physicians recommend sleeping eight hours.")})
    assert paraphrases(repo.memory()) == {}
    note_vectors(repo.memory()).write_bytes(b"junk" * 2000)
    assert paraphrases(repo.memory()) == {}
    assert repo.json("search", "doctor advice on rest", "--semantic")["results"][0]["path"] == "memory/deps.md"

    repo.memlint("forget", session.id)
    with closing(sqlite3.connect(turn_vectors(archive_folder(repo.project())))) as database:
        assert database.execute("select count(*) from vectors").fetchone() == (1,)


@needs_extra
def test_the_reranker_gives_its_model_cards_scores(models):
    from memlint.recall.semantic.reranker import Reranker

    folder = cached("cross-encoder/ms-marco-MiniLM-L6-v2")
    reranker = Reranker(folder / "tokenizer.json", folder / "config.json", folder / "model.safetensors")
    passages = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ]
    assert reranker.scores("How many people live in Berlin?", passages) == pytest.approx([8.607, -4.320], abs=0.01)


@needs_extra
def test_models_from_a_folder_and_none_downloaded_unasked(repo, models, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty"))
    repo.store(**NOTES)
    assert "is not on this machine" in repo.memlint("search", "hue", "--semantic", ok=2).stderr
    assert "has no tokenizer.json" in repo.memlint("index", "--semantic", "--model", tmp_path, ok=2).stderr
    done = repo.memlint("index", "--semantic", "--model", cached("Xenova/all-MiniLM-L6-v2"))
    assert "won't be reranked" in done.stderr
    assert repo.json("search", "company color", "--semantic")["results"][0]["path"] == "memory/logo.md"


@pytest.mark.skipif(is_installed(), reason="the `semantic` extra is installed")
def test_without_the_extra_the_error_says_how_to_get_it(repo):
    assert "[semantic]" in repo.memlint("index", "--semantic", ok=2).stderr


def test_no_paraphrases_without_an_index(repo):
    assert paraphrases(repo.store(**NOTES).memory()) == {}
