"""House rules put in words: noticing them, and naming the option. The words never set an option themselves."""

import re
from collections.abc import Mapping

from referee.engine.refusals import Malformed
from referee.engine.rules import PRESETS, Rules, allowed_values, value_text
from referee.records.words import OPTION, PRESET

HOW_TO_WRITE = 'Options follow a preset as OPTION=VALUE, as in "Rules: standard, min_bid=4".'

_THEN = r"\b[^.;!?]{0,40}?\b"
"""Later in the same sentence."""
_ACE = r"(?:aces were |aces?(?:'s)?[ -])(?:(?:is|are|counts?|ranks?|plays?|stays?|as|always|not|\w+n't|the) ){0,3}"
_RENEGE = r"(?:reneg|revok)(?:e|es|ing)?"
_NO_TRUMP = r"(?:no[ -]?trumps?|nt)"
_NUMBER_WORDS = (
    *("one", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "eleven", "twelve", "thirteen"),
)
_NUMBER = rf"(?P<n>[0-9]{{1,4}}|{'|'.join(_NUMBER_WORDS)})"
_MUST = r"(?:must|may|can|cannot|can't|ha(?:s|ve) to|do(?:es)?(?: not|n't))"

# Each says what the words are about: an option, with its value where the words leave no doubt.
# Where two fit the same words, the first wins.
# Verbs are in the present tense, as rules are: `East reneged and lost the game` is a remark.
_STATEMENTS = {
    rf"bidder (?:chooses|picks|calls|names|decides){_THEN}aces?|{_ACE}(?:high or low|low or high)": (
        "downtown_ace=bidder-chooses"
    ),
    rf"{_ACE}(?:low(?:est)?|no good|worst)|low aces": "downtown_ace=low",
    rf"{_ACE}(?:high(?:est)?|good|best)": "downtown_ace=high",
    r"(?:no|without(?: the| a)?) kitty": "kitty=false jokers=0",
    r"(?:no|0|without(?: the)?) jokers?": "jokers=0",
    r"(?:one|1|a single) joker": "jokers=1",
    r"(?:two|2) jokers": "jokers=2",
    rf"{_RENEGE}{_THEN}(?:(?:loses?|forfeits?|costs?|ends?){_THEN}|is (?:the )?)game": "renege=game",
    rf"(?:loses?|forfeits?) the game{_THEN}{_RENEGE}": "renege=game",
    rf"{_RENEGE}{_THEN}(?:costs?|is|loses?|gives?|pays?|penalty){_THEN}{_NUMBER} (?:books?|tricks?)": (
        "renege_books={n}"
    ),
    rf"{_NUMBER} (?:books?|tricks?) (?:for|per) (?:an? |each |every )?{_RENEGE}": "renege_books={n}",
    rf"{_RENEGE} (?:costs?|loses?|forfeits?|means|penalty is)|penalty for{_THEN}{_RENEGE}": "renege renege_books",
    rf"(?:(?:game|play|played|playing|first|first team) to|game (?:is|goes to)) {_NUMBER}": "target={n}",
    rf"(?:min(?:imum)?|lowest) bid(?: is| of|:)? {_NUMBER}": "min_bid={n}",
    rf"bid(?:s|ding) (?:starts?|opens?) at {_NUMBER}": "min_bid={n}",
    r"min(?:imum)? bid|bid at least": "min_bid",
    r"(?:low|downtown|high|uptown) (?:(?:does not|doesn't) )?(?:beats?|outbids?|outranks?|equals?) "
    r"(?:low|downtown|high|uptown)": "bidding",
    rf"dealer {_MUST}{_THEN}(?:match|take)": "dealer_may_match",
    rf"dealer (?:{_MUST}|is (?:stuck|forced)){_THEN}(?:bid|pass)|(?:stick|screw) the dealer|dealer is stuck"
    rf"|pass(?:es)?{_THEN}(?:re-?deal|deal again|throw)": "all_pass",
    rf"{_NO_TRUMP}{_THEN}(?:doubles?|(?:is|are) doubled|twice)|double{_THEN}{_NO_TRUMP}": "no_trump_multiplier=2",
    rf"(?:leads?{_THEN}jokers?|jokers? {_MUST} be led){_THEN}{_NO_TRUMP}|{_MUST} lead (?:a )?jokers?": (
        "no_trump_joker_lead"
    ),
    rf"jokers? (?:is|are|{_MUST}){_THEN}(?:{_NO_TRUMP}|aside|dead|worthless|powerless)"
    rf"|{_NO_TRUMP}{_THEN}jokers? (?:is|are|{_MUST})": "no_trump_jokers",
    r"(?:sport|show|turn up) the kitty|kitty (?:is|gets) (?:not )?(?:sported|shown|turned|face up)": "sport",
    rf"kitty (?:counts?|goes|is|isn't|{_MUST}){_THEN}(?:book|trick|count)|kitty counts": "kitty_book",
    rf"blind kitty|(?:nobody|no one|bidder) (?:{_MUST} )?(?:takes?|gets?|picks? up) the kitty": "exchange",
    rf"(?:declares?|names?|calls?){_THEN}(?:before|after){_THEN}kitty": "declare",
    r"(?:left of (?:the )?dealer|dealer's left|bidder) (?:always )?leads": "first_lead",
    r"boston (?:is worth|scores|counts|pays|wins|doubles|is (?:the )?game)": "boston_points",
    rf"(?:defenders?|defen[cs]e) (?:{_MUST} )?(?:scores?|gets? (?:a )?points?)|defensive scoring": "defenders",
    rf"{_NUMBER} sets (?:and|loses?|ends?)": "max_sets={n}",
}
_OTHER_STATEMENTS = (
    rf"house rule|our (?:own )?rules?|(?:{PRESET}) rules|we (?:always |usually )?play (?:that|it|{PRESET})"
    r"|(?:(?:deuces|twos)(?: are)?|jokers? (?:is|are)) (?:wild|high|low|out)"
    rf"|we (?:always |usually |never |don't |do not )?(?:play|use|count|score|allow){_THEN}"
    rf"(?:aces?|jokers?|kitty|{_RENEGE}|bostons?|trumps?|bids?|books|points|rules|uptown|downtown)"
)
_SUBJECTS = {
    "aces?": "downtown_ace",
    _RENEGE: "renege renege_books",
    "jokers?": "jokers no_trump_jokers",
    "kitty": "kitty exchange kitty_book sport",
    "bostons?": "boston_points",
    _NO_TRUMP: "no_trump_multiplier no_trump_jokers",
}
"""For words that are known to be a rule, and fit no statement."""

_STATED = [(re.compile(rf"\b(?:{words})\b"), about) for words, about in _STATEMENTS.items()]
_NEGATION = re.compile(r"\b(?:not|never|cannot|unless|except)\b|n't\b")


def states_a_rule(text: str) -> bool:
    text = text.replace("’", "'")
    return any(words.search(text) for words, _ in _STATED) or bool(
        re.search(rf"\b(?:{_OTHER_STATEMENTS})\b", text)
    )


def sets_an_option(text: str) -> bool:
    """Such as `target 9` or `Jokers: 0`."""
    return _as_setting(text) is not None


def rule_advice(text: str, rules: Rules) -> str:
    """How to write what the words are about. `rules` are those that the record has named so far."""
    text = text.replace("’", "'")
    preset = re.search(rf"\b({PRESET})\b", text)
    if preset:
        rules = next(
            PRESETS[name] for name in PRESETS if re.sub("[ _-]", "", preset[1]) == name.replace("-", "")
        )
    about = _about(text)
    if not about:
        return f'Write "Rules: {rules}".' if preset else HOW_TO_WRITE
    if all(about.values()):
        try:
            rules.amended(about)
            return f'Write "{rules_line(rules, about)}".'
        except Malformed:
            pass  # the option's values say more than the wrong one would
    options = " and ".join(f'"{name}" ({allowed_values(name)})' for name in about)
    return f"See the option{'s' * (len(about) > 1)} {options}. {HOW_TO_WRITE}"


def rules_line(rules: Rules, changes: Mapping[str, str]) -> str:
    preset = rules.nearest_preset
    kept = {name: value_text(value) for name, value in rules.differences(PRESETS[preset]).items()}
    return ", ".join(
        [f"Rules: {preset}", *(f"{name}={value}" for name, value in {**kept, **changes}.items())]
    )


def _about(text: str) -> dict[str, str]:
    """The options that the words are about. A value is empty where the words do not give it."""
    if setting := _as_setting(text):
        return setting
    found: dict[str, str] = {}
    negated = _NEGATION.search(text)
    for words, about in _STATED:
        if match := words.search(text):
            text = f"{text[: match.start()]}.{text[match.end() :]}"
            number = match.groupdict().get("n") or ""
            number = str(_NUMBER_WORDS.index(number) + 1) if number in _NUMBER_WORDS else number
            for name, _, value in (each.partition("=") for each in about.format(n=number).split()):
                found.setdefault(name, "" if negated else value)
    if found:
        return found
    subjects = (about for words, about in _SUBJECTS.items() if re.search(rf"\b(?:{words})\b", text))
    return dict.fromkeys(next(subjects, "").split(), "")


def _as_setting(text: str) -> dict[str, str] | None:
    match = re.fullmatch(rf"({OPTION})(?: ?[:=] ?| )([\w-]{{1,30}})\.?", text)
    return {re.sub("[ -]", "_", match[1]): match[2]} if match else None
