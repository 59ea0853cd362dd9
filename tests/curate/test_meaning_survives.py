"""Whatever a verb or a fix does, every statement, field and link survives, or its result names what went."""

import random
import re
import string

import pytest

import memlint
from memlint.errors import MemlintError
from memlint.notes.links import links
from support import INDEX, days_ago, note

MARK = r"\bm\d+x\b"  # each statement, tag, value and link's label has its own
STAMPS = ("name", "description", "source", "verified", "modified", "status", "superseded_by", "supersedes")
ARCHIVING = (memlint.archive, memlint.tidy)


class Writer:
    """Writes a store as people do, with faults that have fixes."""

    def __init__(self, seed):
        self.random, self.count = random.Random(seed), 0
        self.names = [f"note{number}" for number in range(7)]

    def mark(self):
        self.count += 1
        return f"m{self.count}x"

    def words(self):
        return " ".join([self.mark(), *("".join(self.random.choices(string.ascii_lowercase, k=6)) for _ in range(4))])

    def block(self):
        other, words = self.random.choice(self.names), self.words
        return self.random.choice(
            [
                f"Do {words()}.",
                f"## Part {self.mark()}\n\nSay {words()}.",
                f"1. Stop it.\n2. Run {words()}.\n3. Stop it.",
                f"- {words()}\n  - {words()}\n- Shared item",
                f"```\n{words()}\n\n# {words()}\n```",
                f"| a | b |\n|---|---|\n| {words()} | 2 |",
                f"See [{self.mark()}]({self.random.choice([other, other.upper()])}.md).",
                f"See [[{other}|{self.mark()}]].",
                f"It broke yesterday, {words()}.",
                f"Zero\u200bwidth {words()}.",
            ]
        )

    def note(self, name):
        optional = {
            "tags": self.random.choice([f"[{self.mark()}, {self.mark()}]", f"#{self.mark()} #{self.mark()}"]),
            "ticket": self.mark(),
            "paths": f"[src/{self.mark()}.py]",
            "expires": days_ago(self.random.choice([40, -400])),
        }
        fields = {key: value for key, value in optional.items() if self.random.random() < 0.35}
        body = "\n\n".join([f"Here is id{name}.", *(self.block() for _ in range(self.random.randint(1, 4)))])
        kind = self.random.choice(["reference", "reference", "project", "feedback"])
        text = note(name, body, kind, self.random.choice(["{}", "Why: {}"]).format(self.words()), **fields)
        return self.random.choice([text, text, "\ufeff" + text.replace("\n", "\r\n")])

    def store(self):
        first, second, *rest = self.random.sample(self.names, 6)
        lines = [f"- [a]({first}.md) — {self.mark()}; [b]({second}.md) — {self.mark()}", f"- A fact, {self.words()}"]
        lines += [f"- [{name}]({name}.md) — {self.mark()}" for name in rest]
        return {f"memory/{name}.md": self.note(name) for name in self.names} | {INDEX: "\n".join(lines) + "\n"}

    def command(self, repo):
        notes = sorted(live(repo).keys() - {INDEX})
        one, other = self.random.sample(notes, 2)
        anchor = "".join(re.findall(r"## Part (m\d+x)", repo.read(one))[:1])
        archived = [file.stem for file in sorted(repo.root.glob("memory/archive/*.md"))]
        return self.random.choice(
            [
                (memlint.add, ("reference", self.words(), self.block()), {}),
                (memlint.update, (one,), {"append": self.block()}),
                (memlint.update, (one,), {"fields": {"reviewer": "ops"}}),
                (memlint.verify, (one,), {}),
                (memlint.move, (one, f"sub/moved{self.count}"), {}),
                (memlint.move, (f"{one}#part-{anchor}", f"cut{self.count}"), {}),
                *[(memlint.merge, (one, other), {})] * 3,
                (memlint.archive, (one,), {}),
                (memlint.restore, archived[:1], {}),
                (memlint.fix, (), {}),
                (memlint.fix, (), {"unsafe": True}),
                (memlint.tidy, (), {}),
            ]
        )


def stored(repo):
    return {file.relative_to(repo.root).as_posix(): file.read_bytes() for file in repo.root.glob("memory/**/*.md")}


def live(repo):
    return {path: data.decode() for path, data in stored(repo).items() if "/archive/" not in path}


def fields(repo):
    """The fields of the live notes, with each item of a list by itself."""
    memory = repo.memory()
    return {
        (key, str(item)): path
        for path in live(repo)
        for key, value in memory.document(path).header.fields.items()
        for item in (value if isinstance(value, list) else [value])
        if key not in STAMPS and item is not None
    }


def destinations(repo):
    """The notes whose text each labelled link leads to."""
    memory, found = repo.memory(), {}
    for path in stored(repo):
        for link in links(memory.document(path)):
            label = re.search(MARK, memory.document(path).text[link.start : link.end])
            if label and (target := memory.graph.resolve(path, link)):
                found[label[0]] = set(re.findall(r"idnote\d", repo.read(target)))
    return found


def marks(texts):
    return set(re.findall(MARK, " ".join(texts)))


@pytest.mark.parametrize("seed", range(12))
def test_over_every_verb_and_fix(repo, seed):
    writer = Writer(seed)
    repo.commit(writer.store(), days_ago(60))
    for _ in range(7):
        verb, arguments, options = writer.command(repo)
        before, texts, had, led = stored(repo), live(repo), fields(repo), destinations(repo)
        try:
            told = repr(verb(*arguments, **options, project=repo.root))
        except MemlintError:
            assert stored(repo) == before
            continue
        now, has, leads = live(repo), fields(repo), destinations(repo)
        # A merged note is archived too, but what it said must stay live.
        archived = [path for path in texts.keys() - now.keys() if path in told and verb in ARCHIVING]
        retired = marks(texts[path] for path in archived)
        assert retired <= marks(data.decode() for data in stored(repo).values())
        assert marks(texts.values()) - marks(now.values()) <= retired | marks([told])
        assert all(field[0] in told or path in archived for field, path in had.items() if field not in has)
        assert all(notes <= leads.get(label, set()) or label in told for label, notes in led.items())
        if stored(repo) != before and writer.random.random() < 0.4:
            memlint.undo(project=repo.root)
            assert stored(repo) == before
        if len(live(repo)) < 3:
            break
