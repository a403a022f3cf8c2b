"""What to tell the writer of a line that cannot be read. Following the advice should end the trouble."""

import re
from collections.abc import Collection
from contextlib import suppress

from referee.engine.notation import parse_seat
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import OPTIONS, PRESETS, Rules
from referee.records import phrases
from referee.records.house_rules import rule_advice, sets_an_option, states_a_rule
from referee.records.phrases import PRESET, SEAT
from referee.records.remarks import cards_named, heads_columns, names_a_preset, nearest

_BLANK = re.compile(r"(?<![^ ,;/|:=])(?:x+|_+|unknown|blank|[x?][shdc♠♥♦♣]|[shdc♠♥♦♣][x?])(?![^ ,;/|.])")
_HOLDING = re.compile(
    rf"({SEAT})(?:'s|’s)? ((?:(?:still|had|has|held|holds?|holding|kept|was|is|left|with|remaining|hand|cards"
    r"|in)\b[ :=-]*)+)(.+)"
)


def line_not_understood(line: str, text: str, keys: Collection[str], rules: Rules) -> str:
    """For a line that looks like data, and starts with no key."""
    shown = quoted(line.strip(), 60)
    mend = _as_contract(text) or _as_holding(text)
    noted = re.sub("^(?:note|comment)s? ?: ?", "", text)
    if not mend and "rules:" not in text and _is_a_rule(noted):
        return _rule_out_of_place(shown, noted, rules)
    return (
        f"{shown} looks like data, but cannot be read. {mend or _by_label(text, keys)} Start a remark with #."
    )


def value_not_understood(error: Malformed, line: str, text: str, key: str, rules: Rules) -> str:
    """For a line that starts with a key, or with a trick's number if `key` is `trick`."""
    shown, labelled = quoted(line.strip(), 60), ":" in text or key == "trick"
    if key == "rules":
        return _rules_not_understood(error, text, rules)
    if states_a_rule(text):
        if labelled and (key != "trick" or cards_named(text)):
            return f"{error} A house rule goes on the `Rules` line. {rule_advice(text, rules)}"
        return _rule_out_of_place(shown, text, rules)
    if mend := (key not in ("contract", "trick") and _as_contract(text)) or _as_holding(text):
        return f"{shown} cannot be read. {mend}"
    if "is not a card" in str(error) and _BLANK.search(text):
        return f"{error} Write ? for each card that nobody recalls."
    if remark := _trailing_remark(line, key):
        return f"{error} If {quoted(remark, 60)} is a remark, put # before it."
    return str(error) if labelled else f"{error} If this line is a title or a remark, start it with #."


def _is_a_rule(text: str) -> bool:
    return states_a_rule(text) or sets_an_option(text) or names_a_preset(text)


def _rule_out_of_place(shown: str, text: str, rules: Rules) -> str:
    return (
        f"{shown} reads as a house rule, which counts only on the `Rules` line. {rule_advice(text, rules)} "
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


def _as_contract(text: str) -> str:
    """A level with a trump is a contract: a bid seldom names one, and never stands alone."""
    words = re.sub(
        r"\b(?:won|took|the|it|winning|final|bidder|bidding|called|declared|went|and|was)\b", " ", text
    )
    try:
        seat, terms = phrases.read_contract(words.strip(" .:"))
    except Malformed:
        return ""
    if not (terms.level and terms.trump and (terms.direction or seat)) or cards_named(text) > 1:
        return ""
    if not (seat and terms.direction):
        return "Did you mean `Contract:`? Write it like `Contract: E 4 uptown hearts`."
    aces = f" aces {terms.aces}" if terms.aces else ""
    return f"Did you mean `Contract: {seat} {terms.level} {terms.direction} {terms.trump}{aces}`?"


def _as_holding(text: str) -> str:
    match = _HOLDING.fullmatch(text)
    if match is None:
        return ""
    try:
        cards = " ".join(phrases.read_cards(re.sub(r"\b(?:left|in hand)\b", " ", match[3])))
    except Malformed:
        return ""
    seat = parse_seat(match[1])
    left = f"Write `Left {seat}: {cards}` for cards still held where play stopped"
    if re.search(r"\b(?:still|left|kept|remaining)\b", text):
        return f"{left}."
    return f"{left}, or `{seat.word}: {cards}` for cards as dealt."


def _trailing_remark(line: str, key: str) -> str:
    """Words in brackets at the end of a line, or after a trick's four cards."""
    line = line.strip()
    if bracketed := re.search(r"[(\[][^()\[\]]*[)\]]\.?$", line):
        words = bracketed[0].lower()
        return bracketed[0] if re.search("[a-z]{3}", words) and not _is_cards(words) else ""
    words_at = [match.start() for match in re.finditer(r"(?<=\s)\S", line[:200])] if key == "trick" else []
    for at in words_at:
        if cards_named(line[:at].lower()) + line[:at].count("?") == 4:
            rest = line[at:]
            return rest if re.search("[a-z]{3}", rest.lower()) and not _is_cards(rest.lower()) else ""
    return ""


def _is_cards(text: str) -> bool:
    try:
        return bool(phrases.read_cards(text))
    except Malformed:
        return False


def _by_label(text: str, keys: Collection[str]) -> str:
    if heads_columns(text):
        return "Cards are read in order of play. Give each its seat, leader first: `1. W=2C N=KC E=AC S=6C`."
    label, *rest = re.split("[ :=]", text, maxsplit=1)
    key = nearest(label, [*keys, "hand"])
    # A seat's key takes only cards, so it is no mend for a sentence about that seat.
    if key and (not re.fullmatch(SEAT, key) or _is_cards("".join(rest).strip(" :="))):
        return f"Did you mean `{key.capitalize()}{' 2' if key == 'hand' else ':'}`?"
    if label in ("trump", "trumps"):
        return "Name the trump in the contract, as in `Contract: E 4 uptown hearts`."
    if re.search(rf"\b(?:{'|'.join(keys)}) ?:", text):
        return "Put each key and its value on a line of their own."
    if cards_named(text) > 1:
        return "Start a trick with its number, as in `1. E: AS 4S 9S 2S`, and keep each list on one line."
    return "Lines start with " + ", ".join(key.capitalize() for key in keys) + ", Hand or a trick's number."
