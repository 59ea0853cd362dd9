"""A repository's history, indexed for the questions that come often. Days are ordinals, in the author's time zone."""

import json
import marshal
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from functools import cache as memoized
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from memlint.git.blobs import Blobs
from memlint.git.log import Change, renames_in
from memlint.git.repository import OFFLINE, Repository
from memlint.notes.limits import MARKDOWN
from memlint.progress import Progress
from memlint.storage.cache import Cache
from memlint.storage.commit_tables import CommitTables, storable
from memlint.storage.database import JSON_LIST, unpack
from memlint.storage.layout import is_markdown
from memlint.storage.renames import find_renames, with_renames

SWEEP = 20  # a commit that edits this many notes checked none of them
IMPORT = 10  # a commit that adds this many notes brings text that was written earlier
IMPORT_SUBJECT = "Import what"  # and so does one that `link` makes, however few it adds

Edits = dict[str, tuple[int | None, int]]

_COMMIT = "commits.id, day, time, author, subject, files, boundary"
_JOINED = "changes join commits on commits.id = commit_id"
_NEWEST_FIRST = "select id, generation, parents from commits order by generation desc, id"
_IS_MARKDOWN = "({})".format(" or ".join(f"path like '%{end}'" for end in MARKDOWN if end.islower()))
_IS_EDIT = "old != '' and source = ''"


class Version(NamedTuple):
    """One change to a file."""

    commit: str  # empty while uncommitted
    day: int
    path: str
    old: str
    new: str
    swept: bool
    imported: bool
    boundary: bool  # a shallow clone ends here, so the true day is unknown


class LoggedCommit(NamedTuple):
    id: str
    day: int
    time: int
    author: str
    subject: str
    files: int
    boundary: bool  # a shallow clone ends here


class History:
    def __init__(self, repository: Repository | None, cache: Cache, progress: Progress | None = None) -> None:
        self._repository = repository
        self._tables = CommitTables(repository, cache, progress)
        self._query = self._tables.database.query
        self.start = self._tables.start
        self.blobs = Blobs(repository, OFFLINE) if repository else None
        # Hundreds of dead links often go back to one large commit.
        self.renames = memoized(self._find_renames)
        self._count_notes = memoized(self._notes_changed)

    @cached_property
    def gap(self) -> str | None:
        """Why some ages are unknown, and how to get them."""
        if self._repository is None:
            return "this folder is not in git. `memlint init` starts its history"
        if self._tables.shallow:
            return "this clone is shallow. Run `git fetch --unshallow`, or in CI set `fetch-depth: 0`"
        failure = self._tables.database.run(lambda _: self._tables.failure)
        advice = "If this clone lacks parts of its history, clone it again without `--filter=tree:0`"
        return f"{failure}. {advice}" if failure else None

    def read(self, blob: str) -> bytes | None:
        """Return a version's bytes, or None if this clone lacks them."""
        return next(self.blobs.read([blob])) if self.blobs and blob else None

    def versions(self, path: str, is_memory: Callable[[str], bool]) -> list[Version]:
        """Return a markdown file's changes, newest first, back through its renames to when it was written."""
        query = f"""
            select commit_id, day, old, new, source, generation, added, modified, removed, boundary, subject
            from {_JOINED} where path = ? and generation < ? order by generation desc, commit_id
        """
        versions: list[Version] = []
        before = 2**62
        while path:
            rows = self._query(query, storable(path), before)
            current, path = path, ""
            for commit, day, old, new, source, generation, added, modified, removed, boundary, subject in rows:
                if not new:
                    if versions and not versions[-1].old:  # deleted and restored: the same note
                        versions[-1] = versions[-1]._replace(old=old)
                    continue
                if versions and not versions[-1].old:
                    break
                if not old and removed:
                    source, old = self.renames(commit).get(current, ("", ""))
                if added >= IMPORT or modified >= SWEEP:
                    added, modified = self._count_notes(commit, is_memory)
                imported = (not old and added >= IMPORT) or subject.startswith(IMPORT_SUBJECT)
                versions.append(Version(commit, day, current, old, new, modified >= SWEEP, imported, bool(boundary)))
                if source:
                    path, before = source, generation
                    break
        return versions

    @cached_property
    def removed(self) -> dict[str, str]:
        """Every path that was ever deleted or renamed away, and the last commit that did so."""
        return dict(self._query(f"select path, commit_id from {_JOINED} where new = '' order by generation, id"))

    def removed_under(self, prefix: str, limit: int) -> list[str]:
        """Return some of the paths in a folder that were ever `removed`, those that went last first."""
        query = f"""
            select path from {_JOINED} where new = '' and path >= ?1 and path < ?1 || char(1114111)
            group by path order by min(generation) desc, path desc limit ?2
        """
        return [path for (path,) in self._query(query, storable(prefix), limit)]

    def removed_files_named(self, name: str) -> list[str]:
        """Return the paths that were ever `removed`, and have this name in some folder."""
        query = "select distinct path from changes where new = '' and substr(path, -length(?1)) = ?1"
        return [path for (path,) in self._query(query, f"/{name}")]

    def renamed_to(self, path: str) -> str | None:
        """Return where a file went when it was last removed, or None if it was deleted."""
        last = f"select commit_id from {_JOINED} where path = ? and new = '' order by generation desc, id desc limit 1"
        if not (commit := next((commit for (commit,) in self._query(last, storable(path))), None)):
            return None
        exact = self._query(
            "select path from changes where commit_id = ? and source = ? and source != ''", commit, path
        )
        inexact = () if exact else ((new,) for new, (old, _) in self.renames(commit).items() if old == path)
        return next((new for (new,) in exact or inexact), None)

    def commits(self, ids: Iterable[str]) -> list[LoggedCommit]:
        """Return those of the commits that are behind HEAD, children first."""
        return self._commits(f"id in {JSON_LIST}", json.dumps(list(ids)))

    def commits_between(self, since: date, until: date) -> list[LoggedCommit]:
        """Return the commits of these days, newest first."""
        days = since.toordinal(), until.toordinal()
        return self._commits("day between ? and ?", *days, order="time desc, generation desc, id")

    def commits_touching(self, path: str) -> list[LoggedCommit]:
        return self._commits("id in (select commit_id from changes where path = ?)", storable(path))

    def latest_commits(self, count: int, most_files: int) -> list[LoggedCommit]:
        return self._commits("files between 1 and ?", most_files, order=f"generation desc, time desc limit {count}")

    def commit_by(self, when: date | datetime, among: Iterable[str] | None = None) -> str | None:
        """Return the last commit up to a moment or the end of a day. A shallow clone's first counts as `among` any."""
        column, limit = ("time", when.timestamp()) if isinstance(when, datetime) else ("day", when.toordinal())
        if among is None:
            found = self._commits(f"{column} <= ?", limit, order="time desc, generation limit 1")
        else:
            selection = f"{column} <= ? and (boundary or id in {JSON_LIST})"
            found = self._commits(selection, limit, json.dumps(list(among)), order="generation desc, time desc")
        return found[0].id if found else None

    def commits_not_behind(self, bits: Mapping[tuple[str | None, ...], int]) -> list[tuple[str, int, int]]:
        """Return the commits that some group of tips doesn't have behind it, newest first.

        Each group has its own bit. Each commit comes with its generation, and the bits of the groups that lack it.
        """
        everyone, own = sum(bits.values()), defaultdict[str | None, int](int)
        for tips, bit in bits.items():
            for tip in tips:
                own[tip] |= bit

        def walk(database: sqlite3.Connection) -> list[tuple[str, int, int]]:
            found, waiting = [], dict[str, int]()  # for each parent that is still to come, the groups that have it
            for commit, generation, parents in database.execute(_NEWEST_FIRST):
                having = waiting.pop(commit, 0) | own.get(commit, 0)
                waiting |= {parent: waiting.get(parent, 0) | having for parent in parents.split()}
                if having != everyone:
                    found.append((commit, generation, everyone & ~having))
                elif all(groups == everyone for groups in waiting.values()):
                    break
            return found

        return self._tables.database.run(walk)

    def changes_to(self, path: str) -> list[tuple[str, Change]]:
        """Return each commit that changed a path, with that change, newest first."""
        query = f"select commit_id, path, old, new, source from {_JOINED} where path = ? order by generation desc, id"
        return [(commit, Change(*change)) for commit, *change in self._query(query, storable(path))]

    def last_commits(self, paths: Iterable[str]) -> dict[str, str]:
        """Return the last commit that changed each of the paths."""
        query = f"select path, commit_id from {_JOINED} where path in {JSON_LIST} order by generation, id"
        return dict(self._query(query, json.dumps(list(map(storable, paths)))))

    def arrivals_and_departures(self, part: str) -> dict[str, list[Change]]:
        """Return, by commit, the additions, renames and deletions of the paths that hold some text."""
        moves = "(old = '' or new = '' or source != '')"
        query = f"select commit_id, path, old, new, source from changes where {moves} and instr(path, ?)"
        return self._by_commit(query, storable(part))

    def changes_in(self, commits: Iterable[str]) -> dict[str, list[Change]]:
        """Return each commit's changes. An exact rename is listed with its source, and again as a removal."""
        query = f"select commit_id, path, old, new, source from changes where commit_id in {JSON_LIST} order by path"
        return self._by_commit(query, json.dumps(list(commits)))

    def changes_under(self, prefixes: Iterable[str], limit: int | None = None) -> list[tuple[LoggedCommit, Change]]:
        """Return the changes in these folders, newest first."""
        query = """
            select commit_id, changes.path, old, new, source from json_each(?) as prefix cross join changes
            where changes.path >= prefix.value and changes.path < prefix.value || char(1114111) order by 2
        """
        changes = self._by_commit(query, json.dumps(list(map(storable, prefixes))))
        # Folders may nest.
        rows = ((commit, change) for commit in self.commits(changes) for change in dict.fromkeys(changes[commit.id]))
        return list(islice(rows, limit))

    def state_under(self, prefixes: Iterable[str]) -> list[object]:
        """Return a value that changes with `changes_under`, and is far quicker to get."""
        query = """
            select count, commit_id from changes, (
                select count(*) as count, max(rowid) as last
                from changes where path >= ?1 and path < ?1 || char(1114111)
            ) where changes.rowid = last
        """
        return [self._query(query, storable(prefix)) for prefix in prefixes]

    def markdown_changes(self) -> list[tuple[str, Change]]:
        """Return every change to markdown, with its commit."""
        rows = self._query(f"select commit_id, path, old, new, source from changes where {_IS_MARKDOWN}")
        return [(commit, Change(*change)) for commit, *change in rows]

    def edits_after(self, paths: Iterable[str], day: int) -> list[tuple[LoggedCommit, str]]:
        """Return each commit that edited one of the files after that day, with that file, newest first."""
        query = f"""
            select {_COMMIT}, min(path) from {_JOINED} where path in {JSON_LIST} and day > ? and {_IS_EDIT}
            group by commit_id order by generation desc
        """
        rows = self._query(query, json.dumps(list(map(storable, paths))), day)
        return [(LoggedCommit._make(row[:7]), row[7]) for row in rows]

    def days_edited(self, path: str) -> list[int]:
        return [
            day for (day,) in self._query(f"select day from {_JOINED} where path = ? and {_IS_EDIT}", storable(path))
        ]

    def busiest_code(self, after: int) -> list[tuple[str, int]]:
        """Return the files besides markdown that were edited after a day, and how often, the busiest first."""
        edits = f"day > ? and {_IS_EDIT} and new != '' and not {_IS_MARKDOWN}"
        return self._query(f"select path, count(*) from {_JOINED} where {edits} group by 1 order by 2 desc, 1", after)

    def held_before(self, commit: str, path: str, blob: str) -> bool:
        """Return whether an earlier commit replaced this very content at this path."""
        earlier = "generation < (select generation from commits where id = ?)"
        return bool(
            self._query(f"select 1 from {_JOINED} where path = ? and old = ? and {earlier}", path, blob, commit)
        )

    def known_edits(self, view: str, only: Iterable[str] | None = None) -> Edits:
        """Return what `keep_edits` was told, for the files that no commit has touched since."""
        where, values = (
            ("", []) if only is None else (f"and path in {JSON_LIST}", [json.dumps(list(map(storable, only)))])
        )
        rows = self._query(f"select path, day, stamped from edits where view = ? {where}", view, *values)
        return {path: (day, stamped) for path, day, stamped in rows}

    def keep_edits(self, view: str, edits: Edits) -> None:
        def keep(database: sqlite3.Connection) -> None:
            database.execute("begin immediate")
            if not self._tables.missing(database):  # or another process has moved on to another HEAD
                rows = ((storable(path), view, *edit) for path, edit in edits.items())
                database.executemany("replace into edits values (?, ?, ?, ?)", rows)

        self._tables.database.run(keep)

    def _by_commit(self, query: str, value: str) -> dict[str, list[Change]]:
        changes = defaultdict(list)
        for commit, *change in self._query(query, value):
            changes[commit].append(Change(*change))
        return changes

    def _commits(self, selection: str, *values: object, order: str = "generation desc, id") -> list[LoggedCommit]:
        query = f"select {_COMMIT} from commits where {selection} order by {order}"
        return list(map(LoggedCommit._make, self._query(query, *values)))

    def _notes_changed(self, commit: str, is_memory: Callable[[str], bool]) -> tuple[int, int]:
        query = f"select path, old, new, source from changes where commit_id = ? and {_IS_MARKDOWN}"
        return count_notes((Change(*row) for row in self._query(query, commit)), is_memory)

    def _find_renames(self, commit: str) -> dict[str, tuple[str, str]]:
        """Return a commit's renames with edits, as new path -> old path and id. They need contents, so come late."""
        query = "select pairs from renames where commit_id = ?"
        found: dict[str, tuple[str, str]] | None = self._tables.database.run(
            lambda database: (row := database.execute(query, (commit,)).fetchone()) and unpack(row[0])
        )
        if found is None:
            assert self._repository is not None
            changes = self.changes_in([commit])[commit]
            moved = {change.source for change in changes}
            changes = [change for change in changes if not (change.source or change.path in moved)]
            paired = with_renames(changes, partial(find_renames, read=self.read))
            if any(not (change.new or is_markdown(change.path)) for change in changes):
                paired += (change for change in renames_in(self._repository, commit) if not is_markdown(change.source))
            found = {storable(change.path): (storable(change.source), change.old) for change in paired if change.source}
            self._query("replace into renames values (?, ?)", commit, marshal.dumps(found))
        return found


def count_notes(changes: Iterable[Change], is_memory: Callable[[str], bool]) -> tuple[int, int]:
    """Return how many notes were added and how many edited, by which a sweep or an import is known."""
    notes = [change for change in changes if not change.frees_path and is_memory(change.path)]
    return sum(not change.old for change in notes), sum(bool(change.old) for change in notes)
