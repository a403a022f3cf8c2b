"""Judging a log's events again, one entry at a time.

The state follows the log, right or wrong, so that one fault is one finding. Results come from the cards.
"""

from collections import Counter

import attrs

from referee.audit.finding import Fault, Finding
from referee.audit.hand_report import HandReport
from referee.audit.log.clocks import ClockJudge
from referee.audit.log.order import (
    EARLY,
    Late,
    by_an_empty_seat,
    false_cover,
    needing_a_sequel,
    not_the_sequel,
    out_of_place,
)
from referee.audit.plays import BadCard, bad_card, renege_finding
from referee.audit.sheet import ScoreSheet, hand_result
from referee.engine.check import check
from referee.engine.claims import trick_winners
from referee.engine.events import (
    CardPlayed,
    CardsShown,
    Dealt,
    Ending,
    Event,
    GameEnded,
    HandScored,
    HandThrownIn,
    TrickWon,
)
from referee.engine.moves import Move
from referee.engine.outcome import move_in
from referee.engine.refusals import Reason, Refused
from referee.engine.scoring import scoring_rule
from referee.engine.seats import SEATS, Seat
from referee.engine.state import OVER, State
from referee.log.codec import TYPE_NAMES, event_to_json
from referee.log.deals import false_secret, false_shuffle, misdeal
from referee.log.entries import Entry
from referee.log.events import (
    LastHandCalled,
    LogEvent,
    PlayerAway,
    PlayerJoined,
    SeatReplaced,
    SecretRevealed,
    TableEvent,
    TimedOut,
)
from referee.log.order import Due, next_step
from referee.log.table import Table, advance

_RULE_OF = {
    "auction_won": "BID-6",
    "hand_thrown_in": "BID-5",
    "kitty_taken": "KITTY-1",
    "kitty_sported": "KITTY-4",
    "joker_set_aside": "JOKER-5",
    "play_started": "PLAY-1",
    "trick_won": "PLAY-4",
    "cards_shown": "CLAIM-1",
    "hand_scored": "SCORE-1",
    "game_ended": "END-2",
}


class _Lost(Exception):
    """After this entry there is no telling what the log means."""


class _OpenHand:
    def __init__(self, before: State, dealt: Dealt) -> None:
        self.before, self.dealt = before, dealt
        self.events: list[Event] = []
        self.seqs: list[int] = []
        self.by_bot: set[int] = set()
        self.winners: list[Seat] = []
        self.bad_cards: list[tuple[int, BadCard]] = []
        self.movers: dict[Seat, list[str]] = {seat: [] for seat in SEATS}
        """The id of the seat's player at each of its moves."""

    def players(self, table: Table) -> dict[Seat, str]:
        """A seat that has made no move goes to whoever sits there now."""
        ids = {
            seat: max(dict.fromkeys(movers), key=movers.count) if movers else _player_id(table, seat)
            for seat, movers in self.movers.items()
        }
        return {seat: player_id for seat, player_id in ids.items() if player_id}


class LogJudge:
    def __init__(self, first: Entry) -> None:
        """Raises `Malformed` unless the entry opens a game."""
        self.table = advance(None, first.event)
        self.sheet = ScoreSheet(self.table.game.rules, self.table.opening.score)
        self.findings: list[Finding] = []
        self.hands: list[HandReport] = []
        self.lost_at: int | None = None
        self.moves = self.shuffles = 0
        self.timeouts: list[Seat] = []
        self.covered: Counter[Seat] = Counter()
        """The moves that a bot made for each seat while its player was away."""
        self.sent_away: list[PlayerAway] = []
        """By the clock, or at another player's request."""
        self.host: PlayerJoined | None = None
        """A host who has sat down stays one who played, even after giving the seat away."""
        self._previous: LogEvent = first.event
        self._hand: _OpenHand | None = None
        self._clocks = ClockJudge(first)
        self._late: Late | None = None
        self._ending = False
        """A secret came out in mid-hand, so only the game's end may follow."""

    def take(self, entry: Entry) -> None:
        if self.lost_at is not None:
            return
        event = entry.event
        try:
            step = next_step(self.table)
            if step is None or (step is Due.DEAL and self._may_precede_the_deal(event)):
                self._while_waiting(entry)
            elif step is Due.DEAL:
                self._deal(entry)
            elif step is Due.SECRET:
                self._secret(entry)
            else:
                self._outcome(entry, step)
        except _Lost:
            self.lost_at = entry.seq
            return
        self._clocks.take(self.table, entry)
        self.table, self._previous = advance(self.table, event), event
        if self._hand is not None and not isinstance(event, TableEvent):
            self._hand.events.append(event)
            self._hand.seqs.append(entry.seq)

    def _may_precede_the_deal(self, event: LogEvent) -> bool:
        # A pause waits for no empty seat, but emptying one and filling it again may be one append.
        if isinstance(event, PlayerJoined):
            return self._previous == SeatReplaced(event.seat)
        return isinstance(event, LastHandCalled)  # the round's time may run out with a hand's last card

    def finish(self) -> None:
        self._close_hand()
        end = self.table.game.sheet.end
        # A ruling may undo an end by the score, but not a resignation.
        if end is not None and end.reason in EARLY:
            self.sheet.end(end.reason, end.winner)
        elif end is not None and end.reason is Ending.LAST_HAND:
            self.sheet.end(end.reason, self.sheet.score.leader)
        self.findings.sort(key=lambda finding: finding.seq or 0)

    @property
    def in_mid_append(self) -> bool:
        """Whether the server would have written more before it stopped to wait."""
        return self._ending or self._late is not None or next_step(self.table) is not None

    def _find(self, seq: int, reason: str, rule: str, message: str, **more: object) -> None:
        hand = self.table.game.hand.number or None
        self.findings.append(attrs.evolve(Finding(reason, rule, message, hand, seq=seq), **more))  # type: ignore[arg-type]

    def _lost(
        self, entry: Entry, message: str, reason: str = Fault.OUT_OF_ORDER, rule: str = "LOG-7"
    ) -> _Lost:
        self._find(entry.seq, reason, rule, message)
        return _Lost()

    def _while_waiting(self, entry: Entry) -> None:
        event, table, late = entry.event, self.table, self._late
        timed_out = type(late) is TimedOut
        if late and (fault := not_the_sequel(table, event, late)):
            raise self._lost(entry, fault)
        if self._ending and not isinstance(event, GameEnded):
            raise self._lost(entry, "The hand's secret is out, so the game must end here.")
        if not timed_out and (empty := by_an_empty_seat(table, event)):
            message = f"{TYPE_NAMES[type(event)]} is logged for {empty.word}, but that seat is empty."
            self._find(entry.seq, Fault.OUT_OF_ORDER, "LOG-7", message, seat=empty)
        move = move_in(event)
        if move is not None:
            self._late, seat = None, move[0]
            self.moves += 1
            if self._hand:
                self._hand.movers[seat].append(_player_id(table, seat))
            if timed_out or table.away or table.is_bot(seat):
                self._note_cover(entry, seat, timed_out)
            if refusal := check(table.game, *move):
                self._refused(entry, refusal, *move)
            return
        if table.game.phase is OVER:
            raise self._lost(entry, "The game is over, so no entry may follow.")
        if fault := out_of_place(table, event, timed_out):
            raise self._lost(entry, fault)
        self._check_time(entry)
        if isinstance(event, SecretRevealed):
            self._secret(entry)
            self._ending = True
            return
        if isinstance(event, GameEnded) and table.secret_due:
            self._find(entry.seq, Fault.BAD_SECRET, "LOG-5", "The game ends without its last deal's secret.")
        self._ending, self._late = False, needing_a_sequel(table, event)
        if isinstance(event, TimedOut):
            self.timeouts.append(event.seat)
        elif isinstance(event, PlayerAway) and (event.by_clock or event.by_seat):
            self.sent_away.append(event)
        elif isinstance(event, PlayerJoined) and event.seat is table.host_seat:
            self.host = event

    def _note_cover(self, entry: Entry, seat: Seat, timed_out: bool) -> None:
        """For a move that may be a bot's."""
        table = self.table
        self.covered[seat] += seat in table.away
        if self._hand and (timed_out or table.is_played_by_a_bot(seat)):
            self._hand.by_bot.add(len(self._hand.events))
        if fault := false_cover(table, entry.event, seat, timed_out):
            self._find(entry.seq, Fault.OUT_OF_ORDER, "LOG-8", fault, seat=seat)

    def _check_time(self, entry: Entry) -> None:
        if fault := self._clocks.fault(self.table, entry):
            raise self._lost(entry, fault[1], rule=fault[0])

    def _refused(self, entry: Entry, refusal: Refused, seat: Seat, move: Move) -> None:
        game, event = self.table.game, entry.event
        where: dict[str, object] = {"seat": seat}
        in_play = isinstance(event, CardPlayed) and refusal.reason != Reason.WRONG_PHASE
        if in_play:
            assert isinstance(event, CardPlayed) and game.hand.contract and self._hand
            number, ranking = len(game.tricks) + 1, game.hand.contract.ranking
            bad = bad_card(refusal, game.rules, ranking, game.holdings[seat], game.trick, event, number)
            if bad.renege:
                self._hand.bad_cards.append((entry.seq, bad))  # its proof is a later card
                return
            where |= {"trick": number, "card": event.card}
        message = f"{seat.word}'s move '{move}' should have been refused: {refusal.message}"
        self._find(entry.seq, refusal.reason, refusal.rule, message, **where)
        # Play can go on from a lead out of turn, but from no other move out of its place.
        if refusal.reason in (Reason.WRONG_PHASE, Reason.NOT_YOUR_TURN) and not (in_play and not game.trick):
            raise _Lost

    def _outcome(self, entry: Entry, right: Event) -> None:
        event = entry.event
        if event is not right and event != right:
            self._wrong_outcome(entry, right)
        if self._hand and isinstance(right, TrickWon):
            self._hand.winners.append(right.seat)
        elif self._hand and isinstance(right, CardsShown):
            self._hand.winners += trick_winners(self.table.game)[len(self._hand.winners) :]

    def _wrong_outcome(self, entry: Entry, right: Event) -> None:
        event, name = entry.event, TYPE_NAMES[type(right)]
        if type(event) is not type(right):
            raise self._lost(entry, f"The entry {_kind(right)} is due here, not {_kind(event)}.")
        logged, due = event_to_json(event), event_to_json(right)
        wrong = [key for key in due | logged if logged.get(key) != due.get(key)]
        message = " ".join(
            f"The log gives the {_in_words(key)} of {_kind(right)} as {_in_words(logged.get(key))}, "
            f"but the rules give {_in_words(due.get(key))}."
            for key in wrong
        )
        reason = Fault.WRONG_OUTCOME
        if isinstance(right, TrickWon) or "books" in wrong:
            reason = Fault.WRONG_BOOKS
        elif {"points", "score"}.intersection(wrong):
            reason = Fault.WRONG_POINTS
        where = {"trick": right.trick} if isinstance(right, TrickWon) else {}
        rule = _RULE_OF[name]
        if reason is Fault.WRONG_POINTS and isinstance(right, HandScored):
            rule = scoring_rule(right.made)
        self._find(entry.seq, reason, rule, message, **where)
        if not isinstance(right, TrickWon | HandScored | GameEnded):
            raise _Lost

    def _deal(self, entry: Entry) -> None:
        dealt, game = entry.event, self.table.game
        if not isinstance(dealt, Dealt):
            raise self._lost(entry, f"The next deal is due here, not {_kind(dealt)}.")
        if fault := misdeal(game, dealt):
            self._find(entry.seq, Fault.BAD_DEAL, *fault, hand=game.hand.number + 1)
            raise _Lost
        self._check_time(entry)
        self._close_hand()
        self._hand = _OpenHand(game, dealt)

    def _secret(self, entry: Entry) -> None:
        revealed, table, hand = entry.event, self.table, self._hand
        if not isinstance(revealed, SecretRevealed):
            raise self._lost(
                entry, "The hand is over, but its secret is withheld.", Fault.BAD_SECRET, "LOG-5"
            )
        assert hand is not None
        if fault := false_secret(table, revealed):
            self._find(entry.seq, Fault.BAD_SECRET, "LOG-5", fault)
            if revealed.hand != hand.dealt.hand:
                raise _Lost
            return
        given = revealed.hand <= table.opening.given_deals
        if fault := false_shuffle(hand.before, hand.dealt, revealed.secret, table.entropy, given=given):
            self._find(hand.seqs[0], Fault.BAD_DEAL, "LOG-6", fault)
        elif not given:
            self.shuffles += 1

    def _close_hand(self) -> None:
        hand, game = self._hand, self.table.game
        if hand is None:
            return
        number, contract = game.hand.number, game.hand.contract
        if hand.bad_cards:
            tricks = [*(trick.plays for trick in game.tricks), game.trick]
            later = {play.card: trick for trick, plays in enumerate(tricks, 1) for play in plays}
            for seq, bad in hand.bad_cards:
                self.findings.append(attrs.evolve(renege_finding(bad, number, later), seq=seq))
        reneges = [bad.renege for _, bad in hand.bad_cards if bad.renege]
        result = hand_result(game.rules, contract, hand.winners, reneges)
        thrown_in = contract is None and any(isinstance(event, HandThrownIn) for event in hand.events)
        self.sheet.enter(number, contract, result, thrown_in=thrown_in)
        self.hands.append(
            HandReport(
                number=number,
                dealer=game.hand.dealer,
                contract=contract,
                thrown_in=thrown_in,
                trick_winners=tuple(hand.winners),
                books=result.books,
                points=result.points,
                ruling=result.ruling,
                score=self.sheet.score,
                before=hand.before,
                events=tuple(hand.events),
                seqs=tuple(hand.seqs),
                by_bot=frozenset(hand.by_bot),
                players=hand.players(self.table),
            )
        )
        self._hand = None


def _player_id(table: Table, seat: Seat) -> str:
    player = table.players.get(seat)
    return player.player_id if player else ""


def _kind(event: LogEvent) -> str:
    return f"'{TYPE_NAMES[type(event)].replace('_', ' ')}'"


def _in_words(value: object) -> str:
    """A field of an entry, for a sentence."""
    if isinstance(value, dict):
        return ", ".join(f"{key} {_in_words(each)}" for key, each in value.items())
    if isinstance(value, list):
        return " ".join(map(_in_words, value)) or "none"
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    return str(value).replace("_", " ")
