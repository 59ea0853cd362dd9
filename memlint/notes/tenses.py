"""Whether an English sentence tells of one event, or states a standing rule, in which "tomorrow" is any tomorrow.

There is no parser here. Each test asks for plain signs, and a sentence that shows neither kind is in doubt.
"""

import re

from memlint.notes.phrase_patterns import PAST_VERB

EVENT, STANDING, DOUBTFUL = "event", "standing", "doubtful"

_NEW_LINE = r"\n *(?=(?:It|We|The|They|Our|This|He|She) )"  # starts a sentence, though no full stop ended the last
_PAST = rf"(?<!\bthe )\b(?:{PAST_VERB}|rerun|was|were|had|been|wasn't|weren't|didn't)\b"
_PLURAL = r"(?!always|towards|afterwards|does|thus|plus)[a-z]{2,}[^suia\W]s"  # or a verb such as "exports"
_ARTICLE = r"(?:the|our|my|their|his|her|its|this|that|an?)"
_AUXILIARY = (
    r"\b(?:is|are|isn't|aren't|do|does|don't|doesn't|must|should|can|can't|cannot|may|gets?|go|goes|"
    r"(?:has|have)(?! (?:\w+ly |just |not )?(?:been|\w+ed|gone|done)\b))\b|="
)
_ORDER = (
    r"(?:please |then |only |just )?(?:use|skip|ignore|include|exclude|delete|remove|keep|treat|assume|show|send|"
    r"summari[sz]e|compare|fetch|pull|pass|pick|choose|look|ask|tell|say|remind|count|filter|schedule|queue|run|"
    r"check|read|list|query|load|export|archive|prune|purge|start|write|give|take|leave|defer|move|push|report|"
    r"review|process|bill|charge|open|close|clear|drop|mark|flag|find|select|hide|offer|base|don't|do not) "
)
_INFINITIVE = rf"\bto (?:{_ORDER}|ship |cover |mean |be )$"  # "was changed to show yesterday" tells of no day
_HABIT = (
    r"\b(?:when|defaults?|means?|meaning|usually|typically|normally|generally|automatically|otherwise|else|any|each|"
    r"every|per|either|as soon as|in case|always|never|whatever|whoever|whose|anyone|anything|than|or (?:earlier|later)|"
    r"(?:daily|nightly|weekly|monthly)(?! \w+ (?:failed|broke|was)))\b"
)
_CONDITION = r"(?:where|wherever|once an?|by (?:convention|default)|as a rule|in general) "
_ONE_OFF = (
    r"(?:is(?! (?!scheduled|planned|booked)\w+(?:ed|nt|en|un) )|starts|begins|ends|ships|launches|lands|happens|goes live|"
    r"arrives|leaves|joins|takes place)"
)


def kind_of_sentence(before: str, phrase: str, after: str) -> str:
    """Return whether a relative phrase stands in an EVENT or a STANDING rule, or whether that is DOUBTFUL."""
    before, after = _plain(re.split(_NEW_LINE, before)[-1]), f" {_plain(re.split(_NEW_LINE, after)[0])}"
    is_past = re.search(r"(?i)yesterday|^last|ago$|past", phrase) is not None
    if re.match(_CONDITION, before):
        return STANDING
    if (is_past or re.match(r"(?i)this|earlier", phrase)) and _has_happened(before, after):
        return EVENT
    clause = _clause(before)
    if re.search(r"\b(?:we|i)(?:'ll| will)\b|\bsince\b", before) and not re.search(_HABIT, clause):
        return DOUBTFUL if "since" in before else EVENT
    if re.search(_HABIT, f"{before} {after}") or _is_about_a_kind(clause, is_past):
        return STANDING
    if is_past:  # a headline, such as "Outage yesterday"
        is_headline = re.fullmatch(r"(?:[a-z]+ ){0,2}(?!for|from|and|until|before|after|only)[a-z]{2,}[^s\W] ", before)
        return EVENT if is_headline and not re.search(r"\w", after) and not re.match(_ORDER, before) else DOUBTFUL
    return EVENT if _is_planned(clause, after) else DOUBTFUL


def _has_happened(before: str, after: str) -> bool:
    """Return whether the phrase goes with a verb in the past, and not with a participle as in "rows added yesterday"."""
    rest = re.split(r"[,;:(—]| (?:and|but|so|because|when|after|which|that) ", after)[0]
    if not before.strip("about round"):  # the phrase comes first
        before, rest = re.split(r"[;:(—]| (?:and|but|so|because|which|that) ", after.lstrip(", "))[0].strip() + " ", ""
    if own := re.search(rf"\b(?:we|i)(?:'ve| have)? (?:\w+ly |just |first |all |also )?{_PAST}(.*)", before):
        return not re.search(rf"{_AUXILIARY}|{_INFINITIVE}", own[1]) and not re.search(
            r"\b(?:what|anything|everything) (?:we|i)\b", before
        )
    clause = _clause(before)
    if re.search(r"(?<!\bis )\b\w{4,} since $", clause) and not re.search(
        rf"{_PLURAL} (?:\w+ed )?since|{_HABIT}|^{_ORDER}", clause
    ):
        return True
    if not (verb := re.search(_PAST, clause + rest)):
        return False
    subject, tail = (clause + rest)[: verb.start()], (clause + rest)[verb.end() :]
    is_ordered = re.match(rf"{_ORDER}\w|(?:delete|remove|skip|ignore|include|exclude|keep|use|show) $", subject)
    is_relative = re.search(r"\b(?:what|who|everything|anything|those)\b|\w (?:that|which|where|all|only) ", subject)
    if (
        is_ordered
        or is_relative
        or re.search(_HABIT, before)
        or _has_present_verb(subject)
        or re.search(_AUXILIARY, tail)
    ):
        return False
    # After "rows added yesterday", any word but a preposition is likely the sentence's real verb.
    goes_on = re.match(
        r" (?!(?:at|in|on|for|with|during|around|due|too|again|from|by|as|to|while|without)\b)[a-z]", rest
    )
    # In "the folder named previous holds the build from last night", the phrase goes with a noun.
    if re.search(rf"\b{_PLURAL} {_ARTICLE} .*\b(?:from|for|of) $", clause[verb.end() :]):
        return False
    is_participle = verb.start() < len(clause) and not re.match(r"was|were|had|been", verb[0])
    is_definition = (
        ":" in before and re.search(rf"{_PLURAL} (?:\w+ly |last )?$", subject) and not re.match(_ARTICLE + " ", subject)
    )
    return not (is_participle and ((subject and goes_on) or is_definition)) and not re.search(
        _INFINITIVE, clause[verb.end() :]
    )


def _is_about_a_kind(clause: str, is_past: bool) -> bool:
    """Return whether a clause speaks in the present tense of things of a kind, or of what something does."""
    if re.search(r"\bwill\b|\bis to \w+ $", clause):
        return False
    # "Orders placed before noon", "Unused vacation days carry over", "A trial ends"
    if re.match(
        rf"an? |(?!{_ARTICLE} |we |i |it |{_ORDER})(?:[a-z-]+ ){{0,2}}{_PLURAL} (?!(?:of|for|from|to|on|in|is|was|were)\b)[a-z]",
        clause,
    ):
        return not re.search(r"\b(?:was|were|had)\b", clause)
    if is_past:  # an order or a habit that concerns the past concerns every day's past
        is_told = re.search(rf"\b(?:was|were|had)\b|\b{_ARTICLE} \w+ (?:that \w+ )?{_PAST}", clause)
        return bool(re.match(_ORDER, clause) or _has_present_verb(f"{clause}of ")) and not is_told
    has_object = (
        rf"(?:^{_ORDER}|\w (?!{_ONE_OFF} ){_PLURAL} )(?:\w+ )?(?:an? |all |[\w ]*{_PLURAL} |the \w+ \w+ (?:for|to) $)"
    )
    return re.search(has_object, clause) is not None


def _is_planned(clause: str, after: str) -> bool:
    """Return whether a clause plainly sets one thing for a day to come."""
    if re.match(_ORDER, clause) or re.search(r"\b(?:only|still|at the (?:earliest|latest)|as of)\b", clause + after):
        return False
    # It tells of the noun before it, as in "the reservations for tomorrow", or of a state, as in "valid until tomorrow".
    if re.search(r"(?<!ed )\b(?:for|from|of|until) $", clause):
        return False
    one_thing = rf"(?:{_ARTICLE} )?(?:[\w.'/-]+ ){{0,7}}?[\w.'/-]*(?:[^s\W]|ss)"
    is_arranged = (
        r"(?:due|deadline|(?:scheduled|planned|booked) for|(?:moved|postponed|pushed|rescheduled) (?:to|until)) $"
    )
    plans = rf"(?:we|i)\b|(?:{one_thing} )?{is_arranged}|{one_thing}(?:'ll| will| {_ONE_OFF}) "
    return bool(
        re.match(plans, clause) if clause else re.match(r"\W*(?:is the|(?:we|i)(?:'ll| will| are|'re))\b", after)
    )


def _has_present_verb(words: str) -> bool:
    """Return whether some words hold "is", or one such as "exports" that doesn't open, end or qualify a subject."""
    inner = re.sub(rf"^(?:{_ARTICLE} )?\S+ ", "", words)
    return bool(re.search(rf"{_AUXILIARY}", words) or re.search(rf"(?<!the )\b{_PLURAL} \w", inner))


def _clause(before: str) -> str:
    """Return the words of the phrase's own clause that come before it. A label, such as "Why:", is not among them."""
    return re.split(r"[:;—(] ?| [-–] |, (?:and|but|so) |\bbecause ", before)[-1].lstrip()


def _plain(text: str) -> str:
    text = re.sub(r"\s+", " ", re.sub(r"[*_]", "", text.lower().replace("’", "'")))
    return re.sub(r"^[\s>#|-]+(?:\[.\] )?|^ ?\d+[.)] ", "", text)
