"""Which forms a game is written in. What to ask is for `readings` to say."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from referee.engine.seats import SEATS
from referee.records import placing
from referee.records.form import Form
from referee.records.hands import OpenHand
from referee.records.lines import Line
from referee.records.open_game import OpenGame
from referee.records.players import Lineup
from referee.records.record import UNKNOWN
from referee.records.seating import THEM, US
from referee.records.sheets import SheetReader
from referee.records.words import JOKERS_OR_JACKS

_SEAT_WORDS = {word.lower() for seat in SEATS for word in (seat, seat.word)}


def of_game(
    game: OpenGame, data: Sequence[Line], lineup: Lineup, sheet: SheetReader | None
) -> dict[Form, int]:
    """The first line in each form."""
    found = [*(each for hand in game.hands for each in _of_tricks(hand)), *_of_words(data)]
    forms = dict(reversed([*found, *game.forms]))
    if sheet and not sheet.is_labelled:
        forms[Form.UNLABELLED_TOTALS if sheet.keeps_totals else Form.UNLABELLED_POINTS] = (
            sheet.header.line.number
        )
    if sheet and sheet.has_an_open_minus:
        forms[Form.OPEN_MINUS] = sheet.header.line.number
    if line := _small_or_high_joker(data):
        forms[Form.SMALL_JOKER] = line
    if Form.LETTERS in dict(_of_words(list(lineup.lines))):
        forms.pop(Form.LETTERS, None)
    if Form.US in forms and not any(side.name in (*US, *THEM) for _, side in lineup.sides):
        forms[Form.UNNAMED_US] = forms[Form.US]
    is_listed = (
        game.seating.source == "list" and len(game.seating.names) == len(SEATS) and not lineup.is_settled
    )
    if is_listed and Form.ROWS in forms and Form.SEATS not in forms:
        forms[Form.LISTED_PLAYERS] = forms[Form.ROWS]
    if is_listed and sheet and Form.SEATS not in forms and not any(side.partners for _, side in lineup.sides):
        forms[Form.LISTED_BIDDERS] = sheet.header.line.number
    return forms


def _of_tricks(hand: OpenHand) -> Iterator[tuple[Form, int]]:
    tricks = [trick for trick in hand.tricks.values() if set(trick.cards) - {UNKNOWN}]
    labelled = [trick.line for trick in tricks if trick.form == "labels" and not trick.leader]
    if labelled and not placing.has_one_order(hand.tricks):
        yield Form.LABELS, labelled[0]
    elif labelled:
        has_gaps = len(hand.tricks) < max(hand.tricks) - (hand.kitty_is == 1)
        yield Form.FEW_FIXED_LABELS if has_gaps or len(labelled) == 1 else Form.FIXED_LABELS, labelled[0]
    for trick in tricks:
        if trick.form == "columns":
            yield Form.COLUMNS, trick.line
        elif trick.form in placing.ROWS:
            yield Form.ROWS, trick.line
            if trick.leader:
                yield Form.LEADERS, trick.line
            if trick.form == "led row":
                yield Form.LEADERS_BEFORE_CARDS, trick.line


def _small_or_high_joker(lines: Sequence[Line]) -> int | None:
    found = [line.number for line in lines if any(token.text in JOKERS_OR_JACKS for token in line.tokens)]
    words = (word for line in lines for word in line.written.upper().split()) if found else ()
    has_suits_first = any(word[0] in "SHDC" and word[1:2].isdigit() for word in words)
    return found[0] if found and not has_suits_first else None


def _of_words(lines: Sequence[Line]) -> Iterator[tuple[Form, int]]:
    for line in lines:
        for before, token in pairwise((None, *line.tokens)):
            assert token is not None
            is_a_suit = before and before.text.isdigit() and not token.gap
            if token.text in _SEAT_WORDS and not is_a_suit:
                yield Form.SEATS, line.number
                if len(token.text) == 1:
                    yield Form.LETTERS, line.number
            elif token.text in ("ns", "ew"):
                yield Form.COMPASS_TEAMS, line.number
            elif token.text in US or token.text in THEM:
                yield Form.US, line.number
