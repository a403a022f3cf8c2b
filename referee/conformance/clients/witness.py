"""What a client has been seen to send, and whether any of it was wrong."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from referee.conformance.clients import citations
from referee.conformance.clients.citations import Citation
from referee.engine.refusals import Refused
from referee.protocol import CallReason
from referee.v1 import referee_pb2 as pb
from referee.wire.errors import refusal_from_wire

_CALLS_TO_PLAY = ("JoinGame", "MakeMove", "GetGame", "WatchGame", "Play")
_NOT_THE_CLIENTS_FAULT = (CallReason.STALE_SEQ, CallReason.SHUTTING_DOWN)


class Fault(Exception):
    """What the client did, in words that follow "the client". Without a citation, the check's own applies."""

    def __init__(self, deed: str, citation: Citation | None = None) -> None:
        super().__init__(deed)
        self.citation = citation


class Witness:
    """The tap's listener. A check interferes with the traffic by setting `before_move` or `alter`."""

    def __init__(self) -> None:
        self.fault: Fault | None = None
        """The first."""
        self.moves: list[pb.MakeMoveRequest] = []
        self.before_move: Callable[[], Awaitable[None]] | None = None
        """Holds up each move on its way to the referee."""
        self.alter: Callable[[Any], Sequence[Any]] | None = None
        """Gives the responses to send in place of each of the referee's."""
        self.last_followed = 0
        """The last event that it was sent by a stream, or by GetGame, which a client may poll instead."""
        self._last_sent = 0

    async def on_request(self, request: Any) -> None:
        if isinstance(request, pb.PlayRequest):
            request = request.move if request.HasField("move") else request.start
        if isinstance(request, pb.WatchGameRequest) and request.after_seq > self._last_sent:
            deed = f"opened a stream after event {request.after_seq}, but the last that it got was {self._last_sent}"
            self.fault = self.fault or Fault(deed, citations.CURSOR)
        if isinstance(request, pb.MakeMoveRequest):
            self.moves.append(request)
            if self.before_move:
                await self.before_move()

    def on_response(self, response: Any) -> Sequence[Any]:
        for answer in getattr(response, "answers", ()):
            if answer.HasField("refusal"):
                self.on_refusal("Play", refusal_from_wire(answer.refusal))
        sent = self.alter(response) if self.alter else [response]
        seqs = [event.seq for event in getattr(response, "events", ())]
        if isinstance(response, pb.GetGameResponse):
            seqs.append(response.view.prompt.seq)
        self._last_sent = max([self._last_sent, *seqs])
        if not isinstance(response, pb.MakeMoveResponse):
            self.last_followed = max([self.last_followed, *seqs])
        return sent

    def on_refusal(self, rpc: str, refusal: Refused) -> None:
        if rpc in _CALLS_TO_PLAY and refusal.reason not in _NOT_THE_CLIENTS_FAULT:
            deed = f'had a call of {rpc} refused with {refusal.reason}: "{refusal.message.rstrip(".")}"'
            self.fault = self.fault or Fault(deed)
