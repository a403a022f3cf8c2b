"""Forgetting a player in every stored game."""

from typing import cast

import attrs

from referee.engine.refusals import Malformed, Refused
from referee.faults import log
from referee.protocol import CallReason
from referee.service.access.limits import check_text
from referee.service.games.repository import GameRepository
from referee.service.runtime.runtime import Runtime
from referee.store import ErasingStore, Query

_LISTED_AT_A_TIME = 100
_MOST_NAMED = 20


async def forget_player(runtime: Runtime, games: GameRepository, player_id: str) -> None:
    """Each game changes in one step, so a call that is cut off can be repeated, and has less left to do."""
    check_text("A player id", player_id, games.limits.message_bytes)  # `name_chars` may once have been higher
    if not player_id:
        raise Malformed("Give the id of the player to forget.")
    if not (hasattr(runtime.store, "erase") and hasattr(runtime.store, "purge")):
        message = "This store cannot forget a player. It needs the methods erase and purge of ErasingStore."
        raise Refused(CallReason.NOT_ALLOWED, message)
    erased, damaged = 0, set[str]()
    # Until a pass finds nothing, since a rematch may have copied the name from a game that was still to come.
    while count := await _erase_listed(runtime, games, player_id, damaged):
        erased += count
    with runtime.guard:
        await cast("ErasingStore", runtime.store).purge()
    log.info("player forgotten", extra={"fields": {"games": erased}})
    if damaged:
        named = ", ".join(sorted(damaged)[:_MOST_NAMED])
        message = (
            f"The player is forgotten, except in games that cannot be read. Delete these and repeat: {named}."
        )
        raise Refused(CallReason.GAME_DAMAGED, message)


async def _erase_listed(runtime: Runtime, games: GameRepository, player_id: str, damaged: set[str]) -> int:
    query, count = Query(limit=_LISTED_AT_A_TIME, player_id=player_id), 0
    while True:
        with runtime.guard:
            found = await runtime.store.list_games(query)
        for listing in found:
            await runtime.scheduler.wait_for_slice(forget_player)
            try:
                count += await games.erase(listing.game_id, player_id)
            except Refused as refusal:
                if refusal.reason == CallReason.GAME_DAMAGED:
                    damaged.add(listing.game_id)
                elif refusal.reason != CallReason.GAME_NOT_FOUND:
                    raise
        if len(found) < query.limit:
            return count
        query = attrs.evolve(query, after=(found[-1].created, found[-1].game_id))
