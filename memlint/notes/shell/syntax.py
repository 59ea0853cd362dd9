"""The commands that are written in a line of shell, in their order."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice, product
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from memlint.notes.shell.command import Command, is_unknown

MAX_CHARS = 2**20
_MAX_VALUE = 4096  # characters of a variable, since `a=$a$a` doubles it
_MAX_READINGS = 64  # of one word, in loops
_SUBSHELLS = ("subshell", "command_substitution", "process_substitution")
_VARIABLES = ("simple_expansion", "expansion")
_ESCAPE = r"""\\([\s"'`$\\()\[\]{}*?;&|<>!#])"""  # any other backslash more likely parts a Windows path


class _Shell:
    """What earlier commands have set. A loop's variable has all its values at once."""

    def __init__(self, folder: str, variables: dict[str, list[str]]) -> None:
        self.folder = folder
        self.variables = dict(variables)
        self._earlier: list[str] = []  # folders

    def follow(self, command: Command) -> None:
        """Move to the folder that a command changes to, if it does."""
        target = next(iter(command.operands()), "~")
        if command.program == "popd" or (command.program == "cd" and target == "-"):
            self.folder = self._earlier.pop() if self._earlier else "$OLDPWD"
        elif command.program in ("cd", "pushd"):
            self._earlier.append(self.folder)
            self.folder = target if is_unknown(target) or target[:1] == "~" else posixpath.join(self.folder, target)

    def words(self, nodes: Iterable[Node]) -> tuple[str, ...]:
        return tuple(reading for node in nodes for reading in self.readings(node))

    def spellings(self, nodes: list[Node]) -> Iterator[tuple[str, ...]]:
        """Yield a command's words, once for each turn of the loops around it."""
        for turn in islice(product(*map(self.readings, nodes)), _MAX_READINGS):
            split = (
                word.split() if node.type in _VARIABLES else [word] for node, word in zip(nodes, turn, strict=True)
            )
            yield tuple(chain.from_iterable(split))

    def readings(self, node: Node) -> list[str]:
        """Return what a word stands for. A variable that the line doesn't set stays as it is written."""
        text = _text(node)
        if node.type in _VARIABLES:
            return self.variables.get(text.strip("${}"), [text])
        if node.type in ("raw_string", "ansi_c_string"):
            return [text.removeprefix("$")[1:-1]]
        if node.type == "concatenation":
            return _joined(map(self.readings, node.named_children))
        return _joined(self._pieces(node)) if node.type == "string" else [_unescaped(text)]

    def _pieces(self, string: Node) -> Iterator[list[str]]:
        """Yield the readings of each variable in a quoted string, and of the text around them."""
        data, start = string.text or b"", 1
        for variable in (child for child in string.named_children if child.type in _VARIABLES):
            yield [_unescaped(data[start : variable.start_byte - string.start_byte].decode(errors="replace"))]
            yield self.readings(variable)
            start = variable.end_byte - string.start_byte
        yield [_unescaped(data[start:].decode(errors="replace").removesuffix('"'))]

    def assign(self, name: Node | None, values: Iterable[Node]) -> None:
        readings = (reading[:_MAX_VALUE] for value in values for reading in self.readings(value))
        self.variables[_text(name)] = list(islice(readings, _MAX_READINGS)) or [""]


class _Visit(NamedTuple):
    node: Node
    shell: _Shell
    redirects: list[Node]  # of the statement that this node ends
    operators: frozenset[str] = frozenset()


def written_commands(line: str, folder: str = "") -> Iterator[Command]:
    """Yield each command of the line's lists, pipes, loops and substitutions. Quoted text holds none."""
    waiting = [_Visit(_parse(line), _Shell(folder, {"HOME": ["~"], "PWD": ["."]}), [])]
    while waiting:
        node, shell, redirects, operators = waiting.pop()
        if node.type == "command":
            commands = _commands(node, shell, redirects)
            yield from (command._replace(operators=operators) for command in commands)
            shell.follow(commands[0])
            # What it sets, it sets for itself alone.
            shell, redirects, operators = _Shell(shell.folder, shell.variables), [], frozenset()
        elif node.type == "redirected_statement":
            redirects = [*redirects, *node.children_by_field_name("redirect")]
            yield from () if node.child_by_field_name("body") else _commands(node, shell, redirects)
        elif node.type in ("variable_assignment", "for_statement"):
            shell.assign(node.named_child(0), node.children_by_field_name("value"))
        elif node.type in _SUBSHELLS:
            shell = _Shell(shell.folder, shell.variables)
        waiting += reversed(list(_parts(_Visit(node, shell, redirects, operators))))


def _parts(whole: _Visit) -> Iterator[_Visit]:
    """Yield a node's children. The last statement has its redirects, and each the operators beside it."""
    children = whole.node.children
    last = next(
        (child for child in reversed(children) if child.is_named and not child.type.endswith("_redirect")), None
    )
    kinds = ["", *(child.type for child in children), ""]
    for before, child, after in zip(kinds, children, kinds[2:], strict=False):
        if child.is_named:
            beside = {"|"} if before in ("|", "|&") else set()
            operators = whole.operators | beside | ({"&"} if after == "&" else set())
            yield _Visit(child, whole.shell, whole.redirects if child == last else [], operators)


def is_well_formed(line: str) -> bool:
    return not _parse(line).has_error


def _commands(node: Node, shell: _Shell, redirects: list[Node]) -> list[Command]:
    name = node.child_by_field_name("name") if node.type == "command" else None
    words = [*name.named_children, *node.children_by_field_name("argument")] if name else []
    own = [child for child in node.named_children if child.type.endswith("_redirect") and name]
    redirects = [part for each in (*own, *redirects) for part in (each, *each.children_by_field_name("redirect"))]
    inputs, outputs, stdin_text = list[str](), list[str](), ""
    for redirect in redirects:
        target, *rest = redirect.children_by_field_name("destination") or [redirect]
        words += rest  # to the grammar, the arguments after a redirect are more of its targets
        operator = next((child.type for child in redirect.children if not child.is_named), "")
        if operator == "<<<":
            stdin_text = " ".join(shell.words(redirect.named_children))
        elif operator in ("<<", "<<-"):
            stdin_text = "".join(_text(child) for child in redirect.named_children if child.type == "heredoc_body")
        elif target is not redirect and not operator.endswith("&"):
            (inputs if operator == "<" else outputs).extend(shell.words([target]))
    assigned = (child for child in node.named_children if child.type == "variable_assignment")
    variables = tuple("=".join(shell.words(each.named_children[:2])) for each in assigned)
    return [
        Command(own, variables, shell.folder, tuple(inputs), tuple(outputs), stdin_text)
        for own in shell.spellings(words)
    ]


def _joined(pieces: Iterable[list[str]]) -> list[str]:
    return list(islice(map("".join, product(*pieces)), _MAX_READINGS))


def _unescaped(text: str) -> str:
    return re.sub(_ESCAPE, r"\1", text) if "\\" in text else text


def _parse(line: str) -> Node:
    return _parser().parse(line[:MAX_CHARS].replace("\0", "").encode(errors="replace")).root_node


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
