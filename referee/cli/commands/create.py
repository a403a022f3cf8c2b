"""`referee create`: open a table."""

import json
import re
import shlex
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Annotated, Final

import typer

from referee.cli.connection import connect
from referee.cli.flags import (
    DEFAULT_SERVER,
    Ca,
    OperatorKey,
    RuleSettings,
    RulesName,
    Server,
    Tls,
    parse_labels,
)
from referee.engine.notation import parse_seat
from referee.engine.refusals import Malformed, quoted
from referee.engine.seats import Seat
from referee.narration import printable
from referee.options.house_rules import load_rules
from referee.protocol import Created, Player, Setup, TurnClock


class OnTimeout(StrEnum):
    BOT = "bot"
    FORFEIT = "forfeit"


def create(
    rules: RulesName = None,
    settings: RuleSettings = None,
    bots: Annotated[str, typer.Option(metavar="SEATS", help="Up to three seats for bots, like ESW.")] = "",
    dealer: Annotated[
        str | None, typer.Option(metavar="SEAT", help="The first dealer. [default: drawn]")
    ] = None,
    clock: Annotated[float | None, typer.Option(metavar="SECONDS", help="The time for each turn.")] = None,
    on_timeout: Annotated[
        OnTimeout | None,
        typer.Option(help="When the clock runs out: a bot moves, or the team loses. [default: bot]"),
    ] = None,
    bank: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Each seat's reserve, for turns that run over.")
    ] = None,
    time_limit: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", help="Call the last hand so long after the first deal. Implies a clock."
        ),
    ] = None,
    bot_delay: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The server's bots wait so long before each move.")
    ] = None,
    pause: Annotated[bool, typer.Option("--pause", help="Wait between hands until all are ready.")] = False,
    one_link: Annotated[
        bool, typer.Option("--one-link", help="Give one invite for all, with which each takes a free seat.")
    ] = False,
    rematches: Annotated[
        bool, typer.Option("--rematches", help="Let the players go on to another game.")
    ] = False,
    no_hints: Annotated[bool, typer.Option("--no-hints", help="Refuse hints.")] = False,
    host_seat: Annotated[
        str | None, typer.Option(metavar="SEAT", help="Where you will sit, if you play. The log says so.")
    ] = None,
    labels: Annotated[
        list[str] | None, typer.Option("--label", metavar="NAME=VALUE", help="For the operator. Repeatable.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the id, tokens and invites as JSON.")
    ] = False,
    reserve: Annotated[
        list[str] | None,
        typer.Option(metavar="SEAT=PLAYER_ID", help="Bind a seat's invite to this player. Repeatable."),
    ] = None,
    server: Server = DEFAULT_SERVER,
    tls: Tls = False,
    ca: Ca = None,
    operator_key: OperatorKey = None,
) -> None:
    """Open a table, and print an invite for each free seat."""
    setup = Setup(
        load_rules(rules, settings or ()),
        dealer=dealer,
        clock=_clock(clock, on_timeout, bank),
        time_limit_millis=_millis("--time-limit", time_limit, 0.1),
        bot_millis=_millis("--bot-delay", bot_delay, 0, 60),
        pause=pause,
        bots=_seats(bots),
        labels=parse_labels(labels or ()),
        reserved=_reserved(reserve or ()),
        one_link=one_link,
        rematches=rematches,
        hints=not no_hints,
        host_seat=host_seat,
    )
    with connect(server, tls, ca, operator_key) as client:
        created = client.create_game(setup)
        given_clock = client.get_game(created.host_token).clock if time_limit and not clock else None
    tokens = {"host_token": created.host_token, "spectator_token": created.spectator_token}
    if as_json:
        for_all = {"table_invite": created.table_invite} if one_link else {}
        print(json.dumps({"game_id": created.game_id, **tokens, "invites": dict(created.invites), **for_all}))
        return
    flags = ["--server", server] * (server != DEFAULT_SERVER) + (["--ca", str(ca)] if ca else ["--tls"] * tls)
    lines = [f"Game {created.game_id}. Rules: {setup.rules}."]
    if given_clock:
        seconds = f"{given_clock.millis / 1000:g} seconds"
        lines += [
            f"A timed round always has a clock: a bot moves after {seconds}. Choose another with --clock."
        ]
    lines += _invites(setup, created)
    lines += ["", f"To play:   {shlex.join(['referee', 'play', *flags])} INVITE"]
    lines += [f"To watch:  {shlex.join(['referee', 'watch', *flags, created.spectator_token])}"]
    lines += ["", f"Keep the host token to yourself: {created.host_token}"]
    print("\n".join(map(printable, lines)))


def _invites(setup: Setup, created: Created) -> Iterator[str]:
    guests = {Seat(seat): invite for seat, invite in created.invites.items() if seat != setup.host_seat}
    if setup.one_link:
        yield from (
            "",
            "Send everybody this invite. Each takes a free seat with it.",
            f"  {created.table_invite}",
        )
        guests = {seat: invite for seat, invite in guests.items() if seat in setup.reserved}
    if guests:
        yield from (
            "",
            f"Send each player {'with a reserved seat ' * setup.one_link}one invite. It works once.",
        )
        yield from (f"  {seat.word:<6} {invite}" for seat, invite in guests.items())
    if seat := setup.host_seat:
        yield from ("", "This invite is your own. Join with --player-id for the log to name you.")
        yield f"  {seat.word:<6} {created.invites[seat]}"


def _seats(text: str) -> list[str]:
    """As `ESW`, `e,s,w` or `east west`."""
    words = re.findall(r"[^\s,;/+]+", text)
    return [seat for word in words for seat in (word if re.fullmatch("(?i)[nesw]+", word) else [word])]


def _clock(seconds: float | None, on_timeout: OnTimeout | None, bank: float | None) -> TurnClock | None:
    if seconds is None:
        if on_timeout is not None or bank is not None:
            raise Malformed(f"{'--on-timeout' if on_timeout else '--bank'} needs --clock.")
        return None
    sequel: Final = "forfeit" if on_timeout is OnTimeout.FORFEIT else "bot"
    return TurnClock(_millis("--clock", seconds, 0.1), sequel, bank_millis=_millis("--bank", bank, 0))


def _millis(flag: str, seconds: float | None, least: float, most: int = 30 * 86_400) -> int:
    if seconds is not None and not least <= seconds <= most:
        raise Malformed(f"{flag} is in seconds, from {least} to {most}.")
    return round((seconds or 0) * 1000)


def _reserved(texts: Iterable[str]) -> dict[Seat, Player]:
    reserved: dict[Seat, Player] = {}
    for text in texts:
        seat, _, player_id = (part.strip() for part in text.partition("="))
        if not player_id:
            raise Malformed(f"{quoted(text)} reserves no seat. Write SEAT=PLAYER_ID, like N=user-17.")
        if reserved.setdefault(parse_seat(seat), Player(player_id)).player_id != player_id:
            raise Malformed(f"{parse_seat(seat).word} is reserved twice.")
    return reserved
