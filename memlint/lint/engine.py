"""Running the rules on one memory, and applying severity and suppressions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, partial
from itertools import filterfalse
from zlib import crc32

from memlint.git.log import Change
from memlint.lint.conventions import without_conventions
from memlint.memory.affected_files import changed_files
from memlint.memory.lifecycle import seems_installed
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.suppressions import Suppression, suppressions
from memlint.notes.text import did_you_mean
from memlint.progress import timed, with_progress
from memlint.rules import unused_suppression
from memlint.rules.base import RANKS, Context, Fault, RatedFault, Rule, Severity
from memlint.rules.registry import RULES
from memlint.storage.config_file import ConfigError
from memlint.storage.facts import CLAIMS, NOTES, PAIR_KEYS, REFERENCES, SIGNATURES
from memlint.storage.layout import Role
from memlint.storage.schemas import own_schemas
from memlint.storage.tables import Extractor, File, Row

MAX_FINDINGS = 1000  # of one rule in one file, since each is then located and given a fix
_UNUSED = unused_suppression.RULE.name


class Linter:
    def __init__(self, memory: Memory, view: View | None = None, context: Context | None = None) -> None:
        """Without the `view` that it is part of, a memory is judged alone."""
        self.view = view
        self.memory = memory
        config = memory.config
        if config.wrong_version and not memory.layer.shared_as:
            raise ConfigError(config.wrong_version)
        self.context = context or Context(config, own_schemas(memory.snapshot, config.schemas, config.schema_texts))
        self.rules = [name for name, rule in RULES.items() if _is_on(rule, self.context)]
        variant = f"{self.context.config.id} {crc32(repr(self.context.schemas).encode())}"
        self._extractor = Extractor(
            "faults", partial(_examine, self.context, self.rules), variant, builds_on_earlier=True
        )
        self._faults: dict[str, list[Fault]] = {}

    def faults(self, rules: Iterable[str] | None = None) -> list[RatedFault]:
        """Return what the rules find, less what is silenced or a convention: all that are on, or only these."""
        return without_conventions(self.memory, self.every_fault(rules))

    def faults_since(
        self, before: Memory, changes: Iterable[Change], rules: Iterable[str] | None = None
    ) -> tuple[list[RatedFault], list[RatedFault]]:
        """Return the `faults` that some changes may have brought, and the others that were found on the way."""
        memory, commented = self.memory, self._per_note[1]
        if (changed := changed_files(before, memory, changes)) is None:
            return self.faults(rules), []
        # A comment is of use only while its rule finds something there.
        asked_about, memory.asked_about, memory.earlier = memory.asked_about, changed.union(commented), before
        try:
            faults = self.faults(rules)
        finally:
            memory.asked_about, memory.earlier = asked_about, None
            self._faults.clear()
        may_be_new = partial(_may_be_new, changed)
        return list(filter(may_be_new, faults)), list(filterfalse(may_be_new, faults))

    def every_fault(self, rules: Iterable[str] | None = None) -> list[RatedFault]:
        """Return the faults of some rules or of all, even those that are a store's convention."""
        names = self.rules if rules is None else [name for name in self.rules if name in rules]
        self._per_note  # noqa: B018 - first, so that each new file is parsed once for all the rules
        for name in with_progress(names, self.memory.layer.options.progress, "Running rules", len(names)):
            self._run(name)
        return [
            RatedFault(name, severity, fault)
            for name in names
            for fault in self._run(name)
            if (severity := self._severity(RULES[name], fault)) != Severity.OFF
            and not any(self._silencers(name, fault))
        ]

    def _run(self, name: str) -> list[Fault]:
        if name not in self._faults:
            with timed(f"rule {name}"):
                faults = list(_limited(filter(partial(self._concerns, RULES[name]), self._check(RULES[name]))))
                confirm = None if self.memory.is_compared else RULES[name].confirm
                self._faults[name] = list(confirm(faults, self.memory)) if confirm else faults
        return self._faults[name]

    def _check(self, rule: Rule) -> Iterator[Fault]:
        if rule.check_note:
            yield from self._per_note[0][rule.name]
        if rule.check_memory:
            yield from rule.check_memory(self.memory)
        if rule.check_layers:
            yield from rule.check_layers(self.memory, self.view.beside_main if self.view else [])
        if rule.name == _UNUSED:
            yield from self._unused_suppressions()

    def _concerns(self, rule: Rule, fault: Fault) -> bool:
        return rule.reads_material or not self._has_role(fault, Role.MATERIAL)

    def _has_role(self, fault: Fault, role: Role) -> bool:
        place = self.memory.places.get(fault.path)
        return place is not None and place.role == role

    @cached_property
    def _per_note(self) -> tuple[dict[str, list[Fault]], dict[str, list[Suppression]]]:
        """Faults by rule, and suppressions by path."""
        faults, comments = defaultdict(list), {}
        examined = self.memory.tables.remember_each("faults", self._examine_files, self._extractor.variant)
        for path, (found, silencers) in examined.items():
            for name, fault in found:
                faults[name].append(Fault(*fault))
            if silencers:
                comments[path] = [Suppression(*silencer) for silencer in silencers]
        return faults, comments

    def _examine_files(self, paths: Collection[str]) -> dict[str, Row]:
        """Return the few that have a fault or a suppression, with those."""
        self.memory.layer.history.start()
        rows = self.memory.tables.rows_of(paths, self._extractor, [NOTES, REFERENCES, PAIR_KEYS, SIGNATURES, CLAIMS])
        return {path: row[:2] for path, row in rows.items() if type(row) is tuple and (row[0] or row[1])}

    def _severity(self, rule: Rule, fault: Fault) -> Severity:
        chosen: str | None = self.context.config.settings(rule.name, fault.path).get("severity")
        # Bad frontmatter changes when a rule loads, whoever wrote it.
        is_excused = rule.sees_code or (not rule.reads_material and self._has_role(fault, Role.PROCEDURE))
        is_settled = fault.may_be_meant and not (self.memory.is_compared or fault.path in self.memory.uncommitted)
        if is_settled or (is_excused and seems_installed(self.memory, fault.path)):
            fault = fault._replace(severity=Severity.INFO)
        if chosen and fault.severity and RANKS[fault.severity] < RANKS[rule.severity]:
            return Severity(min(chosen, Severity.WARNING, key=RANKS.__getitem__))  # a doubtful case refuses nothing
        return Severity(chosen or fault.severity or rule.severity)

    def _silencers(self, name: str, fault: Fault) -> Iterator[Suppression]:
        for comment in self._per_note[1].get(fault.path, ()):
            # No comment can stand in the frontmatter, so one anywhere in the file speaks for it.
            if comment.rule == name and (
                not isinstance(fault.where, tuple)
                or comment.covers_start <= fault.where[0] <= comment.covers_end
                or fault.where[0] < self.memory.document(fault.path).header.body
            ):
                yield comment

    def _unused_suppressions(self) -> Iterator[Fault]:
        comments = self._per_note[1]
        named = {comment.rule for own in comments.values() for comment in own}
        # A comment for a rule that is off, or that can't see the history it needs, may yet be of use.
        judged = named.intersection(self.rules) - {_UNUSED}
        if judged and self.memory.layer.history.gap:
            judged = {name for name in judged if not (RULES[name].by_the_clock or RULES[name].sees_code)}
        if self.memory.is_compared:
            judged = {name for name in judged if not RULES[name].is_of_claims}
        used = {(fault.path, c) for name in judged for fault in self._run(name) for c in self._silencers(name, fault)}
        for path, own in comments.items():
            for comment in own:
                span = (comment.start, comment.end)
                if comment.rule not in RULES:
                    message = f"No rule is called `{comment.rule}`.{did_you_mean(comment.rule, RULES)}"
                    yield Fault(path, span, message, "`memlint rule` lists them.", comment.rule)
                elif comment.rule in judged and (path, comment) not in used:
                    message = f"There is no `{comment.rule}` finding here to silence."
                    yield Fault(path, span, message, "Remove the comment.", comment.rule)


def _may_be_new(changed: set[str], rated: RatedFault) -> bool:
    rule, paths = RULES[rated.rule], (rated.fault.path, *(path for path, _ in rated.fault.related))
    is_local = rule.is_local or (rule.check_note and not (rule.check_memory or rule.check_layers))
    return not (is_local and changed.isdisjoint(paths))


def _limited(faults: Iterable[Fault]) -> Iterator[Fault]:
    counts = Counter[str]()
    for fault in faults:
        counts[fault.path] += 1
        if counts[fault.path] <= MAX_FINDINGS:
            yield fault


def _is_on(rule: Rule, context: Context) -> bool:
    everywhere = context.config.overrides[0][1].get(rule.name, {}).get("severity") if context.config.overrides else None
    return (everywhere or rule.severity) != Severity.OFF or bool(context.config.severities(rule.name) - {Severity.OFF})


def _examine(context: Context, names: list[str], file: File, earlier: Row | None) -> Row:
    """Return one file's faults, its suppressions, and a mark of its frontmatter."""
    document = file.document
    header = document.text[: document.header.body] if document.header.block else None
    mark = None if header is None else len(header) << 32 | crc32(header.encode())
    # Most edits leave the frontmatter alone, and then the schema library needn't even be loaded.
    same_header = earlier if earlier and mark and earlier[2] == mark else None
    faults: list[tuple[str, Row]] = []
    for name in names:
        rule = RULES[name]
        if rule.header_only and same_header:
            faults += [row for row in same_header[0] if row[0] == name]
        elif rule.check_note and file.place.role in rule.roles:
            # The cache can hold a severity only as plain text.
            found = (f._replace(severity=f.severity and str(f.severity)) for f in rule.check_note(file, context))
            faults += [(name, tuple(fault)) for fault in found]
    return tuple(faults), tuple(map(tuple, suppressions(document))), mark
