"""Each RPC as a call on the `Referee`. Errors are left to `handlers`."""

import asyncio
import json
from collections.abc import AsyncIterator
from importlib.metadata import version

import attrs

from referee.engine.refusals import Malformed, Refused
from referee.engine.rules import PRESETS
from referee.engine.seats import Seat
from referee.log.files import MAX_FILE_BYTES
from referee.protocol import Audited, CallReason, Player
from referee.server.gate import Context, Gate
from referee.server.streams import open_watch, play, read
from referee.service import Caller, Referee, Role
from referee.service.access import CREATORS, HOSTS, SEATED, naming, require
from referee.v1 import referee_pb2 as pb
from referee.wire.encoder import game_bytes, move_bytes, stream_bytes
from referee.wire.games import created_to_wire, setup_from_wire, state_from_wire, summary_to_wire
from referee.wire.values import from_wire, member, move_from_wire, optional_member, to_wire

_BYTES_A_REQUEST = 1000
"""Reading deals takes time, so a stranger's large game counts as several requests."""
_UPLOAD_SECONDS = 60


class Calls:
    """The methods have the names of the RPCs. Roles are checked before a request is read any further."""

    def __init__(self, referee: Referee, open: bool) -> None:
        self._referee, self._open = referee, open
        self._gate = Gate(referee, open)
        self._version = version("bid-whist-referee")

    async def _caller(self, context: Context, game_id: str, seat: int = 0) -> Caller:
        return naming(await self._gate.caller(context), game_id, optional_member(Seat, seat))

    async def ListPresets(self, request: pb.ListPresetsRequest, context: Context) -> pb.ListPresetsResponse:
        self._gate.spend_address(context)
        return pb.ListPresetsResponse(presets=[to_wire(rules) for rules in PRESETS.values()])

    async def GetServerInfo(
        self, request: pb.GetServerInfoRequest, context: Context
    ) -> pb.GetServerInfoResponse:
        self._gate.spend_address(context)
        return pb.GetServerInfoResponse(
            version=self._version,
            public_keys=self._referee.keys.public_keys,
            limits=attrs.asdict(self._referee.limits),
            open=self._open,
        )

    async def CreateGame(self, request: pb.CreateGameRequest, context: Context) -> pb.CreateGameResponse:
        caller = await self._gate.caller(context)
        require(caller, CREATORS)
        if caller.role is Role.CREATOR and (size := request.ByteSize()) > _BYTES_A_REQUEST:
            self._gate.spend_address(context, size / _BYTES_A_REQUEST)
        setup = setup_from_wire(request, self._referee.limits.labels)
        return created_to_wire(await self._referee.create_game(caller, setup, request_id=request.request_id))

    async def JoinGame(self, request: pb.JoinGameRequest, context: Context) -> pb.JoinGameResponse:
        joined = await self._referee.join_game(
            await self._gate.caller(context),
            Player(request.player_id, request.name),
            entropy=request.entropy,
            request_id=request.request_id,
        )
        return pb.JoinGameResponse(token=joined.token, game_id=joined.game_id, seat=to_wire(joined.seat))

    async def MakeMove(self, request: pb.MakeMoveRequest, context: Context) -> bytes:
        caller = await self._caller(context, request.game_id, request.seat)
        require(caller, SEATED)
        update = await self._referee.make_move(
            caller,
            move_from_wire(request.move),
            request_id=request.request_id,
            expected_seq=request.expected_seq if request.HasField("expected_seq") else None,
        )
        return move_bytes(update)

    async def GetGame(self, request: pb.GetGameRequest, context: Context) -> bytes:
        caller = await self._caller(context, request.game_id, request.seat)
        at_seq = request.at_seq if request.HasField("at_seq") else None
        return game_bytes(await self._referee.get_game(caller, at_seq=at_seq))

    async def WatchGame(self, request: pb.WatchGameRequest, context: Context) -> None:
        caller = await self._caller(context, request.game_id, request.seat)
        async with open_watch(self._referee, caller, request) as watch:
            async for update in watch:
                await context.write(stream_bytes(update))

    async def Play(self, requests: AsyncIterator[pb.PlayRequest], context: Context) -> None:
        await play(self._referee, self._gate, context)

    async def ExportLog(self, request: pb.ExportLogRequest, context: Context) -> None:
        caller = await self._caller(context, request.game_id)
        with self._gate.exporting(caller):
            for chunk in await self._referee._export(caller):
                await context.write(pb.ExportLogResponse(chunk=chunk.encode()))

    async def AuditGame(self, request: pb.AuditGameRequest, context: Context) -> pb.AuditGameResponse:
        audited = await self._referee.audit_game(await self._caller(context, request.game_id))
        return pb.AuditGameResponse(report=_report(audited))

    async def AuditRecord(
        self, requests: AsyncIterator[pb.AuditRecordRequest], context: Context
    ) -> pb.AuditRecordResponse:
        require(await self._gate.caller(context), CREATORS)
        auditor = self._referee._auditor
        async with auditor.place():
            first, data = await _upload(context)
            audited = await auditor.audit(
                data,
                preset=first.preset,
                options=first.options,
                public_key=first.public_key,
                receipts=first.receipts,
            )
        return pb.AuditRecordResponse(report=_report(audited))

    async def ReplaceSeat(self, request: pb.ReplaceSeatRequest, context: Context) -> pb.ReplaceSeatResponse:
        caller = await self._caller(context, request.game_id)
        require(caller, HOSTS)
        invite = await self._referee.replace_seat(
            caller,
            member(Seat, request.seat),
            bot=request.bot,
            player=from_wire(Player, request.player) if request.HasField("player") else None,
            request_id=request.request_id,
        )
        return pb.ReplaceSeatResponse(invite=invite)

    async def AbandonGame(self, request: pb.AbandonGameRequest, context: Context) -> pb.AbandonGameResponse:
        await self._referee.abandon_game(
            await self._caller(context, request.game_id), request_id=request.request_id
        )
        return pb.AbandonGameResponse()

    async def ListGames(self, request: pb.ListGamesRequest, context: Context) -> pb.ListGamesResponse:
        page = await self._referee.list_games(
            await self._gate.caller(context),
            state=state_from_wire(request.state),
            unacknowledged=request.unacknowledged,
            labels=request.labels,
            page_size=request.page_size or 100,
            page_token=request.page_token,
        )
        return pb.ListGamesResponse(
            games=map(summary_to_wire, page.games), next_page_token=page.next_page_token
        )

    async def AcknowledgeGame(
        self, request: pb.AcknowledgeGameRequest, context: Context
    ) -> pb.AcknowledgeGameResponse:
        await self._referee.acknowledge_game(await self._gate.caller(context), request.game_id)
        return pb.AcknowledgeGameResponse()

    async def DeleteGame(self, request: pb.DeleteGameRequest, context: Context) -> pb.DeleteGameResponse:
        await self._referee.delete_game(await self._gate.caller(context), request.game_id)
        return pb.DeleteGameResponse()


async def _upload(context: Context) -> tuple[pb.AuditRecordRequest, bytes]:
    first, data = None, bytearray()
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            while (request := await read(context)) is not None:
                first = first or request
                data += request.chunk
                if len(data) > MAX_FILE_BYTES:
                    raise Refused(
                        CallReason.TOO_LARGE, f"The file is larger than {MAX_FILE_BYTES >> 20} MiB."
                    )
    except TimeoutError:
        raise Malformed(f"The upload did not end within {_UPLOAD_SECONDS} seconds.") from None
    return first or pb.AuditRecordRequest(), bytes(data)


def _report(audited: Audited) -> pb.AuditReport:
    findings = [
        pb.Finding(
            **{name: found[name] for name in ("reason", "rule", "message")},
            # A file or a receipt may name any number. The JSON and the message still have it.
            **{
                name: found[name]
                for name in ("hand", "trick", "seq", "line")
                if 0 < (found.get(name) or 0) < 2**32
            },
            seat=to_wire(Seat(found["seat"]) if found.get("seat") else None),
        )
        for found in audited.report["findings"]
    ]
    return pb.AuditReport(
        verdict=audited.verdict,
        findings=findings,
        text=audited.text,
        json=json.dumps(audited.report),
    )
