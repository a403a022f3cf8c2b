"""What a relay has asked for and still awaits, so that any new stream can take it up. No I/O."""

import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

import attrs

from referee.client.cursor import without_moves
from referee.engine.refusals import Malformed, Refused
from referee.engine.seats import Seat
from referee.engine.state import OVER, WAITING, Phase
from referee.protocol import Addressed, Answer, CallReason, GameSummary, Prompt, Relayed, Update
from referee.v1 import game_pb2
from referee.v1 import referee_pb2 as pb
from referee.wire.decoder import update_from_wire
from referee.wire.errors import refusal_from_wire
from referee.wire.games import summary_from_wire
from referee.wire.values import optional_member

Viewer = tuple[str, game_pb2.Seat.ValueType]

_NOTHING = Update((), (), None, None)
_TRANSIENT = (
    CallReason.STORE_UNAVAILABLE,
    CallReason.SHUTTING_DOWN,
    CallReason.RATE_LIMITED,
    CallReason.TOO_MANY_STREAMS,
)
_REPEAT_SECONDS = 0.25
_FINISHED_KEPT = 100_000


@dataclass(slots=True)
class _Subscription:
    cursor: int
    views: bool
    prompt: Prompt | None = None
    """The last that the caller was given."""
    failing_since: float | None = None


@dataclass(slots=True)
class _Move:
    request: pb.MakeMoveRequest
    failing_since: float | None = None


class Subscriptions:
    """`send` may lose whatever it is given: `resume` sends it all again."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._send: Callable[[pb.RelayRequest], None] = lambda request: None
        self._open: dict[Viewer, _Subscription] = {}
        self._unanswered: dict[Viewer, dict[str, _Move]] = {}
        self._repeats: deque[tuple[float, Viewer, _Subscription | _Move]] = deque()
        self._finished: dict[Hashable, None] | None = None

    def subscribe(self, viewer: Viewer, after: int, views: bool) -> None:
        self._open[viewer] = subscription = _Subscription(after, views)
        self._request(viewer, subscription)

    def drop(self, viewer: Viewer) -> None:
        self._open.pop(viewer, None)
        self._send(pb.RelayRequest(drop=[pb.Viewer(game_id=viewer[0], seat=viewer[1])]))

    def phase(self, viewer: Viewer) -> Phase:
        subscription = self._open.get(viewer)
        return subscription.prompt.phase if subscription and subscription.prompt else WAITING

    def move(self, request: pb.MakeMoveRequest) -> None:
        viewer, move = (request.game_id, request.seat), _Move(request)
        pending = self._unanswered.setdefault(viewer, {}).setdefault(request.request_id, move)
        if pending is move:
            self._request(viewer, move)
        elif pending.request != request:
            raise Malformed("Another move of this seat is under way with that request id.")

    def follow_finished_games(self) -> None:
        self._finished = self._finished or {}
        self._send(pb.RelayRequest(finished_games=True))

    def resume(self, send: Callable[[pb.RelayRequest], None]) -> None:
        """On a new stream. A move that counted on the last one gets its first answer again."""
        self._send = send
        self._repeats.clear()
        if self._finished is not None:
            self.follow_finished_games()
        for viewer, subscription in self._open.items():
            self._request(viewer, subscription)
            self._request_moves(viewer)
        for viewer in self._unanswered.keys() - self._open.keys():
            self._request_moves(viewer)

    def _request_moves(self, viewer: Viewer) -> None:
        for move in self._unanswered.get(viewer, {}).values():
            self._request(viewer, move)

    def _request(self, viewer: Viewer, pending: _Subscription | _Move) -> None:
        if isinstance(pending, _Move):
            self._send(pb.RelayRequest(moves=[pending.request]))
        elif self._open.get(viewer) is pending:
            watch = pb.WatchGameRequest(
                game_id=viewer[0], seat=viewer[1], after_seq=pending.cursor, views=pending.views
            )
            self._send(pb.RelayRequest(subscribe=[watch]))

    def take(self, message: pb.RelayResponse) -> Relayed:
        """What is new in it."""
        while self._repeats and self._repeats[0][0] <= time.monotonic():
            self._request(*self._repeats.popleft()[1:])
        updates = [addressed for each in message.updates if (addressed := self._addressed(each))]
        return Relayed(updates, list(self._newly_finished(message)))

    def _addressed(self, message: pb.RelayUpdate) -> Addressed | None:
        viewer, update, ended = (message.game_id, message.seat), _NOTHING, None
        answers = [answer for each in message.update.answers if (answer := self._answer(viewer, each))]
        subscription = self._open.get(viewer)
        if subscription is None:
            if message.update.HasField(
                "prompt"
            ):  # a drop is under way, or was handled before its subscription
                self.drop(viewer)
        elif message.HasField("ended"):
            ended = self._final(refusal_from_wire(message.ended), viewer, subscription)
        else:
            update = self._new_part(viewer, subscription, message.update, bool(answers))
        if ended or (update.prompt and update.prompt.phase is OVER):
            del self._open[viewer]
        if update is _NOTHING and not (answers or ended):
            return None
        update = attrs.evolve(update, answers=answers) if answers else update
        return Addressed(message.game_id, optional_member(Seat, message.seat), update, ended)

    def _answer(self, viewer: Viewer, answer: pb.Answer) -> Answer | None:
        moves = self._unanswered.get(viewer, {})
        if (move := moves.get(answer.request_id)) is None:
            return None
        refusal = refusal_from_wire(answer.refusal) if answer.HasField("refusal") else None
        if refusal and not self._final(refusal, viewer, move):
            return None
        del moves[answer.request_id]
        if not moves:
            del self._unanswered[viewer]
        return Answer(answer.request_id, answer.seq, refusal)

    def _final(self, refusal: Refused, viewer: Viewer, pending: _Subscription | _Move) -> Refused | None:
        """None for a transient refusal, whose request is repeated until the retry time runs out."""
        now = time.monotonic()
        pending.failing_since = pending.failing_since or now
        if refusal.reason not in _TRANSIENT or now - pending.failing_since > self._patience:
            return refusal
        self._repeats.append((now + _REPEAT_SECONDS, viewer, pending))
        return None

    def _new_part(
        self, viewer: Viewer, subscription: _Subscription, message: pb.PlayResponse, answered: bool
    ) -> Update:
        # After a change of cursor, updates from the old one may still come: too far ahead, or seen already.
        after, events = subscription.cursor, message.events
        last = events[-1].seq if events else message.prompt.seq
        if not last or last < after or last - len(events) > after:
            return _NOTHING
        update = update_from_wire(message)
        if last - len(events) < after:
            entries = [entry for entry in update.entries if entry.seq > after]
            receipts = [receipt for receipt in update.receipts if receipt.seq > after]
            update = attrs.evolve(update, entries=entries, receipts=receipts)
        if viewer in self._unanswered:  # or the caller would move twice; the answer brings the prompt again
            update = without_moves(update)
        repeated = update.prompt in (None, subscription.prompt)
        subscription.cursor, subscription.failing_since = last, None
        if update.view or (update.prompt and not subscription.views):
            subscription.prompt = update.prompt
        return _NOTHING if repeated and not (update.entries or answered) else update

    def _newly_finished(self, message: pb.RelayResponse) -> Iterator[GameSummary]:
        seen = {} if self._finished is None else self._finished
        for game in map(summary_from_wire, message.finished):
            if (key := (game.game_id, game.created)) not in seen:
                seen[key] = None
                yield game
        if len(seen) > 2 * _FINISHED_KEPT:
            self._finished = dict.fromkeys(list(seen)[-_FINISHED_KEPT:])
