"""Telling what went wrong without saying what it held: an exception's text may quote a card or a key."""

import logging
import traceback
from pathlib import PurePath

from referee.engine.refusals import Malformed, Refused
from referee.protocol import CallReason

log = logging.getLogger("referee")


def where(error: BaseException) -> list[str]:
    frames = traceback.extract_tb(error.__traceback__)
    return [f"{PurePath(frame.filename).name}:{frame.lineno} {frame.name}" for frame in frames]


def log_fault(message: str, error: BaseException, **fields: object) -> None:
    log.error("%s (%s)", message, type(error).__name__, extra={"fields": {**fields, "where": where(error)}})


def refusal_for(error: Exception, rpc: str) -> Refused:
    """What a caller is told."""
    if isinstance(error, Refused):
        return error
    if isinstance(error, Malformed):
        return Refused(CallReason.MALFORMED, str(error))
    log_fault("a call failed", error, rpc=rpc)
    return Refused(CallReason.INTERNAL, "The referee failed. Its log says where.")
