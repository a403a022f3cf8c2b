"""Who sits where, and the words that stand for a player or a team."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal

from attrs import Factory, frozen

from referee.engine.refusals import Malformed, in_series, quoted
from referee.engine.seats import SEATS, Seat, Team
from referee.records.tokens import Phrases, Words, texts
from referee.records.words import MARKS, is_term, nearest

ASK = 'Add a line like "Players: Ann, Bo, Cy, Di" that names all four, clockwise from North.'
AND = ("&", "/", "+", "and")
US, THEM = ("us", "we", "our"), ("them", "they", "their")
_SPELLINGS = (
    *("spades", "hearts", "diamonds", "clubs", "uptown", "downtown", "trump", "boston", "pass", "joker"),
    *("little", "ace", "king", "queen", "jack"),
)
_IN_A_CLAIM = MARKS | {
    *("all", "of", "the", "rest", "remaining", "books", "tricks", "claims", "claimed", "takes", "gets")
}


class UnknownName(Malformed):
    def __init__(self, name: str, advice: str) -> None:
        super().__init__(f"{quoted(name)} is no seat, and no player that the record names. {advice}")
        self.name = name


@frozen(slots=False, eq=False)
class Seating:
    names: Mapping[Seat, str] = Factory(dict)
    source: Literal["seats", "list", "header", "partners"] = "seats"
    """A header does not tell who is North, nor do partners tell who sits left of whom."""
    line: int | None = None
    teams: Mapping[Team, str] = Factory(dict)
    """Their own names."""
    us: Team = Team.NS
    substitutes: Mapping[str, Seat] = Factory(dict)
    former: Mapping[str, Team] = Factory(dict)
    """The names of the teams that a new one has replaced."""
    guessed: str = ""
    """The name of a team that is taken to be NS only because it stands first."""
    initials: bool = False
    """Whether a lone letter is a player's initial, and not a seat."""

    @cached_property
    def own_words(self) -> set[str]:
        return {
            word
            for name in (*self.names.values(), *self.teams.values(), *self.substitutes, *self.former)
            for word in texts(name)
        }

    def for_reading(self, text: str) -> "Seating":
        """Itself, or `NOBODY` if that reads the text alike. What is read by `NOBODY` can be kept for other records."""
        is_alike = self.us is Team.NS and not self.initials and self.own_words.isdisjoint(texts(text))
        return NOBODY if is_alike else self

    @cached_property
    def shown(self) -> dict[Seat, str]:
        """A report that names one of two players with one name must not seem to accuse both."""
        times = Counter(map(texts, self.names.values()))
        return {
            seat: name if times[texts(name)] == 1 else f"{name} ({seat})"
            for seat in SEATS
            if (name := self.names.get(seat))
        }

    @cached_property
    def _players(self) -> Phrases[Seat]:
        letters = self.by_initial() if self.initials else {seat.lower(): seat for seat in SEATS}
        everybody = [*((name, seat) for seat, name in self.shown.items()), *self.substitutes.items()]
        spellings = {(each, seat) for name, seat in everybody for each in _spellings(name)}
        times = Counter(each for each, _ in spellings)
        own = [(each, seat) for each, seat in spellings if times[each] == 1]
        # Beside a Mr. West who sits North, `West` alone could be either.
        taken = {word for name, seat in everybody for word in texts(name) if word != seat.word.lower()}
        seats = [(seat.word, seat) for seat in SEATS if seat.word.lower() not in taken]
        return Phrases([*letters.items(), *seats, *own])

    @cached_property
    def _teams(self) -> Phrases[Team]:
        words = {self.us: US, self.us.other: THEM}
        compass = {Team.NS: ("ns", "north south"), Team.EW: ("ew", "east west")}
        usual = [(word, team) for team in Team for word in (*words[team], *compass[team])]
        return Phrases([*usual, *self.former.items(), *((name, team) for team, name in self.teams.items())])

    def by_initial(self) -> dict[str, Seat]:
        """Where two players share an initial, it is the one who does not sit there that makes a difference."""
        pairs = [(word[0].lower(), seat) for seat, name in self.names.items() for word in name.split()]
        return dict(sorted(pairs, key=lambda pair: pair[0] != pair[1].lower()))

    def player(self, words: Words) -> Seat | None:
        """Also `West (Ray)`."""
        seat, after = words.take(self._players), words.at
        if seat and not (words.accept("(") and words.take(self._players) is seat and words.accept(")")):
            words.at = after
        return seat

    def who(self, words: Words) -> Seat | Team | None:
        """A player or a team, whichever takes more of the words. Partners are their team: `N/S`, `Ann & Cy`."""
        start = words.at
        team, after_team = words.take(self._teams), words.at
        words.at = start
        seat, after_seat = self.player(words), words.at
        if seat and words.accept((*AND, "-")) and self.player(words) is seat.partner:
            return seat.team
        words.at = max(after_team, after_seat)
        return team if team and after_team >= after_seat else seat

    def team(self, words: Words) -> Team | None:
        return team_of(who) if (who := self.who(words)) else None

    def partners(self, team: Team) -> str:
        """`Ann & Cy`, if both are named."""
        names = [name for seat, name in self.shown.items() if seat.team is team]
        return " & ".join(names) if len(names) == 2 else ""

    def strangers(self, words: Words) -> list[str]:
        """The words that are neither the game's nor anybody's name."""
        words, found = words.copy(), []
        while words:
            if not self.who(words) and not is_term(word := words.next()):
                found.append(word)
        return found

    def unknown(self, name: str) -> UnknownName:
        if self.shown != self.names:
            twice = next(name for seat, name in self.names.items() if name != self.shown[seat])
            advice = (
                f'Two players are called {twice}. Tell them apart, as in "Players: Ann B, Bo, Ann C, Di".'
            )
        elif self.teams and not self.names:
            teams = in_series([self.teams[team] for team in Team if team in self.teams], "or")
            advice = f"Write each team as {teams}, or name the players. {ASK}"
        elif len(self.names) == len(SEATS):
            advice = f"Write each name in full: {in_series(list(self.shown.values()), 'or')}."
        elif self.line and not self.names:
            advice = f"Line {self.line} does not seat four players. {ASK.replace('Add', 'Make it')}"
        else:
            advice = ASK
        return UnknownName(name, advice)

    def puzzle(self, words: Words, cause: str) -> Malformed:
        """The error for the next word, which is a slip, a stranger, or else what `cause` says of it."""
        word = words.copy().word()
        like_a_name = word.isalpha() and (word.istitle() or words.peek(1) == ":")
        meant = nearest(word, [*(seat.word.lower() for seat in SEATS), *(() if like_a_name else _SPELLINGS)])
        if meant and meant != word.lower():
            return Malformed(f"{quoted(word)} is no word of the game. Did you mean {meant}?")
        if like_a_name and (words.peek() in self.own_words or not is_term(words.peek())):
            return self.unknown(word)
        return Malformed(f"{quoted(word)} {cause}")


NOBODY = Seating()


def team_of(who: Seat | Team) -> Team:
    return who.team if isinstance(who, Seat) else who


def seats_of(who: Seat | Team) -> frozenset[Seat]:
    return frozenset(map(Seat, who))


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


def _spellings(name: str) -> Iterator[str]:
    """Aunt Viv is also Viv."""
    whole = " ".join(words := texts(name))
    yield whole
    yield from {word for word in words if word != whole and len(word) > 1 and not is_term(word)}
