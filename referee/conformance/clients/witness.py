"""What a client has been seen to send, and whether any of it was wrong."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from referee.conformance.clients import citations
from referee.conformance.clients.citations import Citation
from referee.engine.refusals import Refused
from referee.protocol import CallReason
from referee.v1 import referee_pb2 as pb
from referee.wire.errors import refusal_from_wire

STREAMED = pb.WatchGameResponse | pb.PlayResponse
_CALLS_TO_PLAY = ("JoinGame", "MakeMove", "GetGame", "WatchGame", "Play")
_NOT_THE_CLIENTS_FAULT = (CallReason.STALE_SEQ, CallReason.SHUTTING_DOWN)
_CITATION_FOR: dict[str, Citation] = {
    CallReason.BAD_TOKEN: citations.CREDENTIAL,
    CallReason.NOT_ALLOWED: citations.CREDENTIAL,
    CallReason.REQUEST_ID_REUSED: citations.FRESH_ID,
}
"""These refusals have the same cause in any check."""


class Fault(Exception):
    """What the client did, in words that follow "the client". Without a citation, the check's own applies."""

    def __init__(self, deed: str, citation: Citation | None = None) -> None:
        super().__init__(deed)
        self.citation = citation


class Witness:
    """The tap's listener. A check interferes with the traffic by setting `delay` or `alter`."""

    def __init__(self) -> None:
        self.fault: Fault | None = None
        """The first."""
        self.delay: Callable[[Any], Awaitable[None]] | None = None
        """Holds up each request on its way to the referee."""
        self.alter: Callable[[Any], Sequence[Any]] | None = None
        """Gives the responses to send in place of each of the referee's."""
        self.last_followed = 0
        """How far a stream has taken it, or GetGame, which a client may poll instead."""
        self._last_sent = 0

    async def on_request(self, request: Any) -> None:
        if isinstance(request, pb.PlayRequest):
            request = request.move if request.HasField("move") else request.start
        if isinstance(request, pb.WatchGameRequest) and request.after_seq > self._last_sent:
            deed = f"opened a stream after event {request.after_seq}, but the last that it got was {self._last_sent}"
            self.fault = self.fault or Fault(deed, citations.CURSOR)
        if self.delay:
            await self.delay(request)

    def on_response(self, response: Any) -> Sequence[Any]:
        for answer in getattr(response, "answers", ()):
            if answer.HasField("refusal"):
                self.on_refusal("Play", refusal_from_wire(answer.refusal))
        sent = self.alter(response) if self.alter else [response]
        seqs = [event.seq for event in getattr(response, "events", ())]
        if isinstance(response, STREAMED):  # one that is opened at the last event has only a prompt
            self.last_followed = max(self.last_followed, response.prompt.seq)
        elif isinstance(response, pb.GetGameResponse):
            self.last_followed = max(self.last_followed, response.view.prompt.seq)
        self._last_sent = max(self._last_sent, self.last_followed, *seqs)
        return sent

    def on_refusal(self, rpc: str, refusal: Refused) -> None:
        if rpc in _CALLS_TO_PLAY and refusal.reason not in _NOT_THE_CLIENTS_FAULT:
            deed = f'had a call of {rpc} refused with {refusal.reason}: "{refusal.message.rstrip(".")}"'
            self.fault = self.fault or Fault(deed, _CITATION_FOR.get(refusal.reason))
