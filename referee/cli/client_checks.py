"""`referee conform --client`: runs the checks, and prints how each went."""

import logging
from collections.abc import Callable, Sequence

import typer

from referee.cli.signals import handling_signals
from referee.client_command import ClientCommand
from referee.conformance.clients.checks import CHECKS, Check
from referee.conformance.clients.runner import Failure, run_check
from referee.engine.refusals import Malformed, quoted
from referee.faults import log
from referee.narration import printable


def check_client(command_text: str, only: Sequence[str], timeout: float) -> None:
    command, checks = ClientCommand.parse(command_text), _chosen(only)
    if not timeout > 0:
        raise Malformed("--timeout is a number of seconds above 0.")
    log.setLevel(logging.ERROR)  # the server's warnings are for an operator
    # A signal is only noted. Raised just as a client starts, it would leave that client reconnecting for ever.
    signals: list[int] = []
    with handling_signals(signals.append):
        _run(checks, command, timeout, lambda: bool(signals))


def _run(
    checks: Sequence[Check], command: ClientCommand, timeout: float, is_interrupted: Callable[[], bool]
) -> None:
    failed = []
    for done, check in enumerate(checks, 1):
        failure = run_check(check, command, timeout, is_interrupted)
        print(f"{'FAIL' if failure else 'ok':<6}{check.name}", flush=True)
        if failure is None:
            continue
        _explain(failure)
        failed.append(check.name)
        if done == 1 < len(checks) and not failure.joined:
            print(f"The other {len(checks) - 1} checks were not run, because the client never joined.")
            raise typer.Exit(1)
    print(f"{len(checks) - len(failed)} of {len(checks)} checks pass.")
    if failed:
        print(f"To run one again, add: --only {failed[0]}")
        raise typer.Exit(1)


def _chosen(names: Sequence[str]) -> list[Check]:
    def named(name: str, check: Check) -> bool:
        return f"{check.name}-".startswith(f"{name.strip().lower()}-")

    for name in names:
        if not any(named(name, check) for check in CHECKS):
            raise Malformed(
                f"{quoted(name)} is not a check. Checks: {', '.join(each.name for each in CHECKS)}."
            )
    return [check for check in CHECKS if not names or any(named(name, check) for name in names)]


def _explain(failure: Failure) -> None:
    lines = [failure.message, str(failure.citation)]
    if failure.output:
        lines += ["Its output ended with:", *(f"  {line}" for line in failure.output.splitlines())]
    for line in lines:
        print(f"      {printable(line)}", flush=True)
