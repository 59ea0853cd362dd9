"""Whether a value looks generated, or like a password that a person chose, and not like a word or a name in code."""

import re

# The letters that commonly follow each letter. They make 94% of the pairs in English, and 30% of random ones.
_FOLLOWERS = (
    "a:bcdgiklmnprstuy b:aeloy c:aehklortu d:adeios e:acdeflmnprstvwxy f:aeiortu g:eis h:aeio i:cdefglmnoprstvx j:e "
    "k:eis l:adeilostuy m:abeilmop n:acdefgiklosty o:acdfiklmnoprstuvw p:aeiloprst q:u r:acdegikmnorstuy "
    "s:acehiopstu t:acehiorstuy u:celmnprst v:aei w:aehinor x:t y:ps"
)
_COMMON_PAIRS = frozenset(group[0] + letter for group in _FOLLOWERS.split() for letter in group[2:])
_WORDY = 0.45  # the share of common pairs from which a value reads as words
_JOINERS = "-_./:"

_PLACEHOLDER = r"(?i)example|your|xxxx|\*\*\*|\.\.\.|placeholder|redacted|changeme|dummy|fake|sample|0{8}"
# A variable, a template's field, a path, an address or a call: each says where a value is, and not what.
_REFERENCE = r"""(?x) \$\{.*\} | \$\(.* | \$[A-Z_][A-Z\d_]*\W? | \$[a-z_][a-z\d_]*\W? | \$env:.* | (?i:sha\d+|md5):.* | v\d+\.\d.* | .*\.(?:png|jpe?g|pdf|json|md|txt|pem|zip) | --.* | \(.*\) | f["'].* | .*(?:a-z|A-Z|0-9|\[\^.\]|\\s[*+]|\\\||=\{\w+\}|\{\d+,\d*\}).*
    | %\w+% | \{\{.* | \{[\w.]+\}
    | <[\w|/ -]+>.* | \[[\w -]+\]+ | .*(?:://|\]\().* | (?:~|\.\.?)/.* | (?:/[a-z._-][a-z\d._-]*){2,}/? | [A-Z]:\\.*
    | (?:[a-z_]+\.|[A-Z][a-z]+\.)*[a-z_]{3,}\d{0,3}(?:[A-Z_][a-z]+\d{0,3})*(?:\(.*\)|\[.*\]|\(["'].*|\() | [\w.+-]+@[a-z\d-]+(?:\.[a-z]+)+"""
# Names of algorithms and the like, whose digits make no password.
_TECHNICAL = (
    r"(?i)[hrep]s(?:256|384|512)|sha-?\d+|md5|argon2|base(?:32|58|64)|pbkdf2|utf-?(?:8|16)|oauth2|[ex]d?25519|aes-?\d+"
    r"|rsa-?\d+|x\.?509|pkcs#?\d+|fido2|2fa|k8s|i18n|auth0|1password|uuid(?:v?4)?|\bu?int\d+|\bp\d\d|v\d+\b|\d+(?:char|byte|bit)"
)


def is_placeholder(value: str) -> bool:
    return re.search(_PLACEHOLDER, value) is not None


def is_random(value: str, shortest: int = 12) -> bool:
    """Return whether a value looks generated."""
    if len(value) < shortest or not _could_be_real(value):
        return False
    runs = re.split(f"[{_JOINERS}]", value)
    is_mixed = bool(re.search("[a-z][A-Z0-9]|[0-9][a-z]", value) and re.search("[A-Z]", value))
    if max(map(len, runs)) < (5 if is_mixed else 8) or not re.search("[A-Za-z].*[A-Za-z]", value):
        return False
    pieces = re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", value)
    common = sum(piece[at : at + 2] in _COMMON_PAIRS for piece in map(str.lower, pieces) for at in range(len(piece)))
    return common < _WORDY * sum(len(run) - 1 for run in runs if run)


def is_password(value: str) -> bool:
    """Return whether a value that is given as a password is one: generated, or words with digits or symbols."""
    plain = re.sub(_TECHNICAL, "", value)
    if len(plain) < 7 or not _could_be_real(value) or not re.search("[A-Za-z].*[A-Za-z]", plain):
        return False
    if is_random(plain, 8):
        return True
    if re.search(r"(?i)^(?:test|pass(?:word)?|secret|admin)\W?\d*\W?$|test|^my", value):
        return False
    if re.search(r"\w[!@#$%^&]|[!@#$%^&]\w*[a-z][A-Z\d]", plain):
        return True
    is_joined = re.search(rf"\w[{_JOINERS}=(\[]\w", plain)
    return bool(re.search(r"\d", plain)) and (not is_joined or bool(re.search(r"[A-Z][a-z]+[-_.]?\d", plain)))


def _could_be_real(value: str) -> bool:
    is_counting = re.search("(?i)abc123|abcdefg|1234567", value)
    return value.isascii() and not (is_counting or is_placeholder(value) or re.fullmatch(_REFERENCE, value))
