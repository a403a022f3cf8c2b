"""A Bid Whist referee. These are the names for playing a game in process; see docs/python.md for the rest."""

from referee.dealing import Deal
from referee.engine import events
from referee.engine.bids import PASS, Aces, Bid, Declaration, Direction, Trump
from referee.engine.cards import Card, Cards, Suit
from referee.engine.contract import Contract
from referee.engine.moves import CLAIM, CONCEDE, Claim, Concede, Discard, Discards, Move
from referee.engine.refusals import Malformed, Reason, Refused
from referee.engine.rules import Rules
from referee.engine.seats import Seat, Tally, Team
from referee.engine.state import HandResult, Phase, Trick
from referee.engine.view import View
from referee.game import Game

__all__ = [
    "CLAIM",
    "CONCEDE",
    "PASS",
    "Aces",
    "Bid",
    "Card",
    "Cards",
    "Claim",
    "Concede",
    "Contract",
    "Deal",
    "Declaration",
    "Direction",
    "Discard",
    "Discards",
    "Game",
    "HandResult",
    "Malformed",
    "Move",
    "Phase",
    "Reason",
    "Refused",
    "Rules",
    "Seat",
    "Suit",
    "Tally",
    "Team",
    "Trick",
    "Trump",
    "View",
    "events",
]
