"""A seat's view in a few lines of text."""

from collections.abc import Collection, Iterable

from referee.engine.cards import Card
from referee.engine.events import CardPlayed
from referee.engine.view import View


def view_text(view: View, picked: Collection[Card]) -> str:
    contract, last = view.contract, view.last_trick
    lines = {
        f"Hand {view.hand_number}": f"{view.phase}, {view.turn} to move" if view.turn else view.phase,
        "Score": view.score,
        "Dealer": view.dealer,
        "Bids": ", ".join(f"{call.seat} {call.bid}" for call in view.auction),
        "Contract": contract and f"{contract.bidder} {contract}",
        "Kitty": " ".join(view.kitty),
        "Set aside": ", ".join(f"{each.seat} {each.joker}" for each in view.set_aside),
        "Books": contract and view.books,
        "Last trick": last and f"{_plays(last.plays)}, won by {last.winner}",
        "Trick": _plays(view.trick),
        "Discards": " ".join([*view.discards, *picked]),
        f"{view.seat} holds": " ".join(card for card in view.hand if card not in picked),
    }
    return "\n".join(f"{label}: {text}" for label, text in lines.items() if text)


def _plays(plays: Iterable[CardPlayed]) -> str:
    return ", ".join(f"{play.seat} {play.card}" for play in plays)
