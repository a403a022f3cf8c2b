"""Each RPC once: from a credential and a request to the response, with no transport in it."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Iterator
from contextlib import AbstractAsyncContextManager, aclosing, contextmanager, nullcontext
from importlib.metadata import version
from typing import Any

import attrs
from google.protobuf.message import DecodeError

from referee.engine.refusals import Malformed
from referee.engine.rules import PRESETS
from referee.engine.seats import Seat, Team
from referee.faults import refusal_for
from referee.log.files import MAX_FILE_BYTES
from referee.protocol import NamedFile, Player
from referee.protocol.arguments import expect
from referee.server import intake, streams
from referee.server.gate import Credential, Gate, Openness
from referee.server.proxies import TrustedProxies
from referee.service import Caller, Referee, Role
from referee.v1 import referee_pb2 as pb
from referee.wire.encoder import game_bytes, move_bytes
from referee.wire.errors import oversized
from referee.wire.games import (
    asked_rules,
    created_to_wire,
    invitation_to_wire,
    setup_from_wire,
    state_from_wire,
    summary_to_wire,
    times_from_wire,
)
from referee.wire.questions import description_to_wire
from referee.wire.reports import report_to_wire
from referee.wire.values import from_wire, member, move_from_wire, move_to_wire, optional_member, to_wire
from referee.wire.words import worded_game_bytes

SERVICE = pb.DESCRIPTOR.services_by_name["RefereeService"]
Observer = Callable[[str, str, float], None]
"""Told of each finished call: the RPC, "OK" or the refusal's reason, and the seconds that it took."""
FILE_RPCS = ("AuditFile", "TallyFiles")
"""The one request of each holds whole files, so it may be larger and take longer."""
PUBLIC_RPCS = ("ListPresets", "DescribeRules", "GetServerInfo")

_BYTES_A_REQUEST = 1000
"""Reading deals takes time, so a stranger's large game counts as several requests."""


def serialize(response: Any) -> Any:
    return response if type(response) is bytes else response.SerializeToString()


class Rpcs:
    """The methods have the names of the RPCs. Roles are checked before a request is read any further.

    A response is a message, or its bytes. A stream of them is a generator, which the transport must close.
    """

    def __init__(
        self,
        referee: Referee,
        openness: Openness,
        observer: Observer | None = None,
        proxies: TrustedProxies | None = None,
    ) -> None:
        expect("referee", referee, Referee, "a Referee on the server's own event loop")
        self._referee, self._observer = referee, observer
        self._gate = Gate(referee, openness, proxies or TrustedProxies())
        self._intake = intake.Intake(referee.limits.audits)
        self._version = version("bid-whist-referee")

    @property
    def healthy(self) -> bool:
        return self._referee.healthy

    def most_bytes(self, rpc: str) -> int:
        """Of one request."""
        return min(self._referee.limits.message_bytes + MAX_FILE_BYTES * (rpc in FILE_RPCS), 2**31 - 1)

    def reader(self, rpc: str) -> Callable[[bytes], Any]:
        """Of this RPC's requests."""
        kind, most = getattr(pb, SERVICE.methods_by_name[rpc].input_type.name), self.most_bytes(rpc)

        def read(data: bytes) -> Any:
            if len(data) > most:
                raise oversized(most)
            try:
                return kind.FromString(data)
            except (DecodeError, UnicodeDecodeError):
                message = "The request is not a protobuf message of the type that this RPC takes."
                raise Malformed(message) from None

        return read

    async def room(self, rpc: str, credential: Credential) -> AbstractAsyncContextManager[None]:
        """Checks the caller of a request that may be large. A transport reads or decodes it inside the result."""
        if rpc in PUBLIC_RPCS:
            return self.public_room(rpc, credential)
        caller = await self._gate.caller(credential)
        if rpc in FILE_RPCS:
            return self._intake.upload(caller.require(Role.CREATOR, Role.OPERATOR).role)
        if caller.role is Role.ANYONE:
            await self._refuse(rpc, credential)
        if caller.role is Role.OPERATOR:
            return nullcontext()
        if caller.role is Role.CREATOR:
            return self.public_room(rpc, credential)
        # A crowd shares one token, and none of it may hold up the rest.
        sender = (caller, self._gate.address(credential)) if caller.role is Role.SPECTATOR else caller
        return self._intake.turn(sender, has_token=True)

    def public_room(self, rpc: str, credential: Credential) -> AbstractAsyncContextManager[None]:
        return self._intake.turn((rpc, self._gate.address(credential)), has_token=False)

    async def _refuse(self, rpc: str, credential: Credential) -> None:
        """An RPC checks roles first, so an empty request gets the refusal that says which token it needs."""
        method = SERVICE.methods_by_name[rpc]
        answer = getattr(self, rpc)(credential, getattr(pb, method.input_type.name)())
        await (anext(answer) if method.server_streaming else answer)
        raise AssertionError(f"{rpc} needs no token, so it belongs in PUBLIC_RPCS")

    @contextmanager
    def call(self, rpc: str) -> Iterator[None]:
        """A transport puts this around each call. Only `Refused` comes out, so no exception's text is sent."""
        started, outcome = time.monotonic(), "CANCELLED"
        try:
            yield
            outcome = "OK"
        except Exception as error:
            refusal = refusal_for(error, rpc)
            outcome = refusal.reason
            raise refusal from None
        finally:
            if self._observer is not None:
                self._observer(rpc, outcome, time.monotonic() - started)

    async def _caller(self, credential: Credential, game_id: str, seat: int = 0) -> Caller:
        return (await self._gate.caller(credential)).naming(game_id, optional_member(Seat, seat))

    def _take_files(self, request: Any, holders: Iterable[Any], field: str) -> list[bytes]:
        """Only the files may go beyond the limit on a message. It is measured without them, as that copies it."""
        files = []
        for holder in holders:
            files.append(getattr(holder, field))
            holder.ClearField(field)
        if request.ByteSize() > (most := self._referee.limits.message_bytes):
            raise oversized(most)
        return files

    async def ListPresets(
        self, credential: Credential, request: pb.ListPresetsRequest
    ) -> pb.ListPresetsResponse:
        self._gate.spend_address(credential)
        return pb.ListPresetsResponse(presets=[to_wire(rules) for rules in PRESETS.values()])

    async def DescribeRules(
        self, credential: Credential, request: pb.DescribeRulesRequest
    ) -> pb.DescribeRulesResponse:
        self._gate.spend_address(credential)
        return description_to_wire(asked_rules(request))

    async def GetServerInfo(
        self, credential: Credential, request: pb.GetServerInfoRequest
    ) -> pb.GetServerInfoResponse:
        self._gate.spend_address(credential)
        return pb.GetServerInfoResponse(
            version=self._version,
            public_keys=self._referee.keys.public_keys,
            limits=attrs.asdict(self._referee.limits),
            open=self._gate.is_open_to(credential),
        )

    async def CreateGame(
        self, credential: Credential, request: pb.CreateGameRequest
    ) -> pb.CreateGameResponse:
        caller = (await self._gate.caller(credential)).require(Role.CREATOR, Role.OPERATOR)
        if caller.role is Role.CREATOR and (size := request.ByteSize()) > _BYTES_A_REQUEST:
            self._gate.spend_address(credential, size / _BYTES_A_REQUEST)
        setup = setup_from_wire(request, self._referee.limits.labels)
        return created_to_wire(await self._referee.create_game(caller, setup, request_id=request.request_id))

    async def GetInvitation(
        self, credential: Credential, request: pb.GetInvitationRequest
    ) -> pb.GetInvitationResponse:
        return invitation_to_wire(await self._referee.get_invitation(await self._gate.caller(credential)))

    async def JoinGame(self, credential: Credential, request: pb.JoinGameRequest) -> pb.JoinGameResponse:
        joined = await self._referee.join_game(
            await self._gate.caller(credential),
            Player(request.player_id, request.name),
            seat=optional_member(Seat, request.seat),
            entropy=request.entropy,
            request_id=request.request_id,
        )
        return pb.JoinGameResponse(token=joined.token, game_id=joined.game_id, seat=to_wire(joined.seat))

    async def MakeMove(self, credential: Credential, request: pb.MakeMoveRequest) -> bytes:
        caller = (await self._caller(credential, request.game_id, request.seat)).require(Role.SEAT)
        update = await self._referee.make_move(
            caller,
            move_from_wire(request.move),
            request_id=request.request_id,
            expected_seq=streams.expected_seq(request),
        )
        return move_bytes(update)

    async def GetGame(self, credential: Credential, request: pb.GetGameRequest) -> bytes:
        caller = await self._caller(credential, request.game_id, request.seat)
        at_seq = request.at_seq if request.HasField("at_seq") else None
        view = await self._referee.get_game(caller, at_seq=at_seq)
        return worded_game_bytes(view) if request.words else game_bytes(view)

    async def GetHint(self, credential: Credential, request: pb.GetHintRequest) -> pb.GetHintResponse:
        hint = await self._referee.get_hint(await self._caller(credential, request.game_id, request.seat))
        return pb.GetHintResponse(move=move_to_wire(hint.move), reason=hint.reason, seq=hint.seq)

    async def WatchGame(self, credential: Credential, request: pb.WatchGameRequest) -> AsyncGenerator[bytes]:
        caller = await self._caller(credential, request.game_id, request.seat)
        async with streams.watch(self._referee, caller, request) as watch:
            encode = streams.encoder(watch, request)
            async for update in watch:
                yield encode(update)

    def Play(self, credential: Credential, requests: AsyncIterator[pb.PlayRequest]) -> AsyncGenerator[bytes]:
        return streams.play(
            self._referee, self._gate, credential, requests, lambda: self.room("Play", credential)
        )

    def Relay(
        self, credential: Credential, requests: AsyncIterator[pb.RelayRequest]
    ) -> AsyncGenerator[bytes]:
        return streams.relay(self._referee, self._gate, credential, requests)

    async def ExportLog(
        self, credential: Credential, request: pb.ExportLogRequest
    ) -> AsyncGenerator[pb.ExportLogResponse]:
        async with aclosing(
            self._referee.export_pieces(await self._caller(credential, request.game_id))
        ) as pieces:
            async for piece in pieces:
                yield pb.ExportLogResponse(chunk=piece.encode())

    async def AuditGame(self, credential: Credential, request: pb.AuditGameRequest) -> pb.AuditGameResponse:
        caller = await self._caller(credential, request.game_id)
        audited = await self._referee.audit_game(
            caller, solve=request.solve, replay=request.replay, page=request.page
        )
        return pb.AuditGameResponse(report=report_to_wire(audited))

    async def AuditRecord(
        self, credential: Credential, requests: AsyncIterator[pb.AuditRecordRequest]
    ) -> pb.AuditRecordResponse:
        caller = (await self._gate.caller(credential)).require(Role.CREATOR, Role.OPERATOR)
        deadline = time.monotonic() + intake.UPLOAD_SECONDS

        async def read() -> pb.AuditRecordRequest | None:
            try:
                return await asyncio.wait_for(anext(requests, None), deadline - time.monotonic())
            except TimeoutError:
                raise intake.TooSlow("upload", intake.UPLOAD_SECONDS) from None

        async def pieces() -> AsyncIterator[bytes]:
            yield first.chunk
            while (request := await read()) is not None:
                yield request.chunk

        async with await self.room("AuditRecord", credential):
            first = await read() or pb.AuditRecordRequest()
        audited = await self._referee.audit_record(
            caller,
            pieces(),
            preset=first.preset,
            options=first.options,
            answers=first.answers,
            public_key=first.public_key,
            receipts=first.receipts,
            solve=first.solve,
        )
        return pb.AuditRecordResponse(report=report_to_wire(audited))

    async def AuditFile(self, credential: Credential, request: pb.AuditFileRequest) -> pb.AuditFileResponse:
        [file] = self._take_files(request, [request], "file")
        audited = await self._referee.audit_record(
            await self._gate.caller(credential),
            file,
            name=request.name,
            preset=request.preset,
            options=request.options,
            answers=request.answers,
            public_key=request.public_key,
            receipts=request.receipts,
            solve=request.solve,
            replay=request.replay,
            page=request.page,
            generated=request.generated,
        )
        return pb.AuditFileResponse(report=report_to_wire(audited))

    async def TallyFiles(
        self, credential: Credential, request: pb.TallyFilesRequest
    ) -> pb.TallyFilesResponse:
        contents = self._take_files(request, request.files, "content")
        tallied = await self._referee.tally_files(
            await self._gate.caller(credential),
            (
                NamedFile(file.name, content, file.answers)
                for file, content in zip(request.files, contents, strict=True)
            ),
            roster=request.roster,
            rank_by=request.rank_by,
            preset=request.preset,
            options=request.options,
            answers=request.answers,
            public_key=request.public_key,
        )
        return pb.TallyFilesResponse(json=json.dumps(tallied.standings), csv=tallied.csv.encode())

    async def ReplaceSeat(
        self, credential: Credential, request: pb.ReplaceSeatRequest
    ) -> pb.ReplaceSeatResponse:
        caller = (await self._caller(credential, request.game_id)).require(Role.HOST)
        invite = await self._referee.replace_seat(
            caller,
            member(Seat, request.seat),
            bot=request.bot,
            player=from_wire(Player, request.player) if request.HasField("player") else None,
            request_id=request.request_id,
        )
        return pb.ReplaceSeatResponse(invite=invite)

    async def SetAway(self, credential: Credential, request: pb.SetAwayRequest) -> pb.SetAwayResponse:
        caller = (await self._caller(credential, request.game_id)).require(Role.SEAT, Role.HOST)
        seat = optional_member(Seat, request.seat)
        await self._referee.set_away(caller, request.away, seat, request_id=request.request_id)
        return pb.SetAwayResponse()

    async def CallLastHand(
        self, credential: Credential, request: pb.CallLastHandRequest
    ) -> pb.CallLastHandResponse:
        caller = await self._caller(credential, request.game_id)
        await self._referee.call_last_hand(caller, request_id=request.request_id)
        return pb.CallLastHandResponse()

    async def IssueToken(
        self, credential: Credential, request: pb.IssueTokenRequest
    ) -> pb.IssueTokenResponse:
        operator = (await self._gate.caller(credential)).require(Role.OPERATOR)
        caller = operator.naming(request.game_id, optional_member(Seat, request.seat))
        return pb.IssueTokenResponse(token=await self._referee.issue_token(caller))

    async def AbandonGame(
        self, credential: Credential, request: pb.AbandonGameRequest
    ) -> pb.AbandonGameResponse:
        await self._referee.abandon_game(
            await self._caller(credential, request.game_id), request_id=request.request_id
        )
        return pb.AbandonGameResponse()

    async def ForfeitGame(
        self, credential: Credential, request: pb.ForfeitGameRequest
    ) -> pb.ForfeitGameResponse:
        caller = (await self._caller(credential, request.game_id)).require(Role.HOST)
        await self._referee.forfeit_game(caller, member(Team, request.team), request_id=request.request_id)
        return pb.ForfeitGameResponse()

    async def Rematch(self, credential: Credential, request: pb.RematchRequest) -> pb.RematchResponse:
        caller = await self._caller(credential, request.game_id, request.seat)
        rejoined = await self._referee.rematch(caller, entropy=request.entropy, open_only=request.open_only)
        return pb.RematchResponse(**to_wire(rejoined))

    async def GetRematch(
        self, credential: Credential, request: pb.GetRematchRequest
    ) -> pb.GetRematchResponse:
        rematch = await self._referee.get_rematch(await self._caller(credential, request.game_id))
        return pb.GetRematchResponse(**to_wire(rematch))

    async def ListGames(self, credential: Credential, request: pb.ListGamesRequest) -> pb.ListGamesResponse:
        page = await self._referee.list_games(
            await self._gate.caller(credential),
            state=state_from_wire(request.state),
            unacknowledged=request.unacknowledged,
            labels=request.labels,
            page_size=request.page_size or 100,
            page_token=request.page_token,
            player_id=request.player_id,
            **times_from_wire(request),
        )
        return pb.ListGamesResponse(
            games=map(summary_to_wire, page.games), next_page_token=page.next_page_token
        )

    async def AcknowledgeGame(
        self, credential: Credential, request: pb.AcknowledgeGameRequest
    ) -> pb.AcknowledgeGameResponse:
        await self._referee.acknowledge_game(await self._gate.caller(credential), request.game_id)
        return pb.AcknowledgeGameResponse()

    async def DeleteGame(
        self, credential: Credential, request: pb.DeleteGameRequest
    ) -> pb.DeleteGameResponse:
        await self._referee.delete_game(await self._gate.caller(credential), request.game_id)
        return pb.DeleteGameResponse()

    async def ForgetPlayer(
        self, credential: Credential, request: pb.ForgetPlayerRequest
    ) -> pb.ForgetPlayerResponse:
        await self._referee.forget_player(await self._gate.caller(credential), request.player_id)
        return pb.ForgetPlayerResponse()
