"""Teams and players over a number of games."""

from collections.abc import Iterable, Sequence
from typing import Any

from attrs import Factory, asdict, define

from referee.audit.report import Report
from referee.engine.cards import Cards, deck
from referee.engine.refusals import in_series
from referee.engine.seats import SEATS, Seat, Team
from referee.standings.games import Played, folded, sift
from referee.standings.luck import Draw, Luck, Surprise, surprises

_KINDS = {
    "jokers": Cards.of(card for card in deck(2) if card.suit is None),
    "aces": Cards.of(card for card in deck(2) if card.rank == "A"),
}


@define
class _Team:
    players: list[str]
    wins: int = 0
    points: int = 0
    games: int = 0
    bostons: int = 0


@define
class _Player:
    games: int = 0
    bids_won: int = 0
    bids_made: int = 0
    deals: int = 0
    luck: dict[str, Luck] = Factory(lambda: {kind: Luck() for kind in _KINDS})


class Standings:
    def __init__(self, reports: Iterable[Report]) -> None:
        self._games, self._left_out = sift(reports)
        self._teams: dict[tuple[str, ...], _Team] = {}
        self._players: dict[str, _Player] = {}
        self._spellings: dict[str, str] = {}
        for game in sorted(self._games, key=lambda game: not game.from_log):
            seats = [seat for seat in SEATS if seat in game.players or seat.team not in game.team_names]
            self._count(game, {seat: self._name(game, game.players.get(seat) or seat.word) for seat in seats})

    def _name(self, game: Played, name: str) -> str:
        """An id is exact. A written name is the id or name that was met first, however it is capitalised."""
        known = self._spellings.setdefault(folded(name), name)
        return name if game.from_log else known

    def _count(self, game: Played, names: dict[Seat, str]) -> None:
        for side in Team:
            pair = sorted((names[seat] for seat in names if seat.team is side), key=_alphabet)
            pair = pair or [self._name(game, game.team_names[side])]
            team = self._teams.setdefault(tuple(pair), _Team(pair))
            team.games += 1
            team.wins += game.winner is side
            team.points += game.score[side]
            team.bostons += sum(hand.boston is side for hand in game.hands)
        whole = Cards.of(deck(game.rules.jokers))
        for name in set(names.values()):
            self._players.setdefault(name, _Player()).games += 1
        for hand in game.hands:
            if hand.bidder in names:
                bidder = self._players[names[hand.bidder]]
                bidder.bids_won += 1
                bidder.bids_made += hand.made
            for seat, held in hand.shuffle.items():
                if seat not in names:
                    continue
                player = self._players[names[seat]]
                player.deals += 1
                for kind, cards in _KINDS.items():
                    draw = Draw(whole.count, (whole.mask & cards.mask).bit_count(), held.count)
                    player.luck[kind].add((held.mask & cards.mask).bit_count(), draw)

    def to_json(self) -> dict[str, Any]:
        players = sorted(self._players.items(), key=lambda each: _alphabet(each[0]))
        found = surprises([(name, *each) for name, player in players for each in player.luck.items()])
        return {
            "games": len(self._games),
            "teams": self._ranking(),
            "players": [_player_json(name, player) for name, player in players],
            "deals": {
                "surprising": bool(found),
                "message": _verdict(found, sum(player.deals > 0 for _, player in players)),
                "surprises": [each._replace(expected=round(each.expected, 1))._asdict() for each in found],
            },
            "left_out": [each._asdict() for each in self._left_out],
            "notes": list(self._notes()),
        }

    def _ranking(self) -> list[dict[str, Any]]:
        teams = sorted(
            self._teams.values(), key=lambda it: (-it.wins, -it.points, *map(_alphabet, it.players))
        )
        ranks: dict[tuple[int, int], int] = {}
        return [
            {"rank": ranks.setdefault((team.wins, team.points), place), **asdict(team)}
            for place, team in enumerate(teams, 1)
        ]

    def _notes(self) -> Iterable[str]:
        for files, note in (
            ([it.file for it in self._games if not it.over], "Not finished, so nobody has the win"),
            ([it.file for it in self._games if it.unscored], "A hand with no count of books adds no points"),
            (
                [it.file for it in self._games if it.overrun],
                "Hands after the game's end are not counted, so give each game its own file",
            ),
            ([it.file for it in self._games if it.irregular], "Irregular, and counted as the audit rules"),
            (
                [it.file for it in self._games if len(it.players) < 4 and len(it.team_names) < 2],
                "A player with no name goes by the seat",
            ),
        ):
            if files:
                yield f"{note}: {_first_few(files, 'more')}."


def _first_few(items: list[str], others: str) -> str:
    return in_series(items if len(items) <= 4 else [*items[:3], f"{len(items) - 3:,} {others}"], "and")


def _alphabet(name: str) -> tuple[str, str]:
    return name.casefold(), name


def _player_json(name: str, player: _Player) -> dict[str, Any]:
    fields = {"name": name, **asdict(player, recurse=False)}
    for kind, luck in fields.pop("luck").items():
        fields |= {kind: luck.got, f"{kind}_expected": round(luck.expected, 1)}
    return fields


def _verdict(found: Sequence[Surprise], players: int) -> str:
    if not players:
        return "The files show no shuffled deal, so they say nothing of anybody's luck."
    among = f"among {players:,} player{'s' * (players > 1)}"
    if not found:
        return (
            f"Nobody's jokers or aces are surprising: {among}, fair deals often stray this far from chance."
        )
    counts = [
        f"{it.player} was dealt {it.got:,} {it.cards} where chance gives {it.expected:,.1f}" for it in found
    ]
    seasons = next(many for many in (1_000_000, 10_000, 1000, 100, 20) if found[0].chance <= 1 / many)
    return (
        f"The deals are surprising: {_first_few(counts, 'more counts stray too')}. "
        f"{among.capitalize()}, fair deals stray so far in at most 1 season in {seasons:,}."
    )
