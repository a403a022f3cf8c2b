"""A move that is made on a stream. Its refusal is an answer, and does not end the stream."""

from referee.engine.refusals import Refused
from referee.faults import refusal_for
from referee.protocol import Answer
from referee.protocol.setup import GivenMove
from referee.service.access.callers import Caller
from referee.service.access.limits import MAX_REQUEST_ID_CHARS
from referee.service.games import commands
from referee.service.games.repository import GameRepository


async def answer_to(
    games: GameRepository,
    caller: Caller,
    move: GivenMove,
    request_id: str,
    expected_seq: int | None,
    rpc: str,
) -> Answer:
    try:
        _, span = await games.command(caller.game_id, commands.move(caller, move, request_id, expected_seq))
    except Exception as error:
        return refused(request_id, refusal_for(error, rpc))
    return Answer(request_id, span.last)


def refused(request_id: str, refusal: Refused) -> Answer:
    """The id may be what is wrong with the move, so it is cut to size."""
    return Answer(str(request_id)[:MAX_REQUEST_ID_CHARS], 0, refusal)
