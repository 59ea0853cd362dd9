"""Finding and masking credentials."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


class _Shape(NamedTuple):
    kind: str
    clues: tuple[str, ...]  # the pattern is tried only on text that holds one of these, in lowercase
    pattern: str  # group 1 is the secret
    guessed: bool = False  # known only by the words around it, so the value must look like a secret too


_KEYWORD = r"(?:password|passwd|passphrase|secret|token|api[_ -]?key|access[_ -]?key|private[_ -]?key)"
_SHAPES = (
    _Shape(
        "private key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n|[\w-]+: .{0,500}\n)*+"
        r"([A-Za-z0-9+/=]{20,}+(?:(?:\s|\\n)++[A-Za-z0-9+/=]{4,}+)*+)",
    ),
    _Shape("AWS access key", ("akia", "asia"), r"\b((?:AKIA|ASIA)[A-Z0-9]{16})\b"),
    _Shape("GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"\b(gh[pousr]_[A-Za-z0-9]{30,255})"),
    _Shape("GitHub token", ("github_pat_",), r"\b(github_pat_\w{40,255})"),
    _Shape("GitLab token", ("glpat-",), r"\b(glpat-[\w.-]{20,255})"),
    _Shape("API key", ("sk-",), r"(?<![\w-])(sk-(?:(?:ant|proj|svcacct|or)-[\w-]{24,255}|[A-Za-z0-9]{32,255}))"),
    _Shape("Stripe key", ("k_live_", "whsec_"), r"\b((?:[sr]k_live|whsec)_[A-Za-z0-9]{16,255})"),
    _Shape("Slack token", ("xox", "xapp-"), r"\b((?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{16,255})"),
    _Shape("Slack webhook", ("hooks.slack",), r"hooks\.slack\.com/services/(T\w+/B\w+/\w{16,})"),
    _Shape("Google API key", ("aiza",), r"\b(AIza[\w-]{35})"),
    _Shape("npm token", ("npm_",), r"\b(npm_[A-Za-z0-9]{36})"),
    _Shape("PyPI token", ("pypi-ag",), r"\b(pypi-Ag[\w-]{50,})"),
    _Shape("Hugging Face token", ("hf_",), r"\b(hf_[A-Za-z0-9]{34})\b"),
    _Shape("SendGrid key", ("sg.",), r"\b(SG\.[\w-]{22}\.[\w-]{43})"),
    _Shape("Azure storage key", ("accountkey=",), r"AccountKey=([A-Za-z0-9+/]{40,}={0,2})"),
    _Shape("JSON web token", ("eyj",), r"(?<![\w-])(eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{20,})"),
    _Shape("password in a URL", ("://",), r"://[^\s:/@]{0,100}:([^\s/@]{6,255})@[\w\[]", guessed=True),
    _Shape(
        "password in a command",
        ("curl ",),
        r"""curl .{0,200}?(?:-u|--user) ["']?[^\s:]{1,100}:([^\s"'`]{6,255})""",
        guessed=True,
    ),
    _Shape(
        "password in a command", ("mysql",), r"""mysql\w{0,30} .{0,200}?(?<= )-p["']?([^\s"'`]{6,255})""", guessed=True
    ),
    _Shape(
        "password in a command",
        ("--",),
        rf"""--[a-z-]{{0,20}}{_KEYWORD} ["']?([^\s"'`]{{8,255}})""",
        guessed=True,
    ),
    _Shape("bearer token", ("bearer ",), r"(?i:bearer) ([\w.~+/-]{20,}=*)", guessed=True),
    _Shape(
        "password or key",
        ("passw", "passphrase", "secret", "token", "key"),
        rf"""(?i:{_KEYWORD}(?:[_-]?key)?)["'`*]{{0,3}}(?: ?[:=] ?| is | +\| )[ "'`*]{{0,4}}([^\s"'`,;]{{8,255}})""",
        guessed=True,
    ),
)
_GIVEN_PASSWORD = r"""(?:PASSW(?:OR)?D=|--password[= ])["']?([^\s"'`$<*{-][^\s"'`]{3,255})"""
_PLACEHOLDER = r"(?i)example|your|xxxx|\*\*\*|\.\.\.|…|placeholder|redacted|changeme|dummy|fake|sample|0{8}"
_NOT_A_VALUE = (
    r"(?i)^[$%<{\[(/~.@#-]|[<>(){}\[\]]|://|\\|test|passw|secret|token"
    r"|^[a-z]+\d{0,2}(?:[-_./:=][a-z]*\d{0,4})+$|^[\d.:/_-]+$"
)


def find_secrets(text: str, lowercase: str | None = None) -> Iterator[Secret]:
    lowercase = text.lower() if lowercase is None else lowercase
    taken: set[int] = set()
    for shape in _SHAPES:
        for clue in shape.clues:
            if clue in lowercase:
                break
        else:
            continue
        for match in re.finditer(shape.pattern, text):
            start, value = match.start(1), match[1].rstrip(".") if shape.guessed else match[1]
            if start not in taken and _is_real(value, shape):
                taken.add(start)
                yield Secret(start, start + len(value), shape.kind)


def mask(text: str) -> str:
    """Hide each secret. The length stays, so offsets into the text hold."""
    secrets = list(find_secrets(text))
    if "pass" in text.lower():
        # Too doubtful to refuse a commit for, but a command's password is hidden however plain it looks.
        secrets += (Secret(*match.span(1), "password") for match in re.finditer(_GIVEN_PASSWORD, text))
    secrets.sort()
    pieces, done = [], 0
    for start, end, _ in secrets:
        start = max(start, done)
        pieces += [text[done:start], re.sub(r"[^\n]", "*", text[start:end])]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _is_real(value: str, shape: _Shape) -> bool:
    if shape.kind != "private key" and re.search(_PLACEHOLDER, value):
        return False
    if not shape.guessed:
        return True
    mixed = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    return bool(mixed) and value.isascii() and not re.search(_NOT_A_VALUE, value) and _entropy(value) >= 2.7


def _entropy(value: str) -> float:
    """Return the bits of information in each character."""
    return -sum(count / len(value) * math.log2(count / len(value)) for count in Counter(value).values())
