"""A player's words as a move, and the legal moves in few words. Whether a move is legal, the server says."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from referee.engine.bids import Bid, Declaration
from referee.engine.cards import Card
from referee.engine.moves import Discards
from referee.engine.notation import parse_card, parse_terms, plain
from referee.engine.refusals import Malformed, in_series, quoted
from referee.engine.state import BIDDING, DECLARING, PLAYING, Phase
from referee.protocol import READY, TableMove
from referee.protocol.setup import read_move

_VERBS = ("play", "lead", "bid", "declare", "discard")
_MOST_NAMED = 6


def read(text: str, phase: Phase, legal: Sequence[TableMove]) -> TableMove:
    """Part of a move will do if just one legal move fits it, such as `k` for the only king that may be played."""
    words = plain(text)
    verb, _, rest = words.partition(" ")
    words = rest if verb in _VERBS and rest else words
    fitting = _fitting(words, phase, legal)
    try:
        whole = read_move(words, phase)
    except Malformed:
        if not fitting:
            raise
    else:
        # A bid with its direction is a whole one. If it is too low, the server is to say so.
        if whole in legal or not fitting or (phase is BIDDING and isinstance(whole, Bid) and whole.direction):
            return whole
    # A bid is never guessed: "3" must not turn into the only 3 that is left, which is no trump.
    if len(fitting) == 1 and phase is not BIDDING:
        return fitting[0]
    named = [str(move) for move in fitting[:_MOST_NAMED]] + ["more"] * (len(fitting) > _MOST_NAMED)
    raise Malformed(f"{quoted(words)} could be {in_series(named, 'or')}. Say it in full.")


def _fitting(words: str, phase: Phase, legal: Sequence[TableMove]) -> list[TableMove]:
    if phase is PLAYING:
        return [card for card in legal if isinstance(card, Card) and _names(words, card)]
    if phase not in (BIDDING, DECLARING):
        return []
    if words == "d" and len({getattr(move, "direction", None) for move in legal}) == 1:
        words = "diamonds"  # it means downtown only while the direction is open
    try:
        said = {name: term for name, term in parse_terms(words)._asdict().items() if term is not None}
    except Malformed:
        return []
    # A bid always needs its level, and a declaration ignores it.
    if phase is DECLARING:
        said.pop("level", None)
    elif not said.get("level"):
        return []
    return [
        move for move in legal if said and all(getattr(move, n, None) == term for n, term in said.items())
    ]


def _names(words: str, card: Card) -> bool:
    """Whether the words are the card's rank, or its suit."""
    if card.suit is None:
        return words in ("joker", "jk")
    for guess in (f"{words} of {card.suit}", f"{card.rank} of {words}"):
        with suppress(Malformed):
            if parse_card(guess) is card:
                return True
    return False


def question(legal: Sequence[TableMove]) -> str:
    """What the player is asked."""
    if isinstance(legal, Discards):
        return f"Discard {legal.size} cards. Type them with spaces between."
    first = legal[0]
    if first == READY:
        return "Press Enter for the next hand."
    if isinstance(first, Bid):
        return f"Your bid: {_bids([move for move in legal if isinstance(move, Bid)])}."
    if isinstance(first, Declaration):
        return f"Name the contract: {_declarations([m for m in legal if isinstance(m, Declaration)])}."
    return (
        "Your turn. Press Enter to play your one legal card."
        if len(legal) == 1
        else "Your turn. Play a card."
    )


def _bids(bids: Sequence[Bid]) -> str:
    """Like "pass, 5-7 uptown or 4-7 downtown". Suits that may be added to any bid are named once."""
    levels: dict[str, list[int]] = defaultdict(list)
    suits = any(bid.direction and bid.trump for bid in bids)
    for bid in bids:
        if not bid.is_pass and not (suits and bid.trump):
            levels[str(bid).partition(" ")[2]].append(bid.level)
    spans = [
        f"{min(each)}{f'-{max(each)}' * (len(each) > 1)} {form}".strip() for form, each in levels.items()
    ]
    said = in_series(["pass"] * any(bid.is_pass for bid in bids) + spans, "or")
    return said + "; you may add a suit or no trump" * suits


def _declarations(declarations: Sequence[Declaration]) -> str:
    directions = dict.fromkeys(each.direction for each in declarations)
    trumps = dict.fromkeys(each.trump for each in declarations)
    aces = "; downtown, add aces high or aces low" * any(each.aces for each in declarations)
    return f"{in_series(list(directions), 'or')}, in {in_series(list(trumps), 'or')}{aces}"
