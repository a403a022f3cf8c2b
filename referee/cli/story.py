"""The narrator's sentences on a terminal, with cards as they are printed."""

import sys
from collections.abc import Iterable

from rich.text import Text

from referee.cli.terminal import console
from referee.engine.cards import Card, Suit
from referee.engine.events import (
    CardPlayed,
    CardsShown,
    Dealt,
    GameEnded,
    HandScored,
    HandThrownIn,
    PlayStarted,
    TrickWon,
)
from referee.engine.outcome import consequence
from referee.engine.refusals import in_series
from referee.engine.scoring import is_settled
from referee.engine.seats import Seat
from referee.engine.state import BETWEEN_HANDS, Trick
from referee.engine.view import View
from referee.log.events import LastHandCalled, LogEvent
from referee.log.table import Table, advance
from referee.narration import narrate, signed
from referee.protocol import GameView

SYMBOLS = dict(zip(Suit, "♠♥♦♣", strict=True))
_ASCII = str.maketrans("♠♥♦♣─│╭╮╰╯·▲▶←→…", "SHDC-|++++-^><>~")


def fitted(text: Text) -> Text:
    """With letters for the suits, where the terminal has no symbols."""
    try:
        "♠".encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        text = text.copy()
        text.plain = text.plain.translate(_ASCII)
    return text


def show(*lines: Text | str) -> None:
    screen = console()
    for line in lines:
        screen.print(fitted(Text.assemble(line)), soft_wrap=True)


def face(card: Card) -> tuple[str, str]:
    """Rank and suit, as printed in a card's corner."""
    if card.rank is None or card.suit is None:
        return card[0], card[1]
    return card.rank.replace("T", "10"), SYMBOLS[card.suit]


def colour(card: Card) -> str:
    return "magenta" if card.suit is None else "red" if card.suit in (Suit.HEARTS, Suit.DIAMONDS) else ""


def _spelt(cards: Iterable[Card]) -> str:
    return " ".join("".join(face(card)) for card in cards)


def _inked(line: str) -> Text:
    text = Text(line)
    text.highlight_regex(r"\w+[♥♦]", "red")
    text.highlight_regex(r"\b[BL]J\b", "magenta")
    return text


def cards_text(cards: Iterable[Card]) -> Text:
    return _inked(_spelt(cards))


def trick_text(plays: Iterable[CardPlayed]) -> Text:
    return _inked(" ".join(f"{play.seat} {_spelt([play.card]):<3}" for play in plays))


def trick_line(number: int, trick: Trick) -> Text:
    return Text.assemble(f"{number:>4}  ", trick_text(trick.plays), f"  to {trick.winner.word}")


def hand_line(seat: Seat, cards: Iterable[Card]) -> Text:
    return _inked(f"  {seat.word:<6} {_spelt(cards)}")


def dead_cards(hand: HandScored | View) -> list[Text]:
    piles = {"Kitty": hand.kitty, "Discards": hand.discards}
    return [_inked(f"{name}: {_spelt(cards)}") for name, cards in piles.items() if len(cards)]


def seats_text(seats: Iterable[Seat]) -> str:
    return in_series([seat.word for seat in seats], "and")


def absences(view: GameView) -> dict[Seat, str]:
    """The other seats for which a bot may be asked to cover, each with the reason."""
    why = dict.fromkeys(view.overdue, "is overdue") | dict.fromkeys(view.offline, "is offline")
    return {seat: f"{seat.word} {why[seat]}." for seat in why if seat not in (view.seat, *view.away)}


def games_won_text(view: GameView) -> list[str]:
    return [] if view.games_won is None else [f"Games won: {view.games_won}."]


def _is_played_off(table: Table) -> bool:
    """Whether the game goes on only because its last hand left the score level."""
    game = table.game
    if game.phase is not BETWEEN_HANDS or is_settled(game.rules, game.sheet.score) or consequence(game):
        return False
    return table.last_hand or 0 < game.rules.max_hands <= len(game.sheet.results)


class Story:
    """Give it every event of a game in order, as one viewer sees them."""

    def __init__(self, *, by_trick: bool = False) -> None:
        self._by_trick = by_trick
        self.table: Table | None = None

    def tell(self, event: LogEvent) -> list[Text]:
        self.table = advance(self.table, event)
        lines = self._sentences(event, self.table)
        if isinstance(event, HandScored | HandThrownIn | LastHandCalled) and _is_played_off(self.table):
            lines.append(
                Text("The score is tied after the last hand, so another is played to decide.", "bold")
            )
        return lines

    def _sentences(self, event: LogEvent, table: Table) -> list[Text]:
        said = narrate(event, table.game, spell=_spelt)
        match event:
            case CardPlayed() | PlayStarted() if self._by_trick:
                return []
            case TrickWon() if self._by_trick:
                return [trick_line(event.trick, table.game.tricks[-1])]
            case Dealt():
                return [Text(f"Hand {event.hand}. {said}", "bold")]
            case CardsShown():
                return [hand_line(seat, cards) for seat, cards in event.hands.items() if cards]
            case HandScored():
                score = Text(f"Points: {signed(event.points)}. Score: {event.score}.", "bold")
                return [*dead_cards(event), Text(said), score]
            case GameEnded() | LastHandCalled():
                return [Text(said, "bold")]
        return [_inked(said)] if said else []
