"""The Python client, blocking and async. See docs/client.md."""

from referee.client.blocking import Client, Relay, Watch
from referee.client.calls import AsyncClient
from referee.client.errors import CheckFailed, Unreachable
from referee.client.relay import AsyncRelay
from referee.client.values import Hosted, ServerInfo, Ticket
from referee.client.watch import AsyncWatch

__all__ = [
    "AsyncClient",
    "AsyncRelay",
    "AsyncWatch",
    "CheckFailed",
    "Client",
    "Hosted",
    "Relay",
    "ServerInfo",
    "Ticket",
    "Unreachable",
    "Watch",
]
