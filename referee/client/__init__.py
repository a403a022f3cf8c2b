"""The Python client, blocking and async. See docs/client.md."""

from referee.client.blocking import Client, Watch
from referee.client.calls import AsyncClient
from referee.client.errors import CheckFailed, Unreachable
from referee.client.values import Hosted, ServerInfo, Ticket
from referee.client.watch import AsyncWatch

__all__ = [
    "AsyncClient",
    "AsyncWatch",
    "CheckFailed",
    "Client",
    "Hosted",
    "ServerInfo",
    "Ticket",
    "Unreachable",
    "Watch",
]
