"""`referee conform`: the conformance cases against any server, or the checks against any client."""

import re
from collections.abc import Sequence
from typing import Annotated

import grpc
import typer

from referee.cli.flags import Ca, OperatorKey, Tls
from referee.cli.progress import with_progress
from referee.client.addresses import tls_credentials
from referee.conformance.facts import Json
from referee.conformance.local import local_table
from referee.conformance.remote import RemoteDriver
from referee.conformance.runner import Driver, Failure, load_cases, run_case
from referee.engine.refusals import Malformed, quoted
from referee.narration import printable


def conform(
    context: typer.Context,
    server: Annotated[
        str | None,
        typer.Option(
            envvar="REFEREE_SERVER",
            metavar="HOST:PORT",
            help="The referee to test. Without it, this package's own engine.",
        ),
    ] = None,
    client: Annotated[
        str | None,
        typer.Option(
            metavar="COMMAND",
            help="Test a client instead, on a referee of this command's own: './player {invite} {server}'.",
        ),
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(metavar="SECONDS", help="How long the client may take to join, to move or to exit."),
    ] = 30,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID",
            help="Run only a case, a rule or a group (PLAY-3.1, PLAY-3, PLAY), or a client's check. Repeatable.",
        ),
    ] = None,
    tls: Tls = False,
    ca: Ca = None,
    operator_key: OperatorKey = None,
) -> None:
    """Test a referee or a client against the specification, and list its failures.

    Exits with 0 if every case passes, 1 if any fails, and 2 if they could not be run.
    """
    if client is not None:
        # REFEREE_SERVER is often set for other commands, and is no mistake here.
        if getattr(context.get_parameter_source("server"), "name", "") == "COMMANDLINE":
            raise Malformed(
                "Give --server or --client, not both. A client is tested on a referee of its own."
            )
        from referee.cli.client_checks import check_client  # it loads a whole server

        check_client(client, only or [], timeout)
        return
    cases = _chosen(load_cases(), only or [])
    if server is None:
        failures = _run(local_table, cases)
    else:
        trust = tls_credentials(tls, ca)
        with grpc.secure_channel(server, trust) if trust else grpc.insecure_channel(server) as channel:
            try:
                failures = _run(
                    RemoteDriver(channel, operator_key and operator_key.strip(), tls=bool(trust)), cases
                )
            except ConnectionError as error:
                raise ConnectionError(f"Cannot use the referee at {server}. {error}") from None
    rules = sorted({failure.rule for failure in failures})
    for rule in rules:
        print(rule)
        for failure in (each for each in failures if each.rule == rule):
            print(printable(f"  {failure.case}, step {failure.step}: {failure.message}"))
    where = printable(server or "this package's engine (no --server was given)")
    print(f"{len(cases) - len(failures)} of {len(cases)} cases pass on {where}.")
    if failures:
        print(f"Rules with failures: {', '.join(rules)}")
        raise typer.Exit(1)


def _chosen(cases: list[Json], names: Sequence[str]) -> list[Json]:
    def named(name: str, case: Json) -> bool:
        pattern = re.escape(name.strip()) + r"(?:$|[-.]|(?<=[0-9])[a-z])"
        return any(re.match(pattern, case[key], re.IGNORECASE) for key in ("name", "rule"))

    for name in names:
        if not any(named(name, case) for case in cases):
            raise Malformed(f"No case has the name or rule {quoted(name)}. Write it like PLAY-3.")
    return [case for case in cases if not names or any(named(name, case) for name in names)]


def _run(driver: Driver, cases: list[Json]) -> list[Failure]:
    return [failure for case in with_progress(cases, "Playing") if (failure := run_case(driver, case))]
