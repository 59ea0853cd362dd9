"""Whether an English sentence tells of one event, or states a standing rule, in which "tomorrow" is any tomorrow.

There is no parser here, so each test asks for plain signs, and a sentence that shows neither kind is in doubt.
"""

import re

from memlint.notes.phrase_patterns import PAST_VERB

_PAST = rf"(?:{PAST_VERB}|was|were|had|been|wasn't|weren't|didn't)"
_PERSON = r"(?:we|i|they|he|she|it|you)"
_DETERMINER = r"(?:the|our|my|their|his|her|its|a|an|this|that|two|three|both|some|several|\d+)"
_PRESENT = (
    r"\b(?:is|are|isn't|aren't|do|does|don't|doesn't|must|should|can|can't|cannot|may|gets?|go|goes|needs?|stays?|"
    r"(?:has|have)(?! (?:\w+ly |just |not )?(?:been|\w+ed|gone|done)\b))\b"
)
_COMMAND = (
    r"(?:please |then |only |just )?(?:use|skip|ignore|include|exclude|delete|remove|keep|treat|assume|show|send|"
    r"summari[sz]e|compare|fetch|pull|pass|pick|choose|look|ask|tell|say|remind|count|filter|schedule|(?:re-?)?run|"
    r"check|read|list|query|load|export|archive|prune|purge|start|write|give|take|leave|defer|move|push|put|set|"
    r"report|review|process|bill|charge|book|open|close|clear|drop|mark|flag|don't|do not)"
)
_HABIT = (
    r"\b(?:when|once|until then|defaults?|means?|meaning|usually|typically|normally|generally|automatically|otherwise|"
    r"else|any|each|every|daily|nightly|weekly|monthly|per|either|i\.e|as soon as|in case|fall(?:s|ing)? ?back)\b"
)
_ONE_OFF = (
    r"(?:is|starts|begins|ends|ships|launches|lands|happens|expires|goes live|arrives|leaves|returns|takes place)"
)


def is_standing(before: str, after: str, is_past: bool) -> bool:
    """Return whether the sentence around a phrase holds on any day. `is_past` tells "yesterday" from "tomorrow"."""
    before, sentence = _clause(before), _plain(f"{before} {after}")
    if _someone_did(before, after) or (is_past and _something_happened(before, after)):
        return False
    if re.search(_HABIT, sentence):
        return True
    if is_past:  # what is said of the past in the present tense, or as an order, is said of every day's past
        return bool(re.match(rf"{_COMMAND} ", before) or _has_present_verb(before)) and not re.search(
            rf"\b(?:since|was|were|had)\b", sentence
        )
    # "Orders placed before noon ship tomorrow": things of a kind, with no article.
    is_of_a_kind = re.match(
        r"(?:all |new |[a-z-]+ed )?[a-z]{2,}[^sui\W]s (?:\w+ed|made|sent|paid|that|which|with|without|from|after|before|over|under|are|get)\b",
        before,
    )
    return bool(is_of_a_kind) and not re.search(r"\bwill\b", sentence)


def is_one_event(before: str, after: str, is_past: bool) -> bool:
    """Return whether the sentence around a phrase plainly tells of one event."""
    clause, rest = _clause(before), _plain(after)
    if is_past and (_someone_did(clause, after) or _something_happened(clause, after)):
        return True
    if re.search(_HABIT, _plain(f"{before} {after}")) or re.match(rf"{_COMMAND} ", clause):
        return False
    if is_past:  # a headline, such as "Outage yesterday"
        is_headline = re.fullmatch(r"(?:[a-z]+ ){0,2}[a-z]{2,}[^s\W] ", clause) and not re.search(r"\w", rest)
        return bool(is_headline) and not re.search(r"\b(?:for|from|and|than|until|through|before|after|only) $", clause)
    subject = (
        rf"(?:{_PERSON}|(?:the|our|my|this) (?:[\w.'/-]+ ){{0,3}}?[\w.'/-]*(?:[^s\W]|ss)|[\w.-]*[^s\W](?: [\w.]*\d)?)"
    )
    is_planned = re.match(rf"{subject}(?:'ll| will|'re|'m| am| {_ONE_OFF}) ", clause) or re.match(
        r"(?:we|i) (?:are|ship|launch|release|deploy|migrate|meet|start|plan|decided|agreed) ", clause
    )
    opens = not clause and re.match(rf",? ?(?:is the|(?:we|i)(?:'ll| will| are|'re))\b", rest)
    return bool(is_planned or opens) and not re.search(
        r"\b(?:always|only|still|at the (?:earliest|latest))\b", f"{clause} {rest}"
    )


def _someone_did(clause: str, after: str) -> bool:
    """Return whether the phrase belongs to "we found", "it broke" or the like."""
    did = rf"\b{_PERSON}(?:'ve| have| has)? (?:\w+ly |just |first |last |all |also )?{_PAST}\b"
    if (found := re.search(rf"{did}(.*)", clause)) and not _turns_to_the_present(found[1]):
        return not re.search(r"\b(?:what|anything|everything|all|any) (?:\w+ )?$", clause[: found.start()])
    return not clause.strip() and re.match(rf",? ?{did}", _plain(after)) is not None


def _something_happened(clause: str, after: str) -> bool:
    """Return whether the clause's own verb is in the past, unlike that of "rows added yesterday are skipped"."""
    rest = re.split(r"[,;:(—]| (?:and|but|so|because|when|after|which) ", f" {_plain(after)}")[0]
    whole = f"{clause}{rest}" if not re.search(r"\b(?:since|as of) $", clause) else "it was"
    if not (verb := re.search(rf"\b{_PAST}\b", whole)):
        return False
    subject = whole[: verb.start()]
    if subject.strip() and (
        re.match(rf"{_COMMAND} \w", subject)
        or re.fullmatch(r"(?:delete|remove|skip|ignore|include|exclude|keep|use) ", subject)
    ):
        return False
    is_relative = re.search(
        r"\b(?:what|that|which|who|everything|anything|those|all|only)\b",
        subject.removeprefix("that ").removeprefix("all "),
    )
    # After "rows added yesterday", more words are likely the sentence's real verb.
    may_go_on = (
        re.search(r"s $", subject)
        and re.fullmatch(r"\w+ed ", whole[verb.start() : len(clause)])
        and re.match(r" ?(?!at|in|on|for|with|during|around|due|too|again|from|by|as|to)[a-z]+", rest)
    )
    return not (
        is_relative or may_go_on or _has_present_verb(subject + "x ") or _turns_to_the_present(whole[verb.end() :])
    )


def _turns_to_the_present(text: str) -> bool:
    return re.search(rf"{_PRESENT}|\bto (?:use|show|cover|read|default|be|mean)\b", text) is not None


def _has_present_verb(text: str) -> bool:
    """Return whether some words hold "is", or a word such as "exports" that neither opens nor ends a subject."""
    inner = re.sub(rf"^(?:{_DETERMINER} )?\S+ ", "", text)
    has_s = re.search(
        r"\b(?!always|across|towards|afterwards)[a-z]{2,}[^sui\W]s\b(?! x $)(?! (?:of|in|on|from|for) .* x $)", inner
    )
    return bool(has_s or re.search(_PRESENT, text))


def _clause(before: str) -> str:
    """Return the words of the phrase's own clause that come before it. A label, such as "Why:", is not among them."""
    return _plain(re.split(r"[:;—(]|\s[-–]\s|, (?:and|but|so) | because ", before)[-1])


def _plain(text: str) -> str:
    return re.sub(r"^\W+|^\d+[.)] ", "", re.sub(r"\s+", " ", re.sub(r"[*_]", "", text.lower().replace("’", "'"))))
