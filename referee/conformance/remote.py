"""The driver for any server of `referee.v1`. It needs only CreateGame, JoinGame, MakeMove and GetGame."""

import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, cast

import grpc

from referee.client.transport import cause_of
from referee.conformance.facts import Json
from referee.conformance.runner import Table, WrongAnswer
from referee.engine.moves import Move
from referee.engine.refusals import Malformed, Reason, Refused
from referee.engine.rules import value_text
from referee.engine.seats import Seat
from referee.engine.view import View
from referee.protocol import CallReason
from referee.v1 import game_pb2
from referee.v1 import referee_pb2 as pb
from referee.v1.referee_pb2_grpc import RefereeServiceStub
from referee.wire.decoder import view_from_wire
from referee.wire.errors import CODES, refusal_in
from referee.wire.values import member, move_to_wire, to_wire

PATIENCE_SECONDS = 60
"""For one call, with all its retries."""

_Code = grpc.StatusCode
_SHUT_OUT = (_Code.UNAUTHENTICATED, _Code.PERMISSION_DENIED)


class RemoteDriver:
    """Raises `ConnectionError` or `PermissionError` where no other case could run either."""

    def __init__(self, channel: grpc.Channel, operator_key: str | None = None, *, tls: bool = False) -> None:
        self._stub = RefereeServiceStub(channel)
        self._operator_key, self._tls = operator_key, tls

    @contextmanager
    def __call__(self, case: Json) -> Iterator[Table]:
        created = self.call("CreateGame", _create_request(case), self._operator_key)
        tokens: dict[Seat, str] = {}
        table = _RemoteTable(self, tokens)
        try:
            for invite in created.invites:
                joined = self.call(
                    "JoinGame", pb.JoinGameRequest(request_id=_id(), name="conform"), invite.code
                )
                tokens[member(Seat, invite.seat)] = joined.token
            if len(tokens) < len(Seat):
                raise WrongAnswer("CreateGame did not give an invite for each seat.")
            yield table
        finally:
            # An open game counts against the server's limit. Most are refused here only because they are over.
            with suppress(Refused, Malformed, WrongAnswer, ConnectionError):
                if len(tokens) == len(Seat):
                    table.resign(Seat.N)
                else:
                    self.call("AbandonGame", pb.AbandonGameRequest(), created.host_token)

    def call(self, rpc: str, request: Any, token: str | None) -> Any:
        if token and not (token.isascii() and token.isprintable()):
            raise PermissionError("A key or token holds a character that cannot be sent.")
        metadata = [("authorization", f"Bearer {token}")] if token else []
        deadline, wait = time.monotonic() + PATIENCE_SECONDS, 0.02
        while True:
            try:
                return getattr(self._stub, rpc)(request, metadata=metadata, timeout=PATIENCE_SECONDS)
            except grpc.RpcError as error:
                refusal = refusal_in(error)
                if error.code() is _Code.UNAVAILABLE and refusal is None:
                    cause = cause_of(error, suspect_tls=not self._tls)
                    raise ConnectionError(f"{rpc} got no answer: {cause}.") from None
                busy = error.code() in (_Code.RESOURCE_EXHAUSTED, _Code.UNAVAILABLE)
                if not busy or time.monotonic() > deadline:
                    raise _meaning(rpc, error, refusal) from None
            time.sleep(wait)
            wait = min(wait * 2, 2)


def _meaning(rpc: str, error: grpc.RpcError, refusal: Refused | None) -> Exception:
    code = error.code()
    said = f"{rpc} gave {code.name}: {error.details()}"
    if code in (_Code.UNAVAILABLE, _Code.DEADLINE_EXCEEDED, _Code.RESOURCE_EXHAUSTED, _Code.UNIMPLEMENTED):
        return ConnectionError(said)
    if rpc == "CreateGame" and code in _SHUT_OUT:
        return PermissionError(
            "This server creates games only for its operator. Give the right --operator-key."
        )
    if refusal is None:
        return WrongAnswer(f"{said} (with no ErrorInfo)")
    if CODES.get(refusal.reason) is code:
        if refusal.reason == CallReason.MALFORMED:
            return Malformed(refusal.message)
        if isinstance(refusal.reason, Reason):
            return refusal
    return WrongAnswer(f"{said} (reason {refusal.reason})")


def _id() -> str:
    return str(uuid.uuid4())


def _create_request(case: Json) -> pb.CreateGameRequest:
    """The rules go as the case has them, unchecked: knowing presets and refusing bad options is under test."""
    return pb.CreateGameRequest(
        request_id=_id(),
        labels={"conformance": case["name"]},  # so that nobody takes it for a real game
        preset=case["preset"],
        options={name: value_text(value) for name, value in case["options"].items()},
        dealer=to_wire(Seat(case["dealer"])),
        score=game_pb2.Tally(ns=case["score"]["NS"], ew=case["score"]["EW"]),
        deals=[_deal(**deal) for deal in case["deals"]],
    )


def _deal(hands: dict[str, list[str]], **piles: list[str]) -> Any:
    return {"hands": [{"seat": to_wire(Seat(s)), "cards": {"known": c}} for s, c in hands.items()], **piles}


class _RemoteTable:
    def __init__(self, driver: RemoteDriver, tokens: dict[Seat, str]) -> None:
        self._driver, self._tokens = driver, tokens

    def move(self, seat: Seat, move: Move) -> None:
        self._send(seat, move_to_wire(move))

    def resign(self, seat: Seat) -> None:
        self._send(seat, game_pb2.Move(resign=game_pb2.Resign()))

    def _send(self, seat: Seat, move: game_pb2.Move) -> None:
        self._driver.call("MakeMove", pb.MakeMoveRequest(move=move, request_id=_id()), self._tokens[seat])

    def look(self, seat: Seat) -> tuple[View, Sequence[Move]]:
        view = view_from_wire(self._driver.call("GetGame", pb.GetGameRequest(), self._tokens[seat]).view)
        return view, cast("Sequence[Move]", view.prompt.legal_moves)
