"""Every RPC, in the game's own values. The methods have the names of `referee.service.Referee`'s."""

from __future__ import annotations

import json
import os
import re
import ssl
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, get_args
from uuid import uuid4

import grpc

from referee.client.connections import AioConnection, Connection
from referee.client.cursor import Cursor
from referee.client.link import Link, bearer
from referee.client.values import Hosted, ServerInfo, Ticket, Who, credential, identify
from referee.client.watch import AsyncWatch
from referee.engine.notation import parse_seat
from referee.engine.refusals import Malformed, Refused
from referee.engine.rules import Rules, value_text
from referee.engine.seats import Seat
from referee.engine.state import Phase
from referee.log.files import StrPath, decode, read_text
from referee.log.seal import parse_key
from referee.protocol import (
    Audited,
    CallReason,
    Created,
    GamePage,
    GameView,
    Hint,
    Player,
    Receipt,
    Setup,
    TableMove,
    Update,
)
from referee.protocol.arguments import expect, expect_labels, expect_text
from referee.protocol.replies import GameState
from referee.protocol.setup import expect_player, read_move
from referee.protocol.tokens import parse_token
from referee.v1 import referee_pb2 as pb
from referee.wire.decoder import update_from_wire, view_from_wire
from referee.wire.errors import refusal_in
from referee.wire.games import created_from_wire, setup_to_wire, state_to_wire, summary_from_wire
from referee.wire.values import from_wire, member, move_from_wire, move_to_wire, option_texts, to_wire

ENTROPY_BYTES = 32
_AUDIT_SECONDS = 200  # a server allows 60 for the upload and 120 for the audit
_CHUNK_BYTES = 32 * 1024


class Settings:
    """What the two clients share: their arguments."""

    _kind: type[Connection]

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
        The rest are seconds. Each attempt at a call has `timeout`. Attempts go on for `patience`, or for
        `first_patience` until the server has answered once. Three `heartbeat`s of silence end a connection.
        """
        nodes = _nodes(server)
        if not (timeout > 0 and patience >= 0 and first_patience >= 0 and 0.1 <= heartbeat <= 60):
            raise Malformed("timeout is above 0 seconds, patience 0 or more, and heartbeat 0.1 to 60.")
        secure = tls_credentials(tls, ca)
        self._operator_key = credential(operator_key) if operator_key else ""
        self._link = Link(self._kind, nodes, secure, timeout, patience, first_patience, self._operator_key)
        self._public_key = parse_key(public_key) if public_key else ""
        self._heartbeat = heartbeat


def _nodes(server: str | Sequence[str]) -> list[str]:
    listed = (
        server if isinstance(server, Iterable) and not isinstance(server, str) else str(server).split(",")
    )
    nodes = [str(node).strip() for node in listed]
    # gRPC would look up a web address as a name, and take a bare port for an IP address.
    if not nodes or any(re.fullmatch(r"(?i):?[0-9]*|(https?|grpcs?)://.*", node) for node in nodes):
        raise Malformed("A server's address is HOST:PORT, like localhost:50051.")
    return nodes


def tls_credentials(tls: bool, ca: StrPath | bytes | None) -> grpc.ChannelCredentials | None:
    return grpc.ssl_channel_credentials(_trusted(ca)) if tls or ca is not None else None


def _trusted(ca: StrPath | bytes | None) -> bytes | None:
    if ca is None:
        return None
    try:  # gRPC would only fail to connect, and not say why
        text = decode(ca) if isinstance(ca, bytes) else read_text(ca)
        # Only the certificates, without the remarks and indents that bundles and pasting add.
        blocks = re.findall("-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----", text, re.DOTALL)
        pem = "".join(f"{bare}\n" for block in blocks for line in block.split("\n") if (bare := line.strip()))
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem)
    except (ssl.SSLError, TypeError, ValueError):
        name = "The CA" if isinstance(ca, bytes) else Path(ca)
        raise Malformed(f"{name} is not a certificate in PEM form.") from None
    return pem.encode()


class AsyncClient(Settings):
    """A referee over gRPC, on one event loop. Use it as `async with AsyncClient(...) as client`.

    A call raises `Refused` if the referee says no, and `Unreachable` if patience runs out. Commands are repeated
    under one request id, so each counts once. Give a `request_id` only to repeat one after a crash of your own.
    """

    _kind: type[Connection] = AioConnection

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Closes its connections, and ends its watches."""
        await self._link.close()

    async def _as(self, who: Who, rpc: str, timeout: float | None = None, **fields: Any) -> Any:
        request, secret = self._request(who, rpc, **fields)
        return await self._link.call(rpc, request, secret, timeout)

    def _request(self, who: Who, rpc: str, **fields: Any) -> tuple[Any, str]:
        identity = identify(who, self._operator_key)
        kind = getattr(pb, f"{rpc}Request")
        naming = {
            name: value for name, value in identity.naming.items() if name in kind.DESCRIPTOR.fields_by_name
        }
        return kind(**naming | fields), identity.credential

    async def list_presets(self) -> dict[str, Rules]:
        """The first is the default."""
        response = await self._link.call("ListPresets", pb.ListPresetsRequest())
        return {rules.preset: from_wire(Rules, rules) for rules in response.presets}

    async def get_server_info(self) -> ServerInfo:
        info = await self._link.call("GetServerInfo", pb.GetServerInfoRequest())
        return ServerInfo(info.version, tuple(info.public_keys), dict(info.limits), info.open)

    async def create_game(self, setup: Setup | None = None, *, request_id: str = "") -> Created:
        expect("setup", setup, Setup | None, "a Setup, such as Setup(Rules.preset('classic'), bots='ESW')")
        request = setup_to_wire(setup or Setup(), _request_id(request_id))
        return created_from_wire(await self._link.call("CreateGame", request, self._operator_key))

    async def join_game(
        self, invite: str, player: Player | None = None, *, entropy: bytes | None = None, request_id: str = ""
    ) -> Ticket:
        """Takes the invite's seat, and adds fresh entropy to its shuffles."""
        expect_player(player)
        expect("entropy", entropy, bytes | None, "bytes, such as os.urandom(32)")
        invite, player = credential(invite), player or Player()
        request = pb.JoinGameRequest(
            request_id=_request_id(request_id),
            name=player.name,
            player_id=player.player_id,
            entropy=os.urandom(ENTROPY_BYTES) if entropy is None else entropy,
        )
        joined = await self._link.call("JoinGame", request, invite)
        parsed = parse_token(invite)
        first_hash = (parsed.first_hash if parsed else None) or ""
        return Ticket(joined.game_id, member(Seat, joined.seat), joined.token, first_hash, request.entropy)

    async def make_move(
        self, who: Who, move: TableMove | str, *, request_id: str = "", expected_seq: int | None = None
    ) -> Update:
        """The move's own entries, and the view after them. `move` may be text, such as "4 uptown" or "ready"."""
        # "4D" is a bid, a card and a discard. Only then is the phase worth a call.
        readings = {read_move(move, phase) for phase in Phase}
        made = readings.pop() if len(readings) == 1 else read_move(move, (await self.get_game(who)).phase)
        fields = {"request_id": _request_id(request_id), "expected_seq": _seq(expected_seq)}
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
        return view_from_wire((await self._as(who, "GetGame", at_seq=_seq(at_seq))).view)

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
        identity = identify(who, self._operator_key)
        ticket = who if isinstance(who, Ticket) else None
        cursor = Cursor(identity, ticket, _seq(after) or 0, verify, self._public_key)
        return AsyncWatch(self._link, identity, cursor, rpc, views, self._heartbeat)

    async def export_log(self, who: Who) -> str:
        """The sealed log through the last finished hand, or all of it once the game is over."""
        request, secret = self._request(who, "ExportLog")

        async def download(connection: Connection) -> str:
            stream, data = connection.open("ExportLog", request, bearer(secret)), bytearray()
            try:
                while (piece := await stream.read(self._link.timeout)) is not None:
                    data += piece.chunk
            finally:
                stream.cancel()
            return data.decode()

        return await self._link.attempt(download, secret)

    async def audit_game(self, who: Who) -> Audited:
        """The server's audit of its own log. To take nothing on trust, export it and use `referee.audit`."""
        return _audited(await self._as(who, "AuditGame", max(self._link.timeout, _AUDIT_SECONDS)))

    async def audit_record(
        self,
        data: bytes | str,
        *,
        rules: Rules | None = None,
        options: Mapping[str, bool | int | str] | None = None,
        public_key: str | None = None,
        receipts: Sequence[Receipt | str] = (),
    ) -> Audited:
        """The audit of a file's content. `rules` replace a record's own, and `options` amend them."""
        expect("data", data, bytes | str, "the file's content, as bytes or text")
        expect("rules", rules, Rules | None, "Rules, such as Rules.preset('classic')")
        content = data.encode() if isinstance(data, str) else data
        changes = {name: value_text(value) for name, value in (options or {}).items()}
        first = pb.AuditRecordRequest(
            preset="standard" if rules else "",
            options=option_texts(rules.amended(changes)) if rules else changes,
            public_key=public_key or "",
            receipts=map(str, receipts),
        )
        starts = range(0, len(content), _CHUNK_BYTES)
        pieces = [first, *(pb.AuditRecordRequest(chunk=content[at : at + _CHUNK_BYTES]) for at in starts)]
        metadata, seconds = bearer(self._operator_key), max(self._link.timeout, _AUDIT_SECONDS)
        return _audited(
            await self._link.attempt(
                lambda line: line.call("AuditRecord", iter(pieces), metadata, seconds), self._operator_key
            )
        )

    async def replace_seat(
        self, who: Who, seat: str, *, bot: bool = False, player: Player | None = None, request_id: str = ""
    ) -> str:
        """Gives the seat to a bot, or in a hosted game to `player`. With neither, returns a new invite."""
        expect_player(player)
        response = await self._as(
            who,
            "ReplaceSeat",
            seat=to_wire(parse_seat(seat)),
            bot=bot,
            player=to_wire(player),
            request_id=_request_id(request_id),
        )
        return str(response.invite)

    async def set_away(
        self, who: Who, away: bool = True, seat: str | None = None, *, request_id: str = ""
    ) -> None:
        """A bot moves for the seat until it is back. A player speaks for its own seat, and the host names one."""
        expect("away", away, bool, "True or False")
        named = identify(who, self._operator_key).seat if seat is None else parse_seat(seat)
        await self._as(who, "SetAway", away=away, seat=to_wire(named), request_id=_request_id(request_id))

    async def call_last_hand(self, who: Who, *, request_id: str = "") -> None:
        """The hand in play is finished, and then the higher total wins."""
        await self._as(who, "CallLastHand", request_id=_request_id(request_id))

    async def abandon_game(self, who: Who, *, request_id: str = "") -> None:
        await self._as(who, "AbandonGame", request_id=_request_id(request_id))

    async def list_games(
        self,
        *,
        state: GameState | None = None,
        unacknowledged: bool = False,
        labels: Mapping[str, str] | None = None,
        page_size: int = 100,
        page_token: str = "",
    ) -> GamePage:
        """Oldest first. This and the next two need the operator key."""
        if state not in (None, *get_args(GameState)):
            raise Malformed(f"state must be one of: {', '.join(get_args(GameState))}.")
        expect_labels(labels)
        expect("page_size", page_size, int, "a whole number")
        expect_text(page_token=page_token)
        request = pb.ListGamesRequest(
            state=state_to_wire(state),  # type: ignore[arg-type]
            unacknowledged=unacknowledged,
            labels=labels,
            page_size=page_size,
            page_token=page_token,
        )
        page = await self._link.call("ListGames", request, self._operator_key)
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
                await connection.call("DeleteGame", request, bearer(secret), self._link.timeout)
            except grpc.RpcError as error:
                # It has no request id. If the first reply was lost, a repeat finds the game gone.
                refusal = refusal_in(error)
                if not (in_doubt and refusal and refusal.reason == CallReason.GAME_NOT_FOUND):
                    in_doubt = True
                    raise

        await self._link.attempt(delete, secret)


def _request_id(given: str) -> str:
    expect_text(request_id=given)
    return given or str(uuid4())


def _seq(seq: int | None) -> int | None:
    expect("The number of an entry", seq, int | None, "a whole number")
    if seq is not None and not 0 <= seq < 1 << 32:
        raise Malformed(f"{seq} is not the number of an entry.")
    return seq


def _audited(response: pb.AuditGameResponse | pb.AuditRecordResponse) -> Audited:
    return Audited(json.loads(response.report.json), response.report.text)
