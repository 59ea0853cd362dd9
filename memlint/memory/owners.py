"""Whose a file is: by CODEOWNERS or, where that names nobody, by who wrote most of its versions."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memlint.errors import NotFound
from memlint.git.log import authors_of, every_author
from memlint.memory.memory import Memory, once_per_memory
from memlint.memory.view import View
from memlint.notes.globs import glob_regex
from memlint.notes.text import did_you_mean, join_first

_PLACES = (".github/", "", "docs/", ".gitlab/", ".gitea/")
_SECTION = r"\^?\[([^\]]+)\](?:\[\d+\])?(?=\s|$)"  # GitLab's. Each has its own last match, and may have default owners


class Owner(NamedTuple):
    name: str
    email: str = ""

    def answers_to(self, typed: str) -> bool:
        """Return whether a name means this owner: as it is written, without `@` or an organisation, or by email."""
        login = re.sub(r"^\d+\+", "", (self.email or self.name).partition("@")[0])
        spellings = (self.name.removeprefix("@"), self.name.rpartition("/")[2], self.email, login)
        return typed.strip().removeprefix("@").casefold() in (spelling.casefold() for spelling in spellings if spelling)


class _Rule(NamedTuple):
    section: str
    pattern: re.Pattern[str]
    owners: list[Owner]


def owners_of(view: View, labels: Collection[str]) -> dict[str, list[Owner]]:
    """Return the owners of some files, given as output gives them."""
    found: dict[str, list[Owner]] = {label: [] for label in labels}
    places = {label: view.labelled(label) for label in labels}
    for memory in view.checked:
        paths = {place[1]: label for label, place in places.items() if place and place[0] is memory}
        listed = {path: _listed_owners(memory, path) for path in paths}
        authors = _authors(memory, [path for path in paths if not listed[path]])
        found |= {label: listed[path] or authors.get(path, []) for path, label in paths.items()}
    return found


def owned_by(view: View, name: str, labels: Collection[str]) -> set[str]:
    """Return those of the files that are one owner's. Raises NotFound for a name that nobody here has."""
    own = {label for label, owners in owners_of(view, labels).items() if any(o.answers_to(name) for o in owners)}
    known = [] if own else [owner for memory in view.checked for owner in _everyone(memory)]
    if not (own or any(owner.answers_to(name) for owner in known)):
        names = list(dict.fromkeys(owner.name for owner in known))
        hint = did_you_mean(name, names) or (f" Try {join_first(names, 5)}." if names else "")
        raise NotFound(f"{name!r} is neither in CODEOWNERS nor an author here.{hint}")
    return own


def _listed_owners(memory: Memory, path: str) -> list[Owner]:
    last = {rule.section: rule.owners for rule in _rules(memory) if rule.pattern.match(path)}
    return list(dict.fromkeys(owner for owners in last.values() for owner in owners))


@once_per_memory
def _rules(memory: Memory) -> list[_Rule]:
    file = next((path for place in _PLACES if (path := f"{place}CODEOWNERS") in memory.snapshot.files), None)
    text = (memory.snapshot.read(file) or b"").decode("utf-8-sig", "replace") if file else ""
    rules, section, defaults = [], "", list[Owner]()
    for line in (re.sub(r"(?:^|\s)#.*", "", line).strip() for line in text.splitlines()):
        if heading := re.match(_SECTION, line):
            section, defaults = heading[1].lower(), [Owner(word) for word in line[heading.end() :].split()]
        elif line:
            glob, *names = re.findall(r"(?:\\.|\S)+", line)
            # Unlike in .gitignore, `docs/*` stops at the folders in it.
            depth = (
                rf"(?!(?:[^/]*/){{{glob.strip('/').count('/') + 1}}})" if re.fullmatch(r"(?!.*\*\*).*/\*", glob) else ""
            )
            rules.append(_Rule(section, re.compile(depth + glob_regex([glob])), list(map(Owner, names)) or defaults))
    return rules


def _authors(memory: Memory, paths: list[str]) -> dict[str, list[Owner]]:
    """Return who made most of each file's edits, or the first of those who tie. What is new is this user's."""
    if not (repository := memory.layer.repository):
        return {}
    edits = {
        path: [v.commit for v in reversed(memory.past.versions(path)) if v.commit and not (v.swept and v.old)]
        for path in paths
    }
    authors = authors_of(repository, {commit for commits in edits.values() for commit in commits})
    user = next(_user(memory), None)
    counts = {path: Counter(Owner(*authors[commit]) for commit in commits) for path, commits in edits.items()}
    return {path: [own.most_common(1)[0][0]] if own else [user] if user else [] for path, own in counts.items()}


def _user(memory: Memory) -> Iterator[Owner]:
    if (repository := memory.layer.repository) and (name := repository.config("user.name")):
        yield Owner(name, repository.config("user.email") or "")


def _everyone(memory: Memory) -> Iterator[Owner]:
    yield from (owner for rule in _rules(memory) for owner in rule.owners)
    yield from _user(memory)
    if repository := memory.layer.repository:
        yield from (Owner(*author) for author in every_author(repository))
