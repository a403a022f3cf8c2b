"""What each team and each player did, added up over the games."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction

from attrs import Factory, define

from referee.engine.cards import Cards, deck
from referee.engine.seats import SEATS, Seat, Team
from referee.standings.duplicate import Award
from referee.standings.games import Played, TalliedHand
from referee.standings.luck import Draw, Luck
from referee.standings.teams import Directory, Entrant

_KINDS = {
    "jokers": Cards.of(card for card in deck(2) if card.suit is None),
    "aces": Cards.of(card for card in deck(2) if card.rank == "A"),
}


@define
class TeamTotals:
    wins: int = 0
    points: int = 0
    games: int = 0
    bostons: int = 0
    margin: int = 0
    hands: int = 0
    """Those that it won."""
    against: Counter[Entrant] = Factory(Counter)
    """For each team that it met in a game with a result, its wins less its losses."""
    matchpoints: Fraction = Fraction()
    boards: int = 0
    shares: Fraction = Fraction()
    """Each board's matchpoints as a share of its top, added up."""

    @property
    def percent(self) -> Fraction | None:
        return 100 * self.shares / self.boards if self.boards else None


@define(eq=False)
class PlayerTotals:
    games: int = 0
    wins: int = 0
    points: int = 0
    hands_played: int = 0
    bids_won: int = 0
    bids_made: int = 0
    bids_known: bool = True
    """False if a game does not say which partner bid, or gives no bids."""
    deals: int = 0
    luck: dict[str, Luck] = Factory(lambda: {kind: Luck() for kind in _KINDS})


class Totals:
    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self.teams: dict[Entrant, TeamTotals] = defaultdict(TeamTotals)
        self.players: dict[str, PlayerTotals] = defaultdict(PlayerTotals)
        self.seats: dict[Seat, PlayerTotals] = defaultdict(PlayerTotals)
        """Players with no name. They have no rank, but a seat's luck is worth knowing."""

    def add(self, game: Played) -> None:
        teams = {side: self._directory.team(game, side) for side in game.sides}
        for side, team in teams.items():
            self._add_team(game, side, team, teams.get(side.other))
            if side in game.team_names and not game.names(side):
                self._add_partners(game, side, team)
                continue
            for seat in SEATS:
                if seat.team is side:
                    self._add_seat(game, seat)

    def award(self, award: Award) -> None:
        team = self.teams[self._directory.team(award.game, award.side)]
        team.boards += 1
        team.matchpoints += award.matchpoints
        team.shares += award.matchpoints / award.top

    def _add_team(self, game: Played, side: Team, team: Entrant, other: Entrant | None) -> None:
        totals = self.teams[team]
        totals.games += 1
        totals.wins += game.winner is side
        totals.points += game.score[side]
        totals.margin += game.score[side] - game.score[side.other]
        totals.bostons += sum(hand.boston is side for hand in game.hands)
        totals.hands += sum(hand.winner is side for hand in game.hands)
        if other and game.is_decided:
            totals.against[other] += (game.winner is side) - (game.winner is side.other)

    def _add_partners(self, game: Played, side: Team, team: Entrant) -> None:
        """The record names only the team, so its players are known only if it never had more than two."""
        for name in team.players if len(team.players) == 2 else ():
            player = self.players[name]
            player.games += 1
            player.wins += game.winner is side
            player.points += game.score[side]
            player.hands_played += sum(hand.was_played for hand in game.hands)
            player.bids_known &= _names_its_bidders(game, side, by_seat=False)

    def _add_seat(self, game: Played, seat: Seat) -> None:
        """A substitute has the points of their own hands, and the starter has the rest."""
        starter = self._player(game, game.players, seat)
        starter.points += game.score[seat.team]
        took_part = {starter}
        for hand in game.hands:
            player = self._player(game, hand.names, seat)
            took_part.add(player)
            if hand.points is not None:
                starter.points -= hand.points[seat.team]
                player.points += hand.points[seat.team]
                player.hands_played += hand.was_played
                if hand.bid and hand.bid.bidder is seat:
                    player.bids_won += 1
                    player.bids_made += bool(hand.made)
            if hand.deal and not hand.given:
                _add_luck(player, game, hand, seat)
        for player in took_part:
            player.games += 1
            player.wins += game.winner is seat.team
            player.bids_known &= _names_its_bidders(game, seat.team, by_seat=True)

    def _player(self, game: Played, names: Mapping[Seat, str], seat: Seat) -> PlayerTotals:
        return self.players[self._directory.player(game, names[seat])] if seat in names else self.seats[seat]


def _names_its_bidders(game: Played, side: Team, *, by_seat: bool) -> bool:
    """`by_seat` if it is known who sat where."""
    bids = [hand.bid for hand in game.hands if hand.bid and hand.bid.team is side]
    return not game.as_written and all(by_seat and bid.bidder for bid in bids)


def _add_luck(player: PlayerTotals, game: Played, hand: TalliedHand, seat: Seat) -> None:
    assert game.rules is not None
    whole, held = Cards.of(deck(game.rules.jokers)), hand.deal[seat]
    player.deals += 1
    for kind, cards in _KINDS.items():
        draw = Draw(whole.count, (whole.mask & cards.mask).bit_count(), held.count)
        player.luck[kind].add((held.mask & cards.mask).bit_count(), draw)
