"""The values on a record's lines, as people write them. Each function takes all the words, or raises `Malformed`."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from referee.engine.bids import PASS, Bid
from referee.engine.cards import RANKS, Card, Suit
from referee.engine.notation import Terms, parse_bid, parse_card, parse_terms
from referee.engine.refusals import Malformed, quoted
from referee.engine.reneges import Penalty, Sanction
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat, Team
from referee.records.record import UNKNOWN
from referee.records.seating import Seating, team_of
from referee.records.tokens import SEPARATORS, Phrases, Words
from referee.records.words import CARDINALS, MARKS, SUITS, is_term, take_card, terms_in

NOT_A_CARD = (
    "is not a card. Write cards like AS, 10H, K♦, BJ or LJ. Write ? for each card that nobody recalls."
)
_AMONG_CARDS = MARKS | {"and", "the", "of", "..", "..."}
_IN_A_CONTRACT = MARKS | {
    *("a", "an", "the", "it", "and", "as", "at", "by", "for", "of", "on", "is", "are", "was", "were"),
    *("bid", "bids", "called", "calls", "named", "going", "goes", "went", "playing", "played", "plays"),
    *("won", "took", "takes", "got", "has", "had", "suit", "regular", "books", "being", "then", "picked"),
}
_IN_A_COUNT = (MARKS - {"-"}) | {
    *("book", "books", "trick", "tricks", "point", "points", "pts"),
    *("took", "made", "won", "got", "for", "to", "and", "vs"),
}
_IN_A_CLAIM = MARKS | {
    "all",
    "of",
    "the",
    "rest",
    "remaining",
    "books",
    "tricks",
    "claims",
    "claimed",
    "takes",
    "gets",
}
_PASSES = Phrases.of({True: "pass, passes, passed, p, no bid"})
_PENALTIES = Phrases.of(
    {
        Penalty.NONE: "none, no penalty, no books, play stands",
        Penalty.THROWN_IN: "thrown in, throw in, throw it in, thrown out, redeal, re-deal",
        Penalty.GAME: "game",
    }
)
_IS_AGAINST = Phrases.of({True: "against, from, lose, loses, give, gives", False: "to, for, get, gets"})


def take_one_card(words: Words) -> Card | None:
    """A `?` counts only where it stands alone: `KH?` is a doubt, and neither one card nor two."""
    start = words.at
    alone = not (words.touches() and words.peek(-1) not in MARKS)
    card = UNKNOWN if alone and words.accept("?") else take_card(words)
    if card is UNKNOWN and words.touches():
        words.accept("?")
    if card and words.touches() and (words.peek() == "?" or (card is UNKNOWN and words.peek().isalnum())):
        words.at = start
        return None
    return card


def not_a_card(words: Words, seating: Seating) -> Malformed:
    if words.peek() in ("joker", "jk", "jb", "jl"):
        return Malformed(
            f"{quoted(words.peek())} does not say which joker. Write BJ or LJ, or Big or Little."
        )
    if words.peek(1) == "of":
        words.at += 2
    return seating.puzzle(words, NOT_A_CARD)


class Holding(NamedTuple):
    cards: list[Card]
    voids: list[Suit]

    @property
    def known(self) -> list[Card]:
        return [card for card in self.cards if card is not UNKNOWN]


def read_cards(words: Words, seating: Seating) -> Holding:
    """`AS KS 2H`, `A K of spades`, or under their suits: `♠ A K ♥ void`."""
    if grouped := _under_suits(words.copy()):
        return grouped
    cards: list[Card] = []
    while words.skip(_AMONG_CARDS):
        if card := take_one_card(words):
            cards.append(card)
            continue
        run, ranks = words.copy(), ""
        while run.skip(_AMONG_CARDS) and (more := _ranks(run)):
            ranks += more
        if not ranks or not (suit := run.take(SUITS)):
            raise not_a_card(words, seating)
        cards += [parse_card(rank + suit[0]) for rank in ranks]
        words.at += run.at
    return Holding(cards, [])


def _under_suits(words: Words) -> Holding | None:
    holding, suit = Holding([], []), None
    while words.skip(_AMONG_CARDS):
        if named := words.take(SUITS):
            suit = named
            if words.skip(":=").accept(("void", "none")):
                holding.voids.append(suit)
            elif not words.accept("-") and not _ranks(words.copy()):
                return None
        elif suit and (ranks := _ranks(words)):
            holding.cards.extend(parse_card(rank + suit[0]) for rank in ranks)
        elif (card := take_card(words)) and card.suit is None:
            holding.cards.append(card)
        else:
            return None
    return holding


def _ranks(words: Words) -> str:
    ranks = words.peek().upper().replace("10", "T")
    return ranks if ranks and set(ranks) <= set(RANKS) and words.next() else ""


def read_holdings(words: Words, seating: Seating) -> Iterator[tuple[Seat, Holding]]:
    """`N: 3C 9D`, or several: `N 9D, W 2S`."""
    for seat, part in _by_player(words, seating, 'Say whose cards these are, as in "Left N: 3C 9D".'):
        yield seat, read_cards(part, seating)


def read_swaps(words: Words, seating: Seating) -> Iterator[tuple[Seat, Card, Card]]:
    advice = 'Write the seat, the joker and the card drawn for it, as in "N BJ for 7C".'
    for seat, part in _by_player(words, seating, advice):
        cards = [card for each in part.split(["for"]) for card in read_cards(each, seating).cards]
        if all(card.suit is None and card is not UNKNOWN for card in cards):
            cards = [each for card in cards for each in (card, UNKNOWN)]
        if not cards or len(cards) % 2 or any(card not in ("BJ", "LJ") for card in cards[::2]):
            raise Malformed(advice)
        yield from ((seat, joker, drawn) for joker, drawn in zip(cards[::2], cards[1::2], strict=True))


def _by_player(words: Words, seating: Seating, advice: str) -> Iterator[tuple[Seat, Words]]:
    while words.skip(MARKS):
        if not (seat := seating.player(words)):
            raise (
                Malformed(advice) if is_term(words.peek()) else seating.puzzle(words, f"is no seat. {advice}")
            )
        start = words.at
        if _under_suits(words.copy()):  # in `N: S A K H 2`, the S is spades
            words.at = len(words.tokens)
        while words and (take_card(words) or (not seating.player(words.copy()) and words.next())):
            pass
        yield seat, Words(words.tokens[start : words.at])


def read_player(words: Words, seating: Seating) -> Seat:
    """With any words of a claim around it."""
    seat = seating.player(words.skip(MARKS | {"is", "was", "by"}))
    if seat is None:
        raise seating.puzzle(words, "is no seat. The seats are N, E, S and W.")
    if words.skip(_IN_A_CLAIM):
        raise Malformed(
            f'{quoted(str(words))} cannot be read. Name one player, as in "Dealer: W" or "Claim: N". '
            'A claim is of all the books that are left. Write any other count like "Books: NS 10, EW 3".'
        )
    return seat


def read_side(words: Words, seating: Seating) -> Seat | Team:
    who = seating.who(words.skip(MARKS))
    if who is None or words.skip(MARKS):
        raise seating.unknown(str(Words(words.tokens)))
    return who


def read_contract(words: Words, seating: Seating, rules: Rules) -> tuple[Seat | Team | None, Terms]:
    """A lone S is South where the trump is named otherwise, or where it comes first; else it is spades."""
    shown, said = quoted(str(words)), list[str]()
    named: list[Seat | Team] = []
    lone_s, maybe_no_trump = None, False
    while words:
        start, word = words.at, words.peek()
        who = seating.who(words)
        if who and word == "s" and words.at == start + 1 and lone_s is None:
            lone_s = who, not (said or named)
        elif who and not (named and word == "boston"):
            named.append(who)
            maybe_no_trump |= word == "n" and bool(said) and said[-1].isdigit()
        elif word in _IN_A_CONTRACT:
            words.next()
        elif word == "boston" or word in ("ace", "aces", "good", "town") or terms_in(word):
            said.append(str(rules.top_level) if word == "boston" else word)
            words.at = start + 1
        else:
            raise seating.puzzle(words, 'is no level, direction or suit. Write a bid like "4 uptown hearts".')
    terms = parse_terms(" ".join(said))
    if lone_s and not named and (terms.trump or lone_s[1]):
        named.append(lone_s[0])
    elif lone_s:
        terms = parse_terms(" ".join([*said, "spades"]))
    players = {who for who in named if isinstance(who, Seat)}
    # In `S 4 N low`, South may be playing no trump, or North spades.
    if (
        len(players) > 1
        or len(set(map(team_of, named))) > 1
        or (lone_s and (maybe_no_trump or lone_s[1]) and players - {lone_s[0]})
    ):
        raise Malformed(f"{shown} names two seats. Write the bidder and the trump in full.")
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


def read_count(words: Words, seating: Seating, *, signed: bool) -> dict[Team, int]:
    """A number for one team or for both. Books are not `signed`, so a dash before them is only a dash."""
    shown = quoted(str(words))
    teams: list[Team] = []
    numbers: list[int] = []
    order, doubtful = "", 0
    while words:
        if team := seating.team(words):
            if not (order.endswith("t") and teams[-1] is team):  # `N S 10`
                teams, order = [*teams, team], order + "t"
        elif words.peek().isdigit() and words.peek().isascii():
            dash = words.peek(-1) == "-"
            # In `us -4` it is a minus. In `us - 4` and `us-4` it may be only a dash.
            is_sure = words.touches() and not (words.touches(-1) and words.peek(-2).isalpha())
            doubtful += dash and not is_sure and words.at > 1
            minus = words.peek(-1) == "minus" or (dash and (signed or is_sure))
            numbers, order = [*numbers, int(words.next()) * (-1 if minus else 1)], order + "n"
        elif not words.accept(_IN_A_COUNT | {"-", "+", "minus"}):
            raise seating.puzzle(words, "is no team or number. Write a count like NS 3, EW 10.")
    if order not in ("tn", "nt", "tntn", "ntnt"):
        raise Malformed(f"{shown} is not a number for each team. Write it like NS 3, EW 10.")
    if signed and doubtful and (doubtful == len(numbers) or order[0] == "n"):
        raise Malformed(f"In {shown} the dash may or may not be a minus. Write NS 3, EW -4.")
    if len(set(teams)) < len(teams):
        raise Malformed("A team is named twice. Write it like NS 3, EW 10.")
    if not signed and min(numbers) < 0:
        raise Malformed("A team cannot take fewer than no books.")
    return dict(zip(teams, numbers, strict=True))


def read_number(text: str) -> int:
    if (number := _number(text)) is None:
        raise Malformed(f"{quoted(text)} is not a number.")
    return number


def is_a_number(text: str) -> bool:
    return _number(text) is not None


@lru_cache(maxsize=1024)
def _number(text: str) -> int | None:
    """A spreadsheet may write minus four as (4), and four as 4.0."""
    words = Words(text)
    minus = words.accept("-(")
    number = words.skip("+").number()
    if words.peek() in (".", ",") and not words.peek(1).strip("0"):
        words.at += 2
    if number is None or number > 99_999 or words.skip(")"):
        return None
    return -number if minus else number


def read_ruling(words: Words, seating: Seating) -> Sanction:
    """`none`, `2 books`, `thrown in` or `game`, perhaps with the team: `2 books against Bo`."""
    found, teams, against = [], [], []
    while words:
        if penalty := words.take(_PENALTIES):
            found.append((penalty, 0))
        elif (books := words.take(CARDINALS) or words.number()) is not None:
            found.append((Penalty.BOOKS if books else Penalty.NONE, books))
            found *= words.skip("-").accept(("book", "books", "trick", "tricks")) or not words
        elif team := seating.team(words):
            teams.append(team)
        elif (is_against := words.take(_IS_AGAINST)) is not None:
            against.append(is_against)
        elif not words.accept(MARKS | {"the", "hand", "is", "penalty", "of", "a", "loss"}):
            break
    if words or len(found) != 1 or (teams and not against):
        raise Malformed('A ruling is "none", a number of books, "thrown in" or "game".')
    return Sanction(*found[0], (teams[0] if against[0] else teams[0].other) if teams else None)
