"""Every RPC, in the game's own values. The methods have the names of `referee.service.Referee`'s."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from numbers import Real
from os import PathLike
from typing import Any, Self, get_args

import grpc
from attrs import asdict
from google.protobuf.json_format import MessageToDict

from referee.client.addresses import parse_nodes, tls_credentials
from referee.client.connections import AioConnection, Connection
from referee.client.cursor import Cursor
from referee.client.relay import AsyncRelay
from referee.client.transport import Transport, bearer
from referee.client.values import (
    Hosted,
    ServerInfo,
    Ticket,
    Who,
    credential,
    entry_number,
    identify,
    request_id_or_fresh,
)
from referee.client.watch import AsyncWatch
from referee.engine.notation import parse_seat, parse_team
from referee.engine.refusals import Malformed, Refused
from referee.engine.rules import Rules
from referee.engine.seats import Seat
from referee.engine.state import Phase
from referee.log.files import StrPath
from referee.log.notation import parse_key
from referee.protocol import (
    Audited,
    CallReason,
    Created,
    GamePage,
    GameView,
    Hint,
    Invitation,
    NamedFile,
    Player,
    Receipt,
    Rematch,
    Setup,
    Tallied,
    Update,
)
from referee.protocol.arguments import (
    audit_terms,
    expect,
    expect_flags,
    expect_labels,
    expect_numbers,
    expect_text,
    file_bytes,
)
from referee.protocol.replies import GameState
from referee.protocol.setup import GivenMove, expect_player, expect_setup, read_move
from referee.protocol.tallies import checked_files, tally_terms
from referee.protocol.tokens import parse_token
from referee.v1 import referee_pb2 as pb
from referee.wire.decoder import update_from_wire, view_from_wire
from referee.wire.errors import refusal_in
from referee.wire.games import (
    created_from_wire,
    invitation_from_wire,
    setup_to_wire,
    state_to_wire,
    summary_from_wire,
    times_to_wire,
)
from referee.wire.values import from_wire, member, move_from_wire, move_to_wire, option_texts, to_wire

ENTROPY_BYTES = 32
_AUDIT_SECONDS = 200  # a server allows 60 for the upload and 120 for the audit
_FORGET_SECONDS = 600  # a player may have thousands of games
_CHUNK_BYTES = 32 * 1024


class AsyncClient:
    """A referee over gRPC, on one event loop. Use it as `async with AsyncClient(...) as client`.

    A call raises `Refused` if the referee says no, and `Unreachable` if the retry time runs out. Commands are
    repeated under one request id, so each counts once. Give a `request_id` only to repeat one after your own crash.
    """

    _connection_type: type[Connection] = AioConnection

    def __init__(
        self,
        server: str | Sequence[str] = "localhost:50051",
        *,
        tls: bool = False,
        ca: StrPath | bytes | None = None,
        operator_key: str | None = None,
        public_key: str | None = None,
        timeout: float = 10,
        patience: float = 60,
        first_patience: float = 1,
        heartbeat: float = 5,
    ) -> None:
        """`server` is HOST:PORT, or several nodes of one referee in a list or between commas.

        `ca` is a PEM file or its bytes, and implies `tls`. With `public_key`, receipts must be signed by that key.
        The rest are seconds. Each attempt at a call has `timeout`. The retry time is `patience`, or
        `first_patience` until the server has answered once. Three `heartbeat`s of silence end a connection.
        """
        nodes = parse_nodes(server)
        for seconds in (timeout, patience, first_patience, heartbeat):
            expect("Each of timeout, patience, first_patience and heartbeat", seconds, Real, "in seconds")
        expect("ca", ca, str | PathLike | bytes | None, "a PEM file's path, or its bytes")
        expect("public_key", public_key, str | None, "one key, in hex")
        if not (timeout > 0 and patience >= 0 and first_patience >= 0 and 0.1 <= heartbeat <= 60):
            raise Malformed("timeout is above 0 seconds, patience 0 or more, and heartbeat 0.1 to 60.")
        secure = tls_credentials(tls, ca)
        self._operator_key = credential(operator_key) if operator_key else ""
        self._transport = Transport(
            self._connection_type, nodes, secure, timeout, patience, first_patience, self._operator_key
        )
        self._public_key = parse_key(public_key) if public_key else ""
        self._heartbeat = heartbeat

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Closes its connections, and ends its watches."""
        await self._transport.close()

    async def _as(self, who: Who, rpc: str, timeout: float | None = None, **fields: Any) -> Any:
        request, secret = self._request(who, rpc, **fields)
        return await self._transport.call(rpc, request, secret, timeout)

    def _request(self, who: Who, rpc: str, **fields: Any) -> tuple[Any, str]:
        identity = identify(who, self._operator_key)
        kind = getattr(pb, f"{rpc}Request")
        naming = {
            name: value for name, value in identity.naming.items() if name in kind.DESCRIPTOR.fields_by_name
        }
        return kind(**naming | fields), identity.credential

    async def list_presets(self) -> dict[str, Rules]:
        """The first is the default."""
        response = await self._transport.call("ListPresets", pb.ListPresetsRequest())
        return {rules.preset: from_wire(Rules, rules) for rules in response.presets}

    async def describe_rules(self, rules: Rules | None = None) -> dict[str, Any]:
        """The rules in plain words, and the questions that set each option: `DescribeRulesResponse` as JSON."""
        expect("rules", rules, Rules | None, "Rules, such as Rules.preset('classic')")
        request = pb.DescribeRulesRequest(options=option_texts(rules or Rules()))
        response = await self._transport.call("DescribeRules", request)
        return MessageToDict(
            response, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
        )

    async def get_server_info(self) -> ServerInfo:
        info = await self._transport.call("GetServerInfo", pb.GetServerInfoRequest())
        return ServerInfo(info.version, tuple(info.public_keys), dict(info.limits), info.open)

    async def create_game(self, setup: Setup | None = None, *, request_id: str = "") -> Created:
        expect_setup(setup)
        request = setup_to_wire(setup or Setup(), request_id_or_fresh(request_id))
        return created_from_wire(await self._transport.call("CreateGame", request, self._operator_key))

    async def get_invitation(self, invite: str) -> Invitation:
        """The game's terms, who sits where, and the seats that this invite can still take."""
        request = pb.GetInvitationRequest()
        return invitation_from_wire(await self._transport.call("GetInvitation", request, credential(invite)))

    async def join_game(
        self,
        invite: str,
        player: Player | None = None,
        *,
        seat: str | None = None,
        entropy: bytes | None = None,
        request_id: str = "",
    ) -> Ticket:
        """Takes the invite's seat, and adds fresh entropy to its shuffles. A table invite takes `seat`, or any."""
        expect_player(player)
        expect("entropy", entropy, bytes | None, "bytes, such as os.urandom(32)")
        invite, player = credential(invite), player or Player()
        request = pb.JoinGameRequest(
            request_id=request_id_or_fresh(request_id),
            name=player.name,
            player_id=player.player_id,
            entropy=os.urandom(ENTROPY_BYTES) if entropy is None else entropy,
            seat=to_wire(None if seat is None else parse_seat(seat)),
        )
        joined = await self._transport.call("JoinGame", request, invite)
        parsed = parse_token(invite)
        first_hash = (parsed.first_hash if parsed else None) or ""
        return Ticket(joined.game_id, member(Seat, joined.seat), joined.token, first_hash, request.entropy)

    async def rematch(self, who: Who) -> Ticket:
        """Takes the same seat in the next game, with fresh entropy. A repeat gives the same ticket."""
        # The server must commit to its deals before it learns the entropy.
        opened = await self._as(who, "Rematch", open_only=True)
        entropy = os.urandom(ENTROPY_BYTES)
        taken = await self._as(who, "Rematch", entropy=entropy)
        counted = entropy if taken.entropy_counted else b""
        return Ticket(taken.game_id, member(Seat, taken.seat), taken.token, opened.first_hash, counted)

    async def get_rematch(self, who: Who) -> Rematch:
        """Who has accepted so far. The host and spectators also get their token for the next game."""
        return from_wire(Rematch, await self._as(who, "GetRematch"))

    async def make_move(
        self, who: Who, move: GivenMove, *, request_id: str = "", expected_seq: int | None = None
    ) -> Update:
        """The move's own entries, and the view after them. `move` may be text, such as "4 uptown" or "ready"."""
        # "4D" is a bid, a card and a discard. Only then is the phase worth a call.
        readings = {read_move(move, phase) for phase in Phase}
        made = readings.pop() if len(readings) == 1 else read_move(move, (await self.get_game(who)).phase)
        fields = {"request_id": request_id_or_fresh(request_id), "expected_seq": entry_number(expected_seq)}
        while True:
            try:
                return update_from_wire(
                    await self._as(who, "MakeMove", None, move=move_to_wire(made), **fields)
                )
            except Refused as refusal:
                readings.discard(made)
                if refusal.reason != CallReason.REQUEST_ID_REUSED or not readings:
                    raise
                made = readings.pop()  # a repeat may be of text that was read in an earlier phase

    async def get_game(self, who: Who, *, at_seq: int | None = None) -> GameView:
        return view_from_wire((await self._as(who, "GetGame", at_seq=entry_number(at_seq))).view)

    async def get_hint(self, who: Who) -> Hint:
        """What the bot would do, and why. Only for the seat on turn."""
        hint = await self._as(who, "GetHint")
        return Hint(move_from_wire(hint.move), hint.reason, hint.seq)

    def watch_game(self, who: Who, *, after: int = 0, views: bool = False, verify: bool = True) -> AsyncWatch:
        """The entries after `after`, then live. With `verify`, deals and receipts are checked from entry 1."""
        return self._follow("WatchGame", who, after, views, verify)

    def play(self, who: Who, *, after: int = 0, views: bool = True, verify: bool = True) -> AsyncWatch:
        """`watch_game` for a seat, with its moves sent on the same stream."""
        return self._follow("Play", who, after, views, verify)

    def _follow(self, rpc: str, who: Who, after: int, views: bool, verify: bool) -> AsyncWatch:
        expect_flags(views=views)
        identity = identify(who, self._operator_key)
        ticket = who if isinstance(who, Ticket) else None
        cursor = Cursor(identity, ticket, entry_number(after) or 0, verify, self._public_key)
        return AsyncWatch(self._transport, identity, cursor, rpc, views, self._heartbeat)

    def relay(self) -> AsyncRelay:
        """Any number of seats and spectators on one stream, for the operator key. Use it in a `with`."""
        return AsyncRelay(self._transport, self._heartbeat)

    async def export_log(self, who: Who) -> str:
        """The sealed log through the last finished hand, or all of it once the game is over."""
        request, secret = self._request(who, "ExportLog")

        async def download(connection: Connection) -> str:
            stream, data = connection.open("ExportLog", request, bearer(secret)), bytearray()
            try:
                while (piece := await stream.read(self._transport.timeout)) is not None:
                    data += piece.chunk
            finally:
                stream.cancel()
            return data.decode()

        return await self._transport.retrying(download, secret)

    async def audit_game(
        self, who: Who, *, solve: bool = False, replay: bool = False, page: bool = False
    ) -> Audited:
        """The server's audit of its own log. To take nothing on trust, export it and use `referee.audit`."""
        expect_flags(solve=solve, replay=replay, page=page)
        seconds = max(self._transport.timeout, _AUDIT_SECONDS)
        return _audited(await self._as(who, "AuditGame", seconds, solve=solve, replay=replay, page=page))

    async def audit_record(
        self,
        data: bytes | str,
        *,
        rules: Rules | None = None,
        options: Mapping[str, bool | int | str] | None = None,
        answers: Iterable[str] = (),
        public_key: str | Iterable[str] | None = None,
        receipts: Sequence[Receipt | str] = (),
        solve: bool = False,
    ) -> Audited:
        """The audit of a file's content. `rules` replace a record's own, and `options` amend them."""
        content = file_bytes("data", data)
        terms = _terms(rules, options, answers, public_key, receipts, solve=solve)
        chunks = (content[at : at + _CHUNK_BYTES] for at in range(0, len(content), _CHUNK_BYTES))
        pieces = [pb.AuditRecordRequest(**terms), *(pb.AuditRecordRequest(chunk=each) for each in chunks)]
        metadata, seconds = bearer(self._operator_key), max(self._transport.timeout, _AUDIT_SECONDS)
        return _audited(
            await self._transport.retrying(
                lambda connection: connection.call("AuditRecord", iter(pieces), metadata, seconds),
                self._operator_key,
            )
        )

    async def audit_file(
        self,
        data: bytes | str,
        *,
        name: str = "",
        rules: Rules | None = None,
        options: Mapping[str, bool | int | str] | None = None,
        answers: Iterable[str] = (),
        public_key: str | Iterable[str] | None = None,
        receipts: Sequence[Receipt | str] = (),
        solve: bool = False,
        replay: bool = False,
        page: bool = False,
        generated: bool = False,
    ) -> Audited:
        """`audit_record` for content that fits in one message. It can also give the replay and the page."""
        expect_text(name=name)
        terms = _terms(
            rules,
            options,
            answers,
            public_key,
            receipts,
            solve=solve,
            replay=replay,
            page=page,
            generated=generated,
        )
        request = pb.AuditFileRequest(file=file_bytes("data", data), name=name, **terms)
        seconds = max(self._transport.timeout, _AUDIT_SECONDS)
        return _audited(await self._transport.call("AuditFile", request, self._operator_key, seconds))

    async def tally_files(
        self,
        files: Iterable[NamedFile],
        *,
        roster: str = "",
        rank_by: str | Iterable[str] = (),
        rules: Rules | None = None,
        options: Mapping[str, bool | int | str] | None = None,
        answers: Iterable[str] = (),
        public_key: str | Iterable[str] | None = None,
    ) -> Tallied:
        """What `referee tally` gives for a folder of these files. `roster` is the name of one of them."""
        terms = tally_terms(roster, rank_by, _terms(rules, options, answers, public_key, ()))
        sent = [pb.NamedFile(**asdict(file)) for file in checked_files(files)]
        request = pb.TallyFilesRequest(files=sent, **terms)
        seconds = max(self._transport.timeout, _AUDIT_SECONDS)
        response = await self._transport.call("TallyFiles", request, self._operator_key, seconds)
        return Tallied(json.loads(response.json), response.csv.decode())

    async def replace_seat(
        self, who: Who, seat: str, *, bot: bool = False, player: Player | None = None, request_id: str = ""
    ) -> str:
        """Gives the seat to a bot, or in a hosted game to `player`. Otherwise returns a new invite.

        In a game with reserved seats, that invite is for `player`, or else for whom the seat was reserved.
        """
        expect_player(player)
        expect_flags(bot=bot)
        response = await self._as(
            who,
            "ReplaceSeat",
            seat=to_wire(parse_seat(seat)),
            bot=bot,
            player=to_wire(player),
            request_id=request_id_or_fresh(request_id),
        )
        return str(response.invite)

    async def set_away(
        self, who: Who, away: bool = True, seat: str | None = None, *, request_id: str = ""
    ) -> None:
        """A bot moves for the seat until it is back. Name the `seat` as the host, or to cover for another player."""
        expect("away", away, bool, "True or False")
        named = identify(who, self._operator_key).seat if seat is None else parse_seat(seat)
        await self._as(
            who, "SetAway", away=away, seat=to_wire(named), request_id=request_id_or_fresh(request_id)
        )

    async def call_last_hand(self, who: Who, *, request_id: str = "") -> None:
        """The hand in play is finished, and then the higher total wins."""
        await self._as(who, "CallLastHand", request_id=request_id_or_fresh(request_id))

    async def issue_token(self, who: Hosted) -> str:
        """With the operator key: a token for that seat of a hosted game, or with no seat a spectator's."""
        return str((await self._as(who, "IssueToken")).token)

    async def abandon_game(self, who: Who, *, request_id: str = "") -> None:
        await self._as(who, "AbandonGame", request_id=request_id_or_fresh(request_id))

    async def forfeit_game(self, who: Who, team: str, *, request_id: str = "") -> None:
        """The host gives the game against `team`, "NS" or "EW"."""
        await self._as(
            who, "ForfeitGame", team=to_wire(parse_team(team)), request_id=request_id_or_fresh(request_id)
        )

    async def list_games(
        self,
        *,
        state: GameState | None = None,
        unacknowledged: bool = False,
        labels: Mapping[str, str] | None = None,
        page_size: int = 100,
        page_token: str = "",
        player_id: str = "",
        created_since: datetime | None = None,
        created_before: datetime | None = None,
        ended_since: datetime | None = None,
        ended_before: datetime | None = None,
    ) -> GamePage:
        """Oldest first. This and the next three need the operator key."""
        if state not in (None, *get_args(GameState)):
            raise Malformed(f"state must be one of: {', '.join(get_args(GameState))}.")
        expect_labels(labels)
        expect_numbers(page_size=page_size)
        expect_flags(unacknowledged=unacknowledged)
        expect_text(page_token=page_token, player_id=player_id)
        request = pb.ListGamesRequest(
            state=state_to_wire(state),  # type: ignore[arg-type]
            unacknowledged=unacknowledged,
            labels=labels,
            page_size=page_size,
            page_token=page_token,
            player_id=player_id,
            **times_to_wire(
                created_since=created_since,
                created_before=created_before,
                ended_since=ended_since,
                ended_before=ended_before,
            ),
        )
        page = await self._transport.call("ListGames", request, self._operator_key)
        return GamePage([summary_from_wire(game) for game in page.games], page.next_page_token)

    async def acknowledge_game(self, game_id: str) -> None:
        await self._as(Hosted(game_id), "AcknowledgeGame")

    async def delete_game(self, game_id: str) -> None:
        """Only a game that has ended, or is damaged."""
        request, secret = self._request(Hosted(game_id), "DeleteGame")
        in_doubt = False

        async def delete(connection: Connection) -> None:
            nonlocal in_doubt
            try:
                await connection.call("DeleteGame", request, bearer(secret), self._transport.timeout)
            except grpc.RpcError as error:
                # It has no request id. If the first reply was lost, a repeat finds the game gone.
                refusal = refusal_in(error)
                if not (in_doubt and refusal and refusal.reason == CallReason.GAME_NOT_FOUND):
                    in_doubt = True
                    raise

        await self._transport.retrying(delete, secret)

    async def forget_player(self, player_id: str) -> None:
        """Erases the player's name, reservations and index entries from every game. The id stays in the logs."""
        expect_text(player_id=player_id)
        request, seconds = (
            pb.ForgetPlayerRequest(player_id=player_id),
            max(self._transport.timeout, _FORGET_SECONDS),
        )
        await self._transport.call("ForgetPlayer", request, self._operator_key, seconds)


def _terms(
    rules: Rules | None,
    options: Mapping[str, bool | int | str] | None,
    answers: Iterable[str],
    public_key: str | Iterable[str] | None,
    receipts: Sequence[Receipt | str],
    **flags: bool,
) -> dict[str, Any]:
    expect("rules", rules, Rules | None, "Rules, such as Rules.preset('classic')")
    expect_flags(**flags)
    terms = audit_terms(options, answers, public_key, receipts)
    if rules:
        terms |= {"preset": "standard", "options": option_texts(rules.amended(terms["options"]))}
    return terms | flags


def _audited(response: pb.AuditGameResponse | pb.AuditRecordResponse | pb.AuditFileResponse) -> Audited:
    report = response.report
    return Audited(json.loads(report.json), report.text, report.replay, report.page)
