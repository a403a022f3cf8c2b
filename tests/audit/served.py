"""Logs as a server writes them, and as a dishonest one might."""

import random
from datetime import UTC, datetime, timedelta

from referee.dealing import SecretChain, mix_entropy, next_deal
from referee.engine.check import legal_moves
from referee.engine.events import Dealt
from referee.engine.outcome import move_event
from referee.engine.rules import Rules
from referee.engine.scoring import early_end, forfeit_by_host
from referee.engine.seats import SEATS, Tally
from referee.engine.state import OVER
from referee.log.entries import chain
from referee.log.events import Opening, PlayerJoined, PlayerReady, SecretRevealed
from referee.log.files import log_text
from referee.log.order import Due, awaited, next_step
from referee.log.seal import Signer
from referee.log.table import advance

SIGNER = Signer(bytes(range(32)))
KEY = SIGNER.public_key
STRANGER = Signer(bytes(32))


class Server:
    """Plays random legal moves. `forge` may put another event in the place of each one that is written."""

    def __init__(self, rules=None, seed=0, forge=None, deals=(), seated=True, **opening):
        self.random = random.Random(seed)
        self.chain = SecretChain(self.random.randbytes(32))
        self.forge, self.deals = forge, deals
        self.now = datetime(2026, 1, 31, 20, 15, tzinfo=UTC)
        self.entries, self.table = [], None
        rules = rules or Rules(max_hands=2)
        fixed = {"game_id": f"game-{seed}", "preset": rules.nearest_preset, "dealer": None, "score": Tally()}
        fixed |= {"commitment": self.chain.secret(0), "given_deals": len(deals)}
        self.write(Opening(rules=rules, **(fixed | opening)))
        for seat in SEATS if seated else ():
            entropy = b"" if opening.get("hosted") else self.random.randbytes(16)
            self.act(PlayerJoined(seat, f"player-{seat}", entropy))

    @property
    def game(self):
        return self.table.game

    def wait(self, millis):
        self.now += timedelta(milliseconds=millis)

    def write(self, event):
        event = (self.forge and self.forge(event, self)) or event
        self.entries += chain(self.entries[-1] if self.entries else None, [event], self.now)
        self.table = advance(self.table, event)

    def reveal(self):
        hand = self.game.hand.number
        self.write(SecretRevealed(hand, self.chain.secret(hand)))

    def act(self, event):
        self.write(event)
        while (step := next_step(self.table)) is not None:
            hand = self.game.hand.number
            if step is Due.SECRET:
                self.reveal()
            elif step is Due.DEAL:
                secret, entropy = self.chain.secret(hand + 1), mix_entropy(self.table.entropy)
                self.write(next_deal(self.game, secret, entropy, *self.deals[hand : hand + 1]))
            else:
                self.write(step)
        return self

    def move(self):
        if self.game.turn is None:
            return self.act(PlayerReady(awaited(self.table)[0]))
        return self.act(move_event(self.game.turn, self.random.choice(legal_moves(self.game))))

    def play(self, until=lambda game: False):
        while self.game.phase is not OVER and not until(self.game):
            self.move()
        return self

    def end(self, reason, seat=None):
        if self.table.secret_due:
            self.reveal()
        return self.act(early_end(self.game.sheet.score, reason, seat))

    def forfeit(self, loser):
        if self.table.secret_due:
            self.reveal()
        return self.act(forfeit_by_host(self.game.sheet.score, loser))

    def lines(self, signer=SIGNER):
        entries = self.entries
        if self.table.secret_due:
            entries = entries[: max(at for at, each in enumerate(entries) if isinstance(each.event, Dealt))]
        seal = signer.seal(self.table.opening.game_id, entries[-1], self.entries[-1], self.game.phase is OVER)
        return [*(entry.line for entry in entries), seal.line]

    def export(self, signer=SIGNER):
        return log_text(self.lines(signer))
