"""What the contract's tests are made with: an event loop for each, and changes to append."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import Any, cast

import pytest

from referee.store import Append, Conflict, ErasingStore, Erasure, Query, Row, Store, StoredGame

Stores = Callable[[], Store]
PATIENCE = 120
"""Seconds, after which a store is taken to hang."""


class Trial:
    """The stores that one test has open. All are on the same data."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._opened = AsyncExitStack()
        self.hints: list[str] = []

    async def open(self) -> Store:
        store = self._stores()
        await store.open(self.hints.append)
        self._opened.push_async_callback(store.close)
        return store

    async def close(self) -> None:
        await self._opened.aclose()

    async def restart(self) -> Store:
        await self.close()
        return await self.open()

    async def beside(self, store: Store) -> Store:
        """Another referee's store, or the same one if it cannot be shared."""
        return await self.open() if store.shared else store


def on_a_loop(test: Callable[[Any, Store, Trial], Awaitable[None]]) -> Callable[[Any, Any], None]:
    """Makes a coroutine function into a plain test method, which no asyncio plugin takes for its own."""

    async def run(self: Any, stores: Stores | AbstractAsyncContextManager[Stores]) -> None:
        async with asyncio.timeout(PATIENCE), AsyncExitStack() as stack:
            if isinstance(stores, AbstractAsyncContextManager):
                trial = Trial(await stack.enter_async_context(stores))
            else:
                trial = Trial(stores)
            stack.push_async_callback(trial.close)
            await test(self, await trial.open(), trial)

    def method(self: Any, stores: Stores | AbstractAsyncContextManager[Stores]) -> None:
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:  # psycopg needs it on Windows
            runner.run(run(self, stores))

    return method


def change(game_id: str, after: int, *lines: str, **given: Any) -> Append:
    """By default, one line, in a game that is being played and has no alarm."""
    rows = [Row(line) for line in lines or [f"{game_id} {after + 1}"]]
    usual: dict[str, Any] = {
        "rows": rows,
        "state": "playing",
        "alarm": None,
        "private": None if after else "private",
    }
    return Append(game_id, after, **usual | given)


def erasing(store: Store) -> ErasingStore:
    if not hasattr(store, "erase"):
        pytest.skip(
            "Without the methods of ErasingStore, the referee refuses forget_player and nothing else."
        )
    return cast("ErasingStore", store)


def erasure(game_id: str, head: int, **given: Any) -> Erasure:
    """By default, the first of a game that was created at time 0."""
    usual: dict[str, Any] = {"created": 0, "revision": 0, "player_id": "ada", "private": "erased"}
    usual |= {"result": None, "requests": {}}
    return Erasure(game_id=game_id, head=head, **usual | given)


async def together(*appends: Awaitable[None]) -> list[bool]:
    """For each, whether it was written."""
    outcomes = await asyncio.gather(*appends, return_exceptions=True)
    for outcome in outcomes:
        if outcome is not None and not isinstance(outcome, Conflict):
            raise outcome
    return [outcome is None for outcome in outcomes]


async def stored(store: Store, game_id: str, after: int = 0) -> StoredGame:
    return await store.read(game_id, after) or pytest.fail(f"The game {game_id!r} is not in the store.")


async def lines(store: Store, game_id: str, after: int = 0) -> list[str]:
    return [row.line for row in (await stored(store, game_id, after)).rows]


async def listed(store: Store, limit: int = 100, **wanted: Any) -> list[str]:
    return [listing.game_id for listing in await store.list_games(Query(limit=limit, **wanted))]


async def until_done(task: asyncio.Future[Any]) -> AsyncIterator[None]:
    while not task.done():
        yield
        await asyncio.sleep(0)
    await task
