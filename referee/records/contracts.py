"""A contract, a trump or an auction as people write it."""

from referee.engine.bids import PASS, Bid
from referee.engine.notation import Terms, parse_bid, parse_terms
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat, Team
from referee.records.seating import Seating, team_of
from referee.records.tokens import SEPARATORS, Phrases, Words
from referee.records.words import CARDINALS, MARKS, terms_in

_IN_A_CONTRACT = MARKS | {
    *("a", "an", "the", "it", "and", "as", "at", "by", "for", "of", "on", "is", "are", "was", "were"),
    *("bid", "bids", "called", "calls", "named", "going", "goes", "went", "playing", "played", "plays"),
    *("won", "took", "takes", "got", "has", "had", "suit", "regular", "books", "being", "then", "picked"),
}
_PASSES = Phrases.of({True: "pass, passes, passed, p, no bid"})


def read_contract(words: Words, seating: Seating, rules: Rules) -> tuple[Seat | Team | None, Terms]:
    """A lone S is South where the trump is named otherwise, or where it comes first. Elsewhere it is spades."""
    two_seats = Malformed(f"{quoted(str(words))} names two seats. Write the bidder and the trump in full.")
    said: list[str] = []
    named: list[Seat | Team] = []
    south: Seat | Team | None = None
    is_first = n_follows_level = False
    while words:
        start, word = words.at, words.peek()
        who = seating.who(words)
        if who and word == "s" and words.at == start + 1 and south is None:
            south, is_first = who, not (said or named)
        elif who and not (named and word == "boston"):
            named.append(who)
            n_follows_level |= word == "n" and bool(said) and said[-1].isdigit()
        elif word in _IN_A_CONTRACT:
            words.next()
        elif word in ("boston", "ace", "aces", "good", "town") or terms_in(word):
            said.append(str(rules.top_level) if word == "boston" else word)
            words.at = start + 1
        else:
            raise seating.puzzle(words, 'is no level, direction or suit. Write a bid like "4 uptown hearts".')

    terms = parse_terms(" ".join(said))
    if south and not named and (terms.trump or is_first):
        named.append(south)
    elif south:
        terms = parse_terms(" ".join([*said, "spades"]))
    players = {who for who in named if isinstance(who, Seat)}
    if len(players) > 1 or len(set(map(team_of, named))) > 1:
        raise two_seats
    if south and (is_first or n_follows_level) and players - {south}:
        raise two_seats  # in `S 4 N low`, South may be playing no trump, or North spades
    return next(iter(players or named), None), terms


def read_trump(words: Words) -> Terms:
    """Here a lone D is diamonds, and `none` is no trump."""
    text = " ".join(word for word in words.texts if word not in _IN_A_CONTRACT)
    return parse_terms({"d": "diamonds", "none": "no trump"}.get(text, text))


def read_bids(words: Words, seating: Seating) -> list[tuple[Seat | None, Bid]]:
    """With or without commas: a seat, a pass or a second level starts the next call."""
    if words.peek() in ("all", "everyone", "everybody") and words.peek(1).startswith("pass"):
        return [(None, PASS)] * len(SEATS)
    if "?" in words.texts:
        raise Malformed(
            'Leave out a call that nobody recalls, and name the others\' seats: "S pass, W 4 up".'
        )
    calls: list[tuple[Seat | None, Bid]] = []
    for part in words.split(SEPARATORS | {"/"}):
        while part.skip(MARKS):
            seat = seating.player(part)
            part.skip(MARKS | {"bid", "bids"})
            if part.take(_PASSES):
                calls.append((seat, PASS))
            elif said := _take_bid(part, seating, named=bool(seat)):
                calls.append((seat, parse_bid(" ".join(said))))
            elif part:
                raise seating.puzzle(
                    part, "is not a bid. Write pass, or a level like 4 uptown or 5 no trump."
                )
            else:
                raise Malformed(
                    'Put each seat before its call, as in "N 4 up, E pass". Write no trump as NT.'
                )
    return calls


def _take_bid(words: Words, seating: Seating, *, named: bool) -> list[str]:
    """Where the calls name their seats, an S before a call is South."""
    said: list[str] = []
    while words.skip(MARKS) and (terms := terms_in(words.peek()) or words.peek() == "town"):
        south = named and words.peek() == "s" and _starts_a_call(Words(words.left[1:]).skip(MARKS))
        has_level = any(_starts_a_call(Words(word)) for word in said)
        if said and (south or (has_level and _starts_a_call(words))) and terms:
            break
        said.append(words.next())
    return said


def _starts_a_call(words: Words) -> bool:
    words = words.copy().skip(("bid", "bids"))
    return bool(words.take(_PASSES) or words.take(CARDINALS) or words.number())
