"""Records to replay. The picture in docs/replay.md is of RENEGE, at the end of trick 4."""

from referee.audit import audit
from referee.engine.events import Claimed, Conceded
from referee.engine.seats import Seat
from referee.log.events import PlayerAway, PlayerBack, PlayerJoined, SeatReplaced, TurnClock
from tests.audit.log.test_live_table import by_the_leader, claimable, one_hand, table
from tests.audit.log.test_order import late

RENEGE = """\
Sunday at the community hall
Rules: classic
Score: NS 2, EW 1
Dealer: N
North: QS JS 9S 3S 9H 6H 5H 3H 2H TD 8D AC
East: BJ TS 4S AH TH 7D 6D 5D QC 9C 6C 4C
South: AS KS 2S 8H 4H AD JD 9D TC 8C 3C 2C
West: LJ 7S 5S JH 7H KD 4D 3D 2D KC JC 7C
Kitty: 8S 6S KH QH QD 5C
Bids: 3 uptown, 3 no trump, 4 uptown, pass
Contract: W 4 uptown diamonds
Discards: 8S 7S 6S KC 7C 5C
1. W: 2D TD BJ 9D
2. E: 7D JD LJ 8D
3. W: KD 2H 5D AD
4. S: AS 3D 3S 4S
5. W: QD 3H 6D 2C
6. W: KH 5H TH 4H
7. W: QH 6H AH 8H
8. E: TS KS 5S 9S
9. S: 2S 4D JS 4C
10. W: JH 9H 6C 3C
11. W: 7H QS 9C 8C
12. W: JC AC QC TC
"""

_HIDDEN = ("North", "East", "South", "West", "Kitty", "Bids", "Discards", "Dealer")
BOOKS_ONLY = "".join(line for line in RENEGE.splitlines(True) if not line.startswith(_HIDDEN))

FORGOTTEN = """\
Contract: E 4 uptown hearts
1. E: AH 2H 3H 4H
2. E: ? 5S
Left W: 9S 2C
"""

TWO_BOOKS = """\
Contract: N 4 uptown spades
1. ? ? ? ?
2. ? ? ? ?
3. N: AH 5S 2H 3H
4. E: KH 4H 5H 6H
"""

STOPPED = """\
Contract: N 4 uptown spades
1. N: 5H KH 6H 7H
2. E: AD 2D 3D KS
"""

CLAIMED = """\
Contract: E 6 uptown hearts
1. E: BJ 2H 3H 4H
2. E: LJ 5H 6H 7H
3. E: AH 8H 9H 2D
4. E: AC 2C 3C 4C
5. E: AD 3D 4D 5D
6. E: KD 6D 7D 8D
7. E: AS 2S 3S 4S
8. E: KH 5C 6C 7C
9. E: QH 8C 9C 9D
Left N: KS 5S TD
Left E: JH QS KC
Left S: 6S 7S TC
Left W: 8S 9S JD
Claim: E
"""
"""North's king of spades takes a book."""

TRICKSTER = """\
% PBN
[GameCode "Whist"]
[Event "to ±7, 2 Jokers, 6-card kitty, min bid 3, low beats high, bidder gets kitty & leads, 2x for NT"]
[Dealer "N"]
[Deal "N:QJ93.96532.T8.A T4.AT.765.Q964.H AK2.84.AJ9.T832 75.J7.K432.KJ7.L"]
[Undealt "S8 S6 HK HQ DQ C5"]
[Declarer "W"]
[Contract "4♦↑"]
[Auction "E"]
3↑ Pass 4♦↑ Pass
[CardsAdded "S8 S6 HK HQ DQ C5"]
[CardsRemoved "S8 S7 S6 CK C7 C5"]
[Play "W"]
D2 DT JH D9
JL D8 D7 DJ
"""


TEAMS = "Hand,Bidder,Bid,Books,Sharks,Jets\n1,Sharks,4,11,5,0\n2,Jets,4,10,0,4\n"
TWO_QUESTIONS = f"{TEAMS}Sharks docked 2 points for talking\nTime called\n"
EVENING = f"Round 1\n{TEAMS}Ended: time\nRound 2\n1,Jets,4,10,0,5\n"
"""The second game's points are wrong."""

PLAYERS = "Players: Ann, Bo, Cy, Di\n"
LONG_NAMES = "Players: Bartholomew Jr, Maximiliana, Christopherson, Wilhelmina Mae\n"
SUBSTITUTE = f"""\
{PLAYERS}Hand 1
Contract: N 4 uptown spades
1. N: AH 2H 3H 4H
Substitute: Eve for Bo
Hand 2
{TWO_BOOKS}"""
"""Eve reneges in Bo's seat."""


def results(games, name="Team"):
    rows = (f"{at // 20 + 1},{at % 20 + 1},{name} {2 * at},{name} {2 * at + 1},7,2\n" for at in range(games))
    return "Round,Table,Team A,Team B,Score A,Score B\n" + "".join(rows)


def saved(game, folder):
    """The report on a `Game`'s log."""
    game.save(folder / "game.jsonl")
    return audit((folder / "game.jsonl").read_bytes(), name="game.jsonl")


def claimed():
    return by_the_leader(claimable(), Claimed)


def conceded():
    """By the bidder, in the middle of a trick."""
    server = table().play(lambda game: game.tricks and game.trick and game.turn is game.hand.contract.bidder)
    return by_the_leader(server, Conceded)


def covered():
    """North's bid times out, East is away for tricks 2 and 3, and West is a bot."""
    server = (
        table(clock=TurnClock(1000)).act(SeatReplaced(Seat.W)).act(PlayerJoined(Seat.W, "", b"", bot=True))
    )
    late(server).play(lambda game: len(game.tricks) == 1).act(PlayerAway(Seat.E, by_host=False))
    return one_hand(server.play(lambda game: len(game.tricks) == 3).act(PlayerBack(Seat.E)))
