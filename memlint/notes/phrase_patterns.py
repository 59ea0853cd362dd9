"""The English of dates, as regular expressions. They are compiled on first use, which most runs never reach."""

import re
from collections import Counter

COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()
MONTHS = "january february march april may june july august september october november december".split()
MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept"
WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"

# How many
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_NUMBER = (
    rf"\d{{1,3}}(?:\.\d)?|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:{_TENS}[-\s])?(?:{'|'.join(COUNTS)})|{_TENS}"
)
_VAGUE = r"(?:a\s)?(?:good\s)?(?:few|couple(?:\sof)?|dozen|(?:handful|number)\sof)|several|some|many|half\san?"
COUNT = rf"(?:{_NUMBER})(?:(?:[-–]|\s(?:or|to)\s)(?:{_NUMBER})|\sand\sa\shalf)?|{_VAGUE}|an?"

# Of what
_LENGTH = "day|night|week(?:end)?|wk|fortnight|month|quarter|half(?:-year)?|year|yr|decade|season|semester|sprint"
_SEASON = "spring|summer|autumn|fall|winter"
_HOLIDAY = (
    r"christmas|xmas|easter|thanksgiving|halloween|(?:(?:chinese|lunar)\s)?new\syear(?:['’]s)?|(?:black|good)\sfriday|cyber\smonday|"
    r"(?:labou?r|memorial|independence|boxing|valentine['’]s)\sday|diwali|ramadan|eid|hanukkah|passover|golden\sweek"
)
_KIND = r"(?:(?:fiscal|financial|calendar|tax|school|academic|business|working|work|holiday|long)\s?)?"
# As a verb or another noun, these have no capital.
_MONTH = "(?-i:{})".format("|".join(f"{name[:3].title()}(?:{name[3:]})?" for name in MONTHS) + "|Sept")
_NAMED = rf"{_MONTH}|{_SEASON}|{_HOLIDAY}|(?-i:Q[1-4]|H[12])"
UNIT = rf"{_KIND}(?:{_LENGTH}|{WEEKDAY}|summer|winter|hour|minute)s?"
_PERIOD = rf"{_KIND}(?!day|night|half\sof)(?:{_LENGTH})|{WEEKDAY}|FY|(?-i:Mon|Tues?|Wed|Thu(?:rs)?|Fri)"
_AND_MORE = r"(?:\sand\sa\shalf|\sor\s(?:two|so))?"
_PART = r"(?:(?:early|late|mid)[-\s]|(?:the\s)?(?:start|beginning|middle|end|rest|remainder)\sof\s)"
_ROUGHLY = r"(?:(?:about|around|roughly|another|(?:a\slittle\s|just\s)?(?:under|over)|less\sthan)\s|~)?"
_TIED = (
    r"(?:until|till|through|by|after|before|since|on|in|over|during|for|from|to|around|at|due|starting|come|"
    r"first\sthing)"
)

PHRASE = rf"""(?ix) (?<![\w/.=$]) (?<!(?<!mid)-) (?:
    (?P<day> (?:the\ )?day\ (?:before\ yesterday|after\ tomorrow) | yesterday | tomorrow | tonight
           | last\ night | this\ (?:morning|afternoon|evening) | (?:earlier|later)\ today )
  | (?P<today> today )
  | (?P<count> {COUNT} ) \s (?P<unit> {UNIT} ) {_AND_MORE} \s (?P<direction> ago | from\ now )
  | (?P<which> last | next | this(?:\ (?:past|coming|upcoming))? )
    \s (?P<period> {_PERIOD} | {_NAMED} | (?!may|mar)(?:{MONTH}) )
  | (?P<roughly> (?:(?:{_LENGTH})s | ages | a\s(?:little\s)?while | not\slong | some\stime) \s ago
               | (?:(?:{COUNT}) \s {UNIT} | a\swhile) {_AND_MORE} \s (?:back|hence)
               | (?:{COUNT}) \s? (?:d|wks?|mos?|yrs?) \s ago | a\sweek\s(?:on\s{WEEKDAY}|today|from\s{WEEKDAY})
               | tmrw | yday | any\sday\snow | the\sother\s(?:day|night|week)
               | (?:the\s)? (?:{_PERIOD}|{_SEASON}|night) \s (?:before\slast|after\snext) )
  | (?P<stretch> (?:the|these|this) \s (?:past|last|next|(?:up)?coming) \s (?!{_KIND}day\b) (?:(?:{COUNT})\s)? {UNIT}
               | the\scurrent\s(?:sprint|quarter) | (?:recent|coming) \s (?:{_LENGTH})s
               | next \s (?:{COUNT}) \s {UNIT} )
  | (?P<ahead> (?:in|within|for(?=\sanother)) \s {_ROUGHLY} (?:{COUNT}) \s {UNIT} {_AND_MORE}
             | (?:{COUNT}) \s {UNIT} \s (?:away|out|off|left|to\sgo) )
  | (?P<calendar> (?!to\s(?:fall|spring) | \w+\s(?-i:Spring))
                  {_TIED} \s (?!h\d) {_PART}? (?:{WEEKDAY} | {_NAMED}) (?!\.?\s\d\d?\s?,\s?(?:\d{{4}}|nineteen|twenty))
                | (?:(?<=ing\s)|(?<=ed\s)) {WEEKDAY}
                | {_TIED} \s the \s (?:weekend | holidays | new\syear | {_SEASON})
                | (?:{_TIED}\s)? {_PART} (?:the\s)? (?:day|week|month|quarter|year|sprint | {_NAMED})
                | (?:earlier|later) \s in \s the \s (?:week|month|quarter|year)
                | {_TIED} \s (?:(?:week|month|quarter|year)(?:-|(?:['’]s)?\s)end | (?-i:EO[DWMQY]))
                | {WEEKDAY} (?=['’]s|\s(?-i:morning|afternoon|evening|night)\b) )
) (?![\w/=-]|\.\w)"""
# Every phrase has one of these words, so PHRASE need only be tried around them.
TIME_WORD = (
    rf"\b(?:(?:yester|to|holi)day|tomorrow|tonight|morning|afternoon|evening|ago|(?<=a\s)while|hour|minute|"
    rf"tmrw|yday|fy|eo[dwmqy]|[qh]\d|workweek|{WEEKDAY}|mon|tue|wed|thur?|fri|{_LENGTH}|{_SEASON}|{MONTH}|{_HOLIDAY})s?\b"
)
DATE = (
    r"(?i:\b(?:19|20)\d\d[-/.](?:\d\d?[-/.]\d\d?|W\d\d|Q[1-4]|[01]\d)\b|\b\d\d?[/.]\d\d?[/.]20\d\d\b|\bQ[1-4] 20\d\d"
    rf"|\b(?:\d\d?(?:st|nd|rd|th)? )?(?:{MONTH})\.?(?: \d\d?(?:st|nd|rd|th)?)?,? (?:19|20)\d\d\b)"
)
# A day on which something happened, as against one from or until which it holds.
ON_A_DAY = (
    r"(?i)^(?!.*\b(?:as of|since|until|from|by|status|current|updated|verified|checked)\b.{0,12}20\d\d)"
    r"(?:.*\D)?(?:20\d\d[-/.年]\d\d?[-/.月]\d\d?|"
    rf"(?:\d\d?[./]\d\d?[./]|(?:{MONTH}) \d\d?, |\d\d? (?:{MONTH}) )20\d\d)(?!\d)"
)
PAST_VERB = (
    r"(?:\w{2,}[^e\W]ed|agreed|broke|went|found|met|ran|wrote|made|took|got|said|told|sent|began|built|hit|lost|came|"
    r"chose|fell|saw|left|did|cut|set|put|split|shut|quit|spoke|gave|kept|held|bought|paid|spent|became|grew|hung|"
    r"threw|blew|froze|stuck|caught|brought|rebuilt|rewrote|reset|\w{2,}(?:ken|tten|zen)|done|gone|seen|given)"
)
_SAYS_WHEN = (
    r"yesterday|tomorrow|tonight|today|last|next|this|ago|from|now|night|morning|afternoon|evening|earlier|later"
)
_RELATIVE_WORD = rf"{_SAYS_WHEN}|{UNIT}|{COUNT}|weekend|the|before|after|past|coming|upcoming"
_DATE_WORD = rf"\d+|q[1-4]|{MONTH}|on|in|around|the|week|weekend|night|of"


def only_writes_dates(before: list[str], after: list[str]) -> bool:
    """Return whether two texts, as lowercase words, differ only in that relative phrases became dates."""
    years = [sum(len(word) == 4 and word.isdigit() for word in text) for text in (before, after)]
    if years[1] <= years[0]:
        return False
    gone, new = Counter(before) - Counter(after), Counter(after) - Counter(before)
    return (
        any(re.fullmatch(_SAYS_WHEN, word) for word in gone)
        and all(re.fullmatch(_RELATIVE_WORD, word) for word in gone)
        and all(re.fullmatch(_DATE_WORD, word) for word in new)
    )
