"""Who is who: the player or team that each written name stands for, over all the files."""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from referee.engine.refusals import in_series
from referee.engine.seats import SEATS, Team
from referee.standings.games import Played
from referee.standings.names import alphabetical, folded, parts, usual_spelling
from referee.standings.roster import RosterItem

Key = tuple[str, ...]
"""The parts of a team's name, or its two players, in alphabetical order."""


class Entrant(NamedTuple):
    """A team of the standings."""

    name: str
    players: tuple[str, ...]
    """Empty if only the team's name is known."""
    source: int | None = None
    """For unnamed seats, their file, which keeps them apart from those of any other game."""


class Directory:
    def __init__(self, games: Sequence[Played], roster: Sequence[RosterItem] = ()) -> None:
        self._roster = roster
        self._listed_players = _listed_players(roster)
        self._spellings = _spellings(games) | self._listed_players
        self._keys: dict[str, Key] = {}
        self._listed_teams = {
            self._key(name): self._key(entry.team[0]) for entry in roster for name in entry.team
        }
        self._entries = {self._key(entry.team[0]): entry for entry in roster if entry.team}
        self._listed_pairs = {
            _in_order(pair): key
            for key, entry in self._entries.items()
            for pair in combinations((player[0] for player in entry.players), 2)
        }
        self._written: dict[Key, list[str]] = defaultdict(list)
        self._pairs_of: dict[Key, set[Key]] = defaultdict(set)
        self._names_of: dict[Key, set[Key]] = defaultdict(set)
        self._entrants: dict[Key, Entrant] = {}
        self._guesses: dict[str, str] = {}
        for game in games:
            for side in game.team_names:
                self._learn(game.team_names[side], self._pair(game, side))

    def player(self, game: Played, name: str) -> str:
        """An id is exact, unless the roster lists it."""
        return (self._listed_players if game.from_log else self._spellings).get(folded(name), name)

    def team(self, game: Played, side: Team) -> Entrant:
        if game.is_named(side):
            return self._entrant(self._team_key(game, side))
        seats = (seat for seat in SEATS if seat.team is side)
        pair = _in_order(self.player(game, game.players.get(seat, seat.word)) for seat in seats)
        return Entrant(f"{' & '.join(pair)} ({game.file})", pair, game.source)

    def outsiders(self, game: Played) -> list[str]:
        """The game's names that the roster lacks, each with the listed name that may be meant."""
        found = []
        for side in game.sides if self._roster else ():
            entry = self._entries.get(self._team_key(game, side))
            name = game.team_names.get(side)
            if name and not entry and not all(folded(part) in self._listed_players for part in parts(name)):
                found.append(name)
            # Where the roster gives a team no players, anybody may play for it.
            if not entry or entry.players:
                found += [name for name in game.names(side) if folded(name) not in self._listed_players]
        return [self._with_guess(name) for name in sorted(found)]

    def doubts(self) -> Iterator[str]:
        """Where the files do not agree on which players a team's name stands for."""
        for key, pairs in sorted(self._pairs_of.items()):
            if len(pairs) > 1 and not all(self._listed_pairs.get(pair) == key for pair in pairs):
                listed = in_series(sorted(" & ".join(pair) for pair in pairs), "and")
                yield f"{self._entrant(key).name} is counted as one team, though it was {listed}."
        for pair, keys in sorted(self._names_of.items()):
            if len(keys := keys | {self._listed_pairs.get(pair, min(keys))}) > 1:
                listed = in_series(sorted(self._entrant(key).name for key in keys), "and")
                yield f"{' & '.join(pair)} played as {listed}, which are counted as different teams."

    def _learn(self, name: str, pair: Key) -> None:
        key = self._key(name)
        key = self._listed_teams.get(key, key)
        self._written[key].append(name)
        if pair and pair != key:
            self._pairs_of[key].add(pair)
            self._names_of[pair].add(key)

    def _key(self, name: str) -> Key:
        if name not in self._keys:
            halves = map(folded, parts(name))
            self._keys[name] = _in_order(self._spellings.get(half, half) for half in halves)
        return self._keys[name]

    def _pair(self, game: Played, side: Team) -> Key:
        names = game.starters(side)
        return _in_order(self.player(game, name) for name in names) if len(names) == 2 else ()

    def _team_key(self, game: Played, side: Team) -> Key:
        key = self._key(game.team_names[side]) if side in game.team_names else self._pair(game, side)
        if listed := self._listed_teams.get(key) or self._listed_pairs.get(key):
            return listed
        names = self._names_of.get(key, set())
        return min(names) if len(names) == 1 else key

    def _entrant(self, key: Key) -> Entrant:
        if key not in self._entrants:
            are_players = len(key) == 2 and all(folded(part) in self._spellings for part in key)
            players = {name for pair in self._pairs_of.get(key, ()) for name in pair}
            players.update(key if are_players else ())
            if entry := self._entries.get(key):
                name = entry.team[0]
                players = {player[0] for player in entry.players} or players
            else:
                name = " & ".join(key) if are_players else usual_spelling(self._written[key])
            self._entrants[key] = Entrant(name, _in_order(players))
        return self._entrants[key]

    def _with_guess(self, name: str) -> str:
        if name not in self._guesses:
            listed = [each[0] for entry in self._roster for each in (entry.team, *entry.players) if each]
            close = difflib.get_close_matches(name, listed, 1)
            self._guesses[name] = f"{name} (is it {close[0]}?)" if close and close != [name] else name
        return self._guesses[name]


def _in_order(names: Iterable[str]) -> Key:
    return tuple(sorted(names, key=alphabetical))


def _listed_players(roster: Sequence[RosterItem]) -> dict[str, str]:
    # A name alone on its line may be a player's as well as a team's.
    alone = [entry.team for entry in roster if not entry.players and len(parts(entry.team[0])) == 1]
    players = [player for entry in roster for player in entry.players]
    return {folded(name): spellings[0] for spellings in (*alone, *players) for name in spellings}


def _spellings(games: Sequence[Played]) -> dict[str, str]:
    """How each player's name is shown. A written name is the id that it matches, if there is one."""
    written, ids = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for game in games:
        for name in (name for side in Team for name in game.names(side)):
            (ids if game.from_log else written)[folded(name)].append(name)
    for name in _changing_partners(games, {*written, *ids}):
        written[folded(name)].append(name)
    return {key: usual_spelling(names) for key, names in (written | ids).items()}


def _changing_partners(games: Sequence[Played], players: set[str]) -> list[str]:
    """The players who are known only from teams' names.

    Nothing in `Ada & Cy` tells it from `Rise & Fly`, until both Ada and Cy are seen with other partners.
    """
    pairs = [pair for game in games for name in game.team_names.values() if len(pair := parts(name)) == 2]
    partners = defaultdict(set)
    for one, other in pairs:
        partners[folded(one)].add(folded(other))
        partners[folded(other)].add(folded(one))
    people = players | {name for name, others in partners.items() if len(others) > 1}
    return [name for pair in pairs if people.issuperset(map(folded, pair)) for name in pair]
