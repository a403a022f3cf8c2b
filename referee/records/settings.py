"""The lines that say how all the others are to be read: the rules, and the answers to questions."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from attrs import Factory, define

from referee.engine.refusals import Malformed
from referee.engine.rules import MAX_DEALS, OPTIONS, PRESETS, Rules, option_name
from referee.engine.seats import SEATS
from referee.options.house_rules import parse_settings
from referee.records.hints import RULE_WORDS
from referee.records.lines import Line
from referee.records.record import Noted, Unreadable, at_line
from referee.records.tokens import Words
from referee.records.words import MARKS, PRESET_NAMES, nearest

BY_SEAT = {f"by seat from {seat.word}": seat for seat in SEATS}
CHOICES = {
    "Rows": ("in order of play", *BY_SEAT),
    "Named first": ("leader", "winner", "neither"),
    "Letters": ("seats", "initials"),
    "Columns": ("points", "totals"),
    "Count": ("all books", "over six", "over the bid", "points"),
    "Score below": ("before the hand", "points", "totals"),
    "SJ and HJ": ("jacks", "jokers"),
    "Rows with no bid": ("totals", "points"),
    "Penalty rows": ("taken off", "added"),
    "Written twice": ("counts once", "counts twice"),
    "Rows below the end": ("same game",),
    "First word": ("a label", "part of the name"),
    "Totals": ("before the penalty", "after the penalty"),
}
HOW_TO_WRITE = 'Options follow a preset as OPTION=VALUE, as in "Rules: standard, min_bid=4".'


def gist(words: Words) -> tuple[str, ...]:
    return tuple(word for word in words.texts if word not in MARKS)


_CHOSEN = {gist(Words(f"{key} {value}")): (key, value) for key, values in CHOICES.items() for value in values}


@define
class RecordSettings:
    preset: str | None = None
    options: dict[str, object] = Factory(dict)
    given: Rules | None = None
    """The caller's, which replace the record's."""
    chosen: dict[str, str] = Factory(dict)
    ignored: set[tuple[str, ...]] = Factory(set)
    """The remarks that are said to change nothing."""
    shown: set[str] = Factory(set)
    """The options on which an export has its own word."""
    lines: set[Line] = Factory(set)
    in_words: list[Noted[str]] = Factory(list)
    """The parts of a `Rules` line that are no option, such as `aces low`."""

    def rules(self, base: Rules = PRESETS["standard"], found: Mapping[str, object] | None = None) -> Rules:
        """`base` and the options `found` in an export hold where the record names none."""
        named = self.given or PRESETS.get(self.preset or "")
        options = {**({} if named else found or {}), **self.options}
        return rules_for_records(named or base, options)

    @property
    def stated(self) -> set[str]:
        """The options that nothing can put in doubt, and `preset` if that is so of the preset."""
        if self.given:
            return {"preset", *OPTIONS}
        return {*self.options, *self.shown, *(["preset"] if self.preset else [])}


def rules_for_records(base: Rules, options: Mapping[str, object]) -> Rules:
    """A record ends where its rows do, so one with no target needs no `max_hands`."""
    written = {name: str(value) for name, value in options.items()}
    if written.get("target", "").lower() in ("0", "off"):
        written.setdefault("max_hands", str(base.max_hands or MAX_DEALS))
    # In one step, since an option may be possible only together with another.
    return _amended(base, tuple(written.items()))


@lru_cache(maxsize=64)
def _amended(rules: Rules, options: tuple[tuple[str, str], ...]) -> Rules:
    return rules.amended(dict(options))


def read_settings(
    lines: Sequence[Line], rules: Rules | None, options: Mapping[str, object]
) -> RecordSettings:
    """`rules` replace those of the `Rules` lines, and `options` amend them."""
    settings, rules_line = RecordSettings(given=rules), None
    for line in lines:
        if not line.tokens or line.tokens[0].text.isdigit():
            continue
        said, field = gist(line.words()), line.field
        if said in _CHOSEN:
            key, value = _CHOSEN[said]
            settings.chosen[key] = value
        elif said[:1] == ("ignore",) and line.words().peek(1) == ":":
            settings.ignored.add(said[1:])
        elif field and field.key == "rules":
            if rules is None and not field.is_blank:
                with at_line(rules_line := line.number):
                    _read_rules(settings, Words(field.value), line)
        else:
            continue
        settings.lines.add(line)
    settings.options |= {option_name(name): value for name, value in options.items()}
    with at_line(rules_line):
        settings.rules()
    return settings


def _read_rules(settings: RecordSettings, words: Words, line: Line) -> None:
    """A record is a stranger's text, so it can name no file."""
    for part in words.split(",;()"):
        part.skip(("preset", "=", ":"))
        if preset := part.take(PRESET_NAMES):
            if settings.preset not in (None, preset):
                raise Unreadable(
                    line.number, "The rules cannot change within a game. Give them once, at the top."
                )
            settings.preset = preset
        while part.skip(("rules", "with", "-", ".")):
            name = part.until("=:")
            if not (part.accept("=:") or _has_no_value(name, line)):
                _check_is_in_words(name)
                settings.in_words.append(Noted(str(name), line.number))
                break
            value = part.word() if {"=", ":"} & set(part.texts) else str(part.until("."))
            try:
                ((option, value),) = parse_settings([f"{name}={value}"]).items()
            except Malformed as error:
                raise Malformed(f"{error} {HOW_TO_WRITE}") from None
            if str(settings.options.setdefault(option, value)).lower() != value.lower():
                raise Malformed(f"{option} is given twice, with different values.")


def _has_no_value(name: Words, line: Line) -> bool:
    """A line's tokens stop short of a last `=`, which may be part of a ruled line."""
    return re.search(rf"{re.escape(str(name))}\s*=(?!=)", line.written) is not None


def _check_is_in_words(words: Words) -> None:
    """Words that are about no option, or that are a slip for a preset, would change the rules unseen."""
    if RULE_WORDS.isdisjoint(words.texts) or nearest(str(words), PRESETS):
        try:
            Rules.preset(str(words))
        except Malformed as error:
            raise Malformed(f"{error} {HOW_TO_WRITE}") from None
