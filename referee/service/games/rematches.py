"""The next game at the same table. Its id is derived from the last one's secrets, so any node finds it."""

import asyncio

from referee.engine.refusals import Refused
from referee.engine.seats import SEATS, Seat
from referee.engine.state import OVER
from referee.protocol import CallReason, Player, Rejoined, Rematch, Setup
from referee.protocol.tokens import Role, Token
from referee.service.access.callers import Caller, seat_replaced
from referee.service.access.keys import Keys, derive
from referee.service.access.tokens import new_token
from referee.service.games.creation import Creation
from referee.service.games.history import History
from referee.service.games.repository import GameRepository
from referee.service.games.summary import players
from referee.service.games.transaction import Transaction, begin
from referee.service.runtime.runtime import Runtime
from referee.service.runtime.settings import get_setting, set_setting
from referee.store import Store


def _tombstone(game_id: str) -> str:
    return f"deleted rematch {game_id}"


async def before_deleting(store: Store, history: History) -> None:
    """While the game before a rematch is stored, its players could open the rematch again under the same id."""
    if history.entries and (before := history.table.opening.rematch_of) and await store.heads([before]):
        await set_setting(store, _tombstone(history.table.opening.game_id), "yes")


class Rematches:
    def __init__(self, runtime: Runtime, keys: Keys, games: GameRepository, creation: Creation) -> None:
        self._runtime, self._keys, self._games, self._creation = runtime, keys, games, creation
        self._under_way: set[asyncio.Task[Rejoined]] = set()

    async def accept(self, before: History, seat: Seat, entropy: bytes, open_only: bool) -> Rejoined:
        """It runs to its end also if the caller hangs up, since it may have a copied name to take back."""
        game_id = self._next_id(before)

        async def run() -> Rejoined:
            revision, copied = before.revision, _people(before)
            try:
                return await self._accept(game_id, before, seat, entropy, open_only)
            finally:
                await self._repeat_erasures(game_id, before.table.opening.game_id, revision, copied)

        task = asyncio.create_task(run())
        self._under_way.add(task)
        task.add_done_callback(self._finished)
        await asyncio.wait([task])
        return task.result()

    def _finished(self, task: asyncio.Task[Rejoined]) -> None:
        self._under_way.remove(task)
        if not task.cancelled():
            task.exception()  # its caller may no longer be there to take it

    async def _repeat_erasures(
        self, game_id: str, last_id: str, revision: int, copied: set[tuple[str, Player]]
    ) -> None:
        """A player who was forgotten during the copy was not yet in the new game for the erasure to find."""
        last = await self._find(last_id)
        if last is not None and last.revision != revision and await self._find(game_id):
            for player_id in {player.player_id for _, player in copied - _people(last)}:
                await self._games.erase(game_id, player_id)

    async def _accept(
        self, game_id: str, before: History, seat: Seat, entropy: bytes, open_only: bool
    ) -> Rejoined:
        player = players(before.table, before.secrets).get(seat)
        if player is None or player.bot:
            raise Refused(CallReason.NOT_ALLOWED, "Only a player can accept a rematch.")
        history = await self._find(game_id) or await self._open(game_id, before)
        if open_only:
            return Rejoined(game_id, seat, "", history.entries[0].hash, entropy_counted=False)
        token = self._token(Role.SEAT, game_id, seat)

        def decide(history: History) -> tuple[Transaction, None] | None:
            transaction = begin(history)
            if history.tenure(seat):
                raise seat_replaced()
            if seat in history.table.players:
                return None
            transaction.seat(seat, player, b"" if history.table.opening.hosted else entropy)
            transaction.grant(token)
            return transaction, None

        history, _ = await self._games.command(game_id, decide)
        return Rejoined(
            game_id, seat, str(token), history.entries[0].hash, history.table.entropy[seat] == entropy
        )

    async def progress(self, before: History, caller: Caller) -> Rematch:
        game_id = self._next_id(before)
        history = await self._find(game_id)
        if history is None:
            return Rematch()
        table = history.table
        accepted = tuple(seat for seat in SEATS if seat in table.players and not table.is_bot(seat))
        return Rematch(game_id, accepted, "" if caller.seat else str(self._token(caller.role, game_id, None)))

    def _next_id(self, before: History) -> str:
        if before.secrets.games_won is None:
            raise Refused(CallReason.NOT_ALLOWED, "This game was not set up for rematches.")
        if before.table.game.phase is not OVER:
            raise Refused(CallReason.GAME_NOT_OVER, "A rematch has to wait until this game is over.")
        return derive(self._keys, "rematch", before.secrets.chain.root.hex())[:24]

    def _token(self, role: Role, game_id: str, seat: Seat | None) -> Token:
        return new_token(self._keys, role, game_id, seat, "rematch")

    async def _find(self, game_id: str) -> History | None:
        try:
            return await self._games.read(game_id)
        except Refused as refusal:
            if refusal.reason != CallReason.GAME_NOT_FOUND:
                raise
            return None

    async def _open(self, game_id: str, before: History) -> History:
        """On the same terms, but for any given deals, which everybody has now seen."""
        table, opening, secrets = before.table, before.table.opening, before.secrets
        with self._runtime.guard:
            was_deleted = await get_setting(self._runtime.store, _tombstone(game_id))
        if was_deleted:
            raise Refused(CallReason.GAME_NOT_FOUND, "This game's rematch has been played and deleted.")
        stored = await self._games.read_header(opening.game_id)
        setup = Setup(
            opening.rules,
            dealer=opening.dealer,
            score=opening.score,
            clock=opening.clock,
            pause=opening.pause,
            bots=[seat for seat in SEATS if table.is_bot(seat)],
            labels=stored.listing.labels if stored else {},
            reserved={seat: player for seat, player in secrets.reserved.items() if not table.is_bot(seat)},
            time_limit_millis=opening.time_limit_millis,
            bot_millis=secrets.bot_millis,
            rematches=True,
            hints=not opening.no_hints,
            host_seat=table.host_seat,
        )
        tokens = [self._token(role, game_id, None) for role in (Role.HOST, Role.SPECTATOR)]
        return await self._creation.store(game_id, setup, "rematch", tokens, before)


def _people(history: History) -> set[tuple[str, Player]]:
    """All that a rematch may copy about them."""
    seated, reserved = players(history.table, history.secrets), history.secrets.reserved
    return {("seated", each) for each in seated.values()} | {("reserved", each) for each in reserved.values()}
