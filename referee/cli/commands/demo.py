"""`referee demo`: a real server, four clients, a whole game and its audit."""

import shlex
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from referee.audit import Verdict, audit
from referee.cli.commands.bot import answer
from referee.cli.connection import connect
from referee.cli.flags import RuleSettings, RulesName
from referee.cli.local_server import local_server
from referee.cli.outputs import NEW_LOG, writer
from referee.cli.story import Story, hand_line, show
from referee.cli.terminal import Failed
from referee.client import Watch
from referee.engine.cards import Cards
from referee.engine.events import Dealt
from referee.engine.seats import SEATS, Seat
from referee.narration import printable
from referee.options.house_rules import load_rules
from referee.protocol import Player, Setup


def demo(
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep the game's sealed log here.")] = None,
    rules: RulesName = None,
    settings: RuleSettings = None,
    delay: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, max=3600, help="Wait so long before each move.")
    ] = 0,
) -> None:
    """Start a server, let four clients play a whole game over gRPC, and audit its log."""
    setup = Setup(load_rules(rules, settings or ()))
    if out is not None and (out.is_dir() or not out.parent.is_dir()):
        raise Failed(
            f"Cannot write {out}: " + ("it is a folder." if out.is_dir() else "there is no such folder.")
        )
    write = writer(out, NEW_LOG) if out else None
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(prefix="referee-demo-"))
        address, keys = stack.enter_context(local_server(Path(folder)))
        # The clients close first, which ends their threads' work.
        threads = stack.enter_context(ThreadPoolExecutor(len(SEATS)))
        host = stack.enter_context(connect(address, operator_key=keys.operator_key))
        public_key = host.get_server_info().public_keys[0]
        created = host.create_game(setup)
        show(f"A referee listens on {address}. Four clients join it, and each sees only its own cards.")

        spectator = host.watch_game(created.spectator_token)
        hands: dict[Seat, SimpleQueue[Cards]] = {seat: SimpleQueue() for seat in SEATS}
        watches, players = [], []
        for number, seat in enumerate(SEATS, 1):
            client = stack.enter_context(connect(address))
            watches.append(client.play(client.join_game(created.invites[seat], Player(f"client-{number}"))))
            players.append(threads.submit(_play, watches[-1], seat, hands[seat], delay, spectator))
        _narrate(spectator, hands)
        for player in as_completed(players):
            player.result()
        log = host.export_log(created.host_token)

    if write:
        write(log)
    checked = min(watch.hands_checked for watch in watches)
    receipts = {str(watch.receipt) for watch in watches}
    report = audit(log, name=str(out or "The log"), public_key=public_key, receipts=receipts)
    show(
        "",
        f"Each client repeated {checked} shuffle{'s' * (checked != 1)} and kept its receipt. The audit:",
        "",
    )
    show(report.text().rstrip())
    if out is not None:
        again = shlex.join(["referee", "audit", str(out), "--public-key", public_key])
        show("", f"To audit it again: {printable(again)}")
    if report.verdict is not Verdict.CLEAN:
        raise typer.Exit(1)


def _play(watch: Watch, seat: Seat, hands: SimpleQueue[Cards], delay: float, spectator: Watch) -> None:
    try:
        for update in watch:
            for entry in update.entries:
                if isinstance(entry.event, Dealt):
                    hands.put(entry.event.hands[seat])
            answer(watch, update, delay)
    except BaseException:
        spectator.close()  # or it would wait for this seat for ever
        hands.put(Cards())
        raise


def _narrate(spectator: Watch, hands: Mapping[Seat, SimpleQueue[Cards]]) -> None:
    """A spectator sees no hand, so each client shows its own."""
    story = Story(by_trick=True)
    for update in spectator:
        for entry in update.entries:
            lines = story.tell(entry.event)
            if isinstance(entry.event, Dealt):
                show("", *lines, *(hand_line(seat, hands[seat].get()) for seat in SEATS))
            else:
                show(*lines)
