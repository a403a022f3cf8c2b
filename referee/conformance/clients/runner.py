"""Takes a client through one check, and words its failure."""

import asyncio
from collections.abc import Callable

from attrs import frozen

from referee.client_command import ClientCommand
from referee.conformance.clients.checks import Check
from referee.conformance.clients.citations import Citation
from referee.conformance.clients.table import Table
from referee.conformance.clients.witness import Fault

_LAST_WORDS_SECONDS = 0.5


@frozen
class Failure:
    message: str
    citation: Citation
    output: str
    """The last lines that the client printed."""
    joined: bool


def run_check(
    check: Check, command: ClientCommand, timeout: float, is_interrupted: Callable[[], bool]
) -> Failure | None:
    """`timeout` is the seconds that the client has to join, to make each move, and to exit."""
    return asyncio.run(_run(check, command, Table(timeout, is_interrupted)))


async def _run(check: Check, command: ClientCommand, table: Table) -> Failure | None:
    async with table.opened(check.setup, command):
        try:
            await check.script(table)
            await table.finish()
        except Fault as fault:
            who = f"After {table.occasion}, the client" if table.occasion else "The client"
            citation = fault.citation or table.citation
            await asyncio.to_thread(table.client.stop, _LAST_WORDS_SECONDS)
            return Failure(f"{who} {fault}.", citation, table.client.output, table.joined)
    return None
