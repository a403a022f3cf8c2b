"""Refusals to and from gRPC statuses, which carry a `google.rpc.ErrorInfo`."""

from typing import Any

import grpc
from google.protobuf import any_pb2
from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2

from referee.engine.refusals import Reason, Refused
from referee.protocol import CallReason
from referee.v1 import referee_pb2 as pb

DOMAIN = "bid-whist-referee"
DETAILS_KEY = "grpc-status-details-bin"

_Code = grpc.StatusCode
CODES: dict[str, grpc.StatusCode] = {
    **dict.fromkeys(Reason, _Code.FAILED_PRECONDITION),
    CallReason.MALFORMED: _Code.INVALID_ARGUMENT,
    CallReason.BAD_TOKEN: _Code.UNAUTHENTICATED,
    CallReason.SEAT_REPLACED: _Code.UNAUTHENTICATED,
    CallReason.NOT_ALLOWED: _Code.PERMISSION_DENIED,
    CallReason.INVITE_USED: _Code.PERMISSION_DENIED,
    CallReason.GAME_NOT_FOUND: _Code.NOT_FOUND,
    CallReason.GAME_NOT_OVER: _Code.FAILED_PRECONDITION,
    CallReason.GAME_DAMAGED: _Code.DATA_LOSS,
    CallReason.REQUEST_ID_REUSED: _Code.ALREADY_EXISTS,
    CallReason.STALE_SEQ: _Code.ABORTED,
    CallReason.CURSOR_PAST_HEAD: _Code.OUT_OF_RANGE,
    CallReason.TOO_LARGE: _Code.INVALID_ARGUMENT,
    CallReason.TOO_MANY_GAMES: _Code.RESOURCE_EXHAUSTED,
    CallReason.TOO_MANY_STREAMS: _Code.RESOURCE_EXHAUSTED,
    CallReason.RATE_LIMITED: _Code.RESOURCE_EXHAUSTED,
    CallReason.STORE_UNAVAILABLE: _Code.UNAVAILABLE,
    CallReason.SHUTTING_DOWN: _Code.UNAVAILABLE,
    CallReason.INTERNAL: _Code.INTERNAL,
}
_REASONS: dict[str, str] = {reason: reason for reason in CODES}

OVERSIZED = "RESOURCE_EXHAUSTED"
"""The reason for a request over its limit. It is sent as a bare status, since gRPC itself may send that first."""


def oversized(most: int) -> Refused:
    return Refused(OVERSIZED, f"The request is larger than {most} bytes.")


def code_of(refusal: Refused) -> grpc.StatusCode:
    return _Code.RESOURCE_EXHAUSTED if refusal.reason == OVERSIZED else CODES[refusal.reason]


def refusal_to_wire(refusal: Refused) -> pb.Refusal:
    code = CODES[refusal.reason].value[0]
    return pb.Refusal(reason=refusal.reason, rule=refusal.rule, message=refusal.message, code=code)


def refusal_from_wire(refusal: pb.Refusal) -> Refused:
    return Refused(_REASONS.get(refusal.reason, refusal.reason), refusal.message, refusal.rule)


def error_info(refusal: Refused) -> Any:
    return error_details_pb2.ErrorInfo(
        reason=refusal.reason, domain=DOMAIN, metadata={"rule": refusal.rule} if refusal.rule else {}
    )


def status_details(refusal: Refused) -> bytes:
    """The trailing metadata under `DETAILS_KEY`."""
    detail = any_pb2.Any()
    detail.Pack(error_info(refusal))
    status = status_pb2.Status(code=CODES[refusal.reason].value[0], message=refusal.message, details=[detail])
    return bytes(status.SerializeToString())


def refusal_in(error: grpc.RpcError) -> Refused | None:
    """None if the error is not a referee's, as when the connection failed."""
    trailers: Any = error.trailing_metadata()
    for key, value in trailers or ():
        if key != DETAILS_KEY:
            continue
        info = error_details_pb2.ErrorInfo()
        try:
            status = status_pb2.Status.FromString(value)
            found = any(detail.Unpack(info) for detail in status.details)
        except DecodeError:
            return None
        if found:
            rule = info.metadata.get("rule", "")
            return refusal_from_wire(pb.Refusal(reason=info.reason, rule=rule, message=status.message))
    return None
