"""A game with a known deal, in which South sits in the browser and the test moves for the others."""

from referee import Rules
from referee.protocol import Player, Setup
from referee.v1 import referee_pb2 as pb
from tests.pages.visitors import SPADES_FOR_SOUTH
from tests.servers import bearer

AUCTION = ("W pass", "N pass", "E pass", "S 4 uptown")
KEEPING_LOSERS = ("S AD AC 4D 3D 3C 2C", "S uptown spades")
KEEPING_ACES = ("S 2H 2D 4D 3D 3C 2C", "S uptown spades")
ROUND_OF_TRUMPS = ("S BJ", "W 2S", "N 4S", "E 6S")
WITH_CLAIMS = Rules(claims=True)


class Game:
    def __init__(self, server, client, names=None, pause=True, rules=WITH_CLAIMS, deals=1, **terms):
        setup = Setup(rules, dealer="S", deals=[SPADES_FOR_SOUTH] * deals, pause=pause, **terms)
        self.server, self.client, self.created = server, client, client.create_game(setup)
        self.tokens = {
            seat: client.join_game(invite, Player(name=(names or {}).get(seat, ""))).token
            for seat, invite in self.created.invites.items()
        }
        self.url, self.host_url = (
            f"{server.url}#{token}" for token in (self.tokens["S"], self.created.host_token)
        )

    def move(self, *moves):
        for move in moves:
            self.client.make_move(self.tokens[move[0]], move[2:])

    @property
    def view(self):
        return self.client.get_game(self.tokens["S"])

    @property
    def events(self):
        """The log so far as South sees it, with the referee's words."""
        stream = self.server.stub.WatchGame(
            pb.WatchGameRequest(words=True), metadata=bearer(self.tokens["S"])
        )
        events = next(stream).events
        stream.cancel()
        return events


def card(page, name):
    return page.locator(f".bottom .slot:has([data-card='{name}'])")


def status(page):
    return page.locator(".status > p")
