"""The referee as a library: load, decide, append, publish. It knows no gRPC. See docs/embedding.md."""

from referee.protocol.tokens import Role
from referee.service.access.callers import Caller
from referee.service.access.keys import Keys, WrongKeys
from referee.service.access.limits import Limits
from referee.service.blocking import BlockingReferee, BlockingRelay, BlockingWatch
from referee.service.referee import Referee
from referee.service.streams.relay import Relay
from referee.service.streams.watch import Watch
from referee.service.streams.words import view_words

__all__ = [
    "BlockingReferee",
    "BlockingRelay",
    "BlockingWatch",
    "Caller",
    "Keys",
    "Limits",
    "Referee",
    "Relay",
    "Role",
    "Watch",
    "WrongKeys",
    "view_words",
]
