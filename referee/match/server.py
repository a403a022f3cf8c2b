"""The referee that a match starts for its commands. It counts the moves that it refuses."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import Any, cast

from referee.engine.refusals import Refused
from referee.engine.seats import Team
from referee.protocol import CallReason, Update
from referee.server.addresses import Address
from referee.server.node import serving
from referee.server.open_files import raise_limit
from referee.service import Caller, Keys, Limits, Referee, Watch
from referee.store import MemoryStore

_caller: ContextVar[Caller | None] = ContextVar("caller", default=None)
"""Of the RPC that this task serves. A server tells its observer of a call, but not whose it was."""


class MatchReferee(Referee):
    def __init__(self) -> None:
        # Bots play faster than the default rate.
        super().__init__(MemoryStore(), Keys(), limits=Limits(requests_per_second=1_000_000))
        self.refused: Counter[tuple[str, Team]] = Counter()
        """By the game's id and the team."""

    async def authenticate(self, token: str) -> Caller:
        _caller.set(caller := await super().authenticate(token))
        return caller

    async def set_away(self, *arguments: Any, **options: Any) -> None:
        raise Refused(CallReason.NOT_ALLOWED, "In a match, the referee's bot does not cover for a seat.")

    def observe(self, rpc: str, outcome: str, seconds: float) -> None:
        caller = _caller.get()
        if rpc == "MakeMove" and outcome not in ("OK", "CANCELLED") and caller and caller.seat:
            self.refused[caller.game_id, caller.seat.team] += 1

    def watch_game(self, caller: Caller, **options: Any) -> Watch:
        watch = super().watch_game(caller, **options)
        if caller.seat is None:
            return watch
        return cast("Watch", _CountingWatch(watch, self.refused, (caller.game_id, caller.seat.team)))


class _CountingWatch:
    """On a `Play` stream a refusal is an answer in an update, and the call goes on."""

    def __init__(self, watch: Watch, refused: Counter[tuple[str, Team]], key: tuple[str, Team]) -> None:
        self._watch, self._refused, self._key = watch, refused, key

    def __getattr__(self, name: str) -> Any:
        return getattr(self._watch, name)

    async def __aenter__(self) -> "_CountingWatch":
        await self._watch.__aenter__()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._watch.__aexit__(*error)

    def __aiter__(self) -> "_CountingWatch":
        return self

    async def __anext__(self) -> Update:
        update = await anext(self._watch)
        for answer in update.answers:
            if answer.refusal:
                self._refused[self._key] += 1
        return update


@asynccontextmanager
async def match_server() -> AsyncIterator[tuple[MatchReferee, str]]:
    """With its address. It is closed, so a client can do nothing but play its own seat."""
    raise_limit()
    referee = MatchReferee()
    async with (
        referee,
        serving(referee, Address("127.0.0.1", 0), observer=referee.observe) as bound,
    ):
        yield referee, str(bound)
