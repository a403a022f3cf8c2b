"""What to tell the writer of a line that cannot be read. Following the advice should end the trouble."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from referee.engine.notation import parse_seat
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import OPTIONS, PRESETS, Rules
from referee.records import phrases
from referee.records.house_rules import rule_advice, sets_an_option, states_a_rule
from referee.records.lines import Line
from referee.records.players import ASK
from referee.records.record import Unreadable
from referee.records.remarks import LABELS, TEMPLATE, has_a_key, heads_columns, names_a_preset, nearest
from referee.records.words import PRESET, RANK_WORDS, SEAT, cards_named, other_words, without_cards

_SPELLINGS = (
    *("spades", "hearts", "diamonds", "clubs", "uptown", "downtown", "trump", "boston", "pass", "joker"),
    *("little", "north", "east", "south", "west", *RANK_WORDS),
)
_KNOWN_FILLERS = (
    "played",
    "plays",
    "then",
    "is",
    "was",
    "are",
    "as",
    "at",
    "to",
    "passes",
    "made",
    "set",
    "yes",
    "took",
    "got",
)
_WITH_A_SEAT = (
    "trick",
    "row",
    "contract",
    "bid",
    "bids",
    "bidder",
    "dealer",
    "left",
    "claim",
    "books",
    "points",
)
_BLANK = re.compile(r"(?<![^ ,;/|:=])(?:x+|_+|unknown|blank|[x?][shdc♠♥♦♣]|[shdc♠♥♦♣][x?])(?![^ ,;/|.])")
_HOLDING = re.compile(
    rf"({SEAT})(?:'s|’s)? ((?:(?:still|had|has|held|holds?|holding|kept|was|is|left|with|remaining|hand|cards"
    r"|in)\b[ :=-]*)+)(.+)"
)


def line_not_understood(line: Line, text: str, rules: Rules) -> str:
    """For a line that looks like data, and starts with no key."""
    shown = quoted(line.shown, 60)
    noted = re.sub("^(?:note|comment)s? ?: ?", "", text)
    mend = _as_holding(line, text)
    if not mend and "rules:" not in text and _is_a_rule(noted):
        return _rule_out_of_place(shown, noted, rules)
    return f"{shown} looks like data, but cannot be read. {mend or _by_label(text)} Start a remark with #."


@contextmanager
def mended(line: Line, text: str, key: str, rules: Rules) -> Iterator[None]:
    """Adds advice to the error of a line that starts with a key, or that is a `trick` or a sheet's `row`."""
    try:
        yield
    except Unreadable:
        raise  # it has its advice
    except Malformed as error:
        raise Malformed(_value_not_understood(error, line, text, key, rules)) from None


def _value_not_understood(error: Malformed, line: Line, text: str, key: str, rules: Rules) -> str:
    shown, labelled = quoted(line.shown, 60), ":" in text or key in ("trick", "row")
    if key == "rules":
        return _rules_not_understood(error, text, rules)
    if states_a_rule(text):
        if labelled and (key != "trick" or cards_named(text)):
            return f'{error} A house rule goes on the "Rules" line. {rule_advice(text, rules)}'
        return _rule_out_of_place(shown, text, rules)
    if mend := _as_holding(line, text):
        return f"{shown} cannot be read. {mend}"
    if key == "trick" and len(re.findall(r"\b[0-9]+\b", text)) > 3 and not cards_named(text):
        return f'{shown} is no trick. Above a score sheet, put a header like "Hand Bidder Bid Books Us Them".'
    if (
        key == "trick"
        and len(cards_named(text)) == 4
        and re.search(rf"[0-9a-z][shdcj][ ,(>-]+(?:{SEAT})\)?$", text)
    ):
        return 'Say what the seat after the cards did, as in "N won" or "(N led)".'
    if "is not a card" in str(error) and _BLANK.search(text):
        return f"{error} Write ? for each card that nobody recalls."
    remark = re.search(r"[(\[][^()\[\]]*[a-z]{3}[^()\[\]]*[)\]]\.?$", line.shown)
    if remark and key not in ("trick", "row") and other_words(remark[0].lower()):
        return f"{error} If {quoted(remark[0], 60)} is a remark, put # before it."
    cause = _strange_word(str(error), line, text, key)
    return cause if labelled else f"{cause} If this line is a title or a remark, start it with #."


def _strange_word(cause: str, line: Line, text: str, key: str) -> str:
    """A parser stops where it is lost, which may be a word before the one at fault."""
    unnumbered = re.sub(r"^(?:[0-9]+(?:st|nd|rd|th)|[a-z]+(?= (?:book|trick)))\b", "", text)
    words = [word for word in other_words(unnumbered) if word not in _KNOWN_FILLERS]
    if (
        not words
        or key in ("claim", "concession")
        or (key == "row" and re.search("column|number|yes", cause))
        or ASK in cause
    ):
        return cause
    word = words[0]
    if len(words) > 4 and len(set(words)) > 5:
        return f"{quoted(line.shown, 60)} is in sentences, which are not read. {TEMPLATE}"
    as_written = re.search(rf"(?i)\b{re.escape(word)}\b", line.shown)
    shown = quoted(as_written[0] if as_written else word)
    for_a_seat = key in _WITH_A_SEAT and _stands_for_a_seat(word, text)
    meant = nearest(word, _SPELLINGS)
    # Dee and Jackie are no deuce and no jack.
    if meant and (re.fullmatch(SEAT, meant) or not (for_a_seat and as_written and as_written[0].istitle())):
        return f"{shown} is no word of the game. Did you mean {meant}?"
    if for_a_seat:
        return f"{shown} is no seat, card or bid, and no player that the record names. {ASK}"
    return cause if word in cause.lower() else f"{shown} cannot be read. {cause}"


def _stands_for_a_seat(word: str, text: str) -> bool:
    """First, or just before a card or a number; and not where a seat or the cards around it call for a card."""
    if not word.isalpha() or re.search(
        rf"\b(?:{SEAT}) ?[:=] ?{word}\b|\b[0-9akqjt]+[shdc] {word}$|{word} of\b", text
    ):
        return False
    rest, cards = without_cards(text), len(cards_named(text))
    in_a_list = re.search(rf"\b(?:{SEAT})[ :=]+{word}\b(?! ?[:=])", rest)
    if cards and in_a_list and len(re.findall(rf"\b(?:{SEAT})\b", rest)) == 1:
        return False
    slips = re.findall(r"\b(?:[akqjt][a-z]|[a-z][shdc])\b(?! ?[:=])", rest)
    if (len(word) == 2 and cards == 3) or (word in slips and len(slips) + cards == 4):
        return False
    return (
        re.search(rf"^\W*\w+(?: \w+)?\W+{word}\b|\b{word}(?: \w+)?\W+(?:[0-9]|[akqjt][shdc]\b)", text)
        is not None
    )


def _is_a_rule(text: str) -> bool:
    return states_a_rule(text) or sets_an_option(text) or names_a_preset(text)


def _rule_out_of_place(shown: str, text: str, rules: Rules) -> str:
    return (
        f'{shown} reads as a house rule, which counts only on the "Rules" line. {rule_advice(text, rules)} '
        "Only if it is no rule of this game, start it with #."
    )


def _rules_not_understood(error: Malformed, text: str, rules: Rules) -> str:
    """The engine's message serves for a misspelt name and a wrong value, but not for a rule in words."""
    value = re.sub(r"^(?:house )?rules?\W*", "", text)
    if preset := re.match(rf"(?:{PRESET})\b", value):
        rules, value = Rules.preset(nearest(preset[0], PRESETS) or "standard"), value[preset.end() :]
    in_words = []
    for part in filter(None, (each.strip() for each in re.split("[,;]", value))):
        name, *setting = re.split(" ?[=:] ?", part)
        if setting and re.sub("[ -]", "_", name) in OPTIONS:
            with suppress(Malformed):
                rules = rules.amended({name: setting[0]})
        elif states_a_rule(part) or sets_an_option(part) or not nearest(name, [*PRESETS, *OPTIONS]):
            in_words.append(" ".join([name, *setting]))
    return f"{error} {rule_advice('; '.join(in_words), rules)}" if in_words else str(error)


def _as_holding(line: Line, text: str) -> str:
    match = _HOLDING.fullmatch(text)
    if match is None:
        return ""
    try:
        cards = " ".join(phrases.read_cards(re.sub(r"\b(?:left|in hand)\b", " ", match[3])))
    except Malformed:
        return ""
    seat = parse_seat(match[1])
    written = re.match(rf"(?i)\W*(.+?)(?:['’]s)? {match[2].split()[0]}", line.shown)
    name = written[1] if written and not re.fullmatch(SEAT, written[1].lower()) else ""
    return (
        f'Write "Left {name or seat}: {cards}" for cards still held where play stopped, '
        f'or "{name or seat.word}: {cards}" for cards as dealt.'
    )


def _is_cards(text: str) -> bool:
    try:
        return bool(phrases.read_cards(text))
    except Malformed:
        return False


def _by_label(text: str) -> str:
    if heads_columns(text):
        return (
            "The rows below it do not fit these columns. If their cards are in order of play, remove this line; "
            "if they are by seat, name a row's leader only in a Leader column, and with no colon."
        )
    label, *rest = re.split("[ :=]", text, maxsplit=1)
    value = "".join(rest).strip(" :=")
    key = nearest(label, [*LABELS, "hand"])
    # A seat's key takes only cards, so it is no mend for a sentence about that seat.
    if key and key != label and (not re.fullmatch(SEAT, key) or _is_cards(value)):
        return f'Did you mean "{key.capitalize()}{" 2" if key == "hand" else ":"}"?'
    if re.fullmatch(r"game \w+\W*", text):
        return "Give each game its own file."
    if re.search(r"\b(?:claim|conced)", text):
        return 'Write a claim of the rest like "Claim: N", and a concession like "Concede: N".'
    if re.search(r"[0-9] (?:books|points)\b|^result", text) and not cards_named(text):
        return 'To have a result checked, write it like "Result: set", "Books: NS 9, EW 4" or "Points: NS -4, EW 0".'
    if has_a_key(text):
        return "Put each key and its value on a line of their own."
    strange = other_words(text)
    if len(cards_named(text)) > 1 and not strange:
        return 'Start a trick with its number, as in "1. E: AS 4S 9S 2S", and keep each list on one line.'
    if strange == [label] and label.isalpha():
        return f"If {quoted(label.title())} is a player: {ASK[0].lower()}{ASK[1:]}"
    return TEMPLATE
