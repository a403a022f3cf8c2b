"""A person at a table: what has been shown so far, and what comes of each line that is typed. It draws nothing."""

import difflib
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from queue import Empty, SimpleQueue
from typing import NamedTuple, cast

from rich.text import Text

from referee.bots import advise
from referee.cli.story import Story, absences, games_won_text, seats_text
from referee.cli.table import pages
from referee.cli.table.typed_moves import question, read
from referee.cli.terminal import ring_bell
from referee.client import Client, Ticket
from referee.engine.events import (
    BidMade,
    CardPlayed,
    CardsShown,
    Declared,
    HandScored,
    HandThrownIn,
    TrickWon,
)
from referee.engine.moves import CLAIM, CONCEDE, Discards, Move
from referee.engine.notation import parse_seat, plain
from referee.engine.refusals import Malformed, Reason, Refused
from referee.engine.seats import Seat
from referee.engine.state import BETWEEN_HANDS, OVER, WAITING
from referee.engine.view import View, view_of
from referee.log.events import LogEvent
from referee.narration import printable
from referee.protocol import READY, RESIGN, CallReason, GameView, TableMove, Update

_PAGES = {
    "score": pages.score_page,
    "tricks": pages.tricks_page,
    "rules": pages.rules_page,
}
_ALIASES = {
    "?": "hint",
    "exit": "quit",
    "leave": "quit",
    "scores": "score",
    "last": "tricks",
    "bids": "tricks",
}
_COMMANDS = ("hint", "quit", "resign", "away", "back", "cover", "rematch", "help", *_PAGES)
_POLL_SECONDS = 1
_CONFIRMATIONS: dict[TableMove, str] = {
    RESIGN: "Resign? Your team loses the game.",
    CONCEDE: "Concede? The other team takes every trick that is left.",
}
# How long each is left in view, in units of the pace.
_PAUSES = {BidMade: 1, CardPlayed: 1, TrickWon: 1, Declared: 2, CardsShown: 6, HandThrownIn: 3, HandScored: 6}


class Reply(NamedTuple):
    notice: str = ""
    offer: str = ""
    """A move for the player to take or leave."""
    page: Sequence[Text] = ()
    refused: bool = False


def command_in(line: str) -> str | None:
    word = plain(line).lstrip("/:")
    word = "cover" if word.startswith("cover ") else _ALIASES.get(word, word)
    return word if word in _COMMANDS else None


def _time(seconds: int) -> str:
    hours, rest = divmod(seconds, 3600)
    return f"{hours} h {rest // 60} min" if hours else f"{rest // 60}:{rest % 60:02}"


class Session:
    """The server's bots move at once, so events wait in a backlog and are shown one by one."""

    def __init__(self, client: Client, who: Ticket | str, *, bell: bool) -> None:
        self._client, self._who, self._bell = client, who, bell
        self.watch = client.watch_game(who, views=True)
        self.story: deque[Text] = deque(maxlen=200)
        self.left = self.wants_rematch = False
        self._accepted: Sequence[Seat] = ()
        self._closed = threading.Event()
        self._announced: object = None
        self.to_confirm: TableMove | None = None
        """A move that is made only if the player says yes."""
        self._narrator = Story()
        self._backlog: deque[LogEvent | GameView] = deque()
        self._updates: SimpleQueue[Update | Exception] = SimpleQueue()
        self._answered, self._skew = 0, timedelta()
        for update in self.watch:  # the past needs no pace
            self._take(update)
            if update.view is not None:
                self.server_view: GameView = update.view
                break
        self.view: View = self.server_view
        """As far as the events have been shown. With no backlog, it is `server_view`."""
        assert self.server_view.seat is not None
        self.seat = self.server_view.seat
        self.catch_up()
        threading.Thread(target=self._listen, name="watch", daemon=True).start()

    def _listen(self) -> None:
        try:
            for update in self.watch:
                self._updates.put(update)
        except Exception as error:
            self._updates.put(error)
            return
        # No stream tells of a rematch. A failure here must not keep the finished game's log from being saved.
        with suppress(Exception):
            while self.server_view.games_won is not None and not self._closed.is_set():
                self._accepted = self._client.get_rematch(self._who).accepted
                self._closed.wait(_POLL_SECONDS)

    def close(self) -> None:
        self._closed.set()
        self.watch.close()

    def announce_turn(self) -> None:
        """Rings the bell, once for each turn."""
        turn = self.view.hand_number, self.view.phase, len(self.view.tricks)
        if self._bell and self.legal and turn != self._announced:
            self._announced = turn
            ring_bell()

    def _take(self, update: Update) -> None:
        self._backlog.extend(entry.event for entry in update.entries)
        if update.view is not None:
            self._backlog.append(update.view)
            self._skew = update.view.server_time - datetime.now(UTC)

    def receive(self, wait: float = 0) -> None:
        """Takes what the server has sent. Raises whatever ended the watch."""
        try:
            while True:
                update, wait = self._updates.get(timeout=wait), 0
                if isinstance(update, Exception):
                    raise update
                self._take(update)
        except Empty:
            return

    @property
    def behind(self) -> bool:
        return bool(self._backlog)

    def step(self) -> tuple[list[Text], float]:
        """Shows one more event. Gives its sentences, and the pause after it, in units of the pace."""
        lines: list[Text] = []
        pause = 0
        if not isinstance(event := self._backlog[0], GameView):
            self._backlog.popleft()
            lines, pause = self._narrator.tell(event), _PAUSES.get(type(event), 0)
            assert self._narrator.table is not None
            self.view = view_of(self._narrator.table.game, self.seat)
            self.story.extend(lines)
            if isinstance(event, HandScored | HandThrownIn) and self.server_view.pause:
                pause = 0  # the table waits anyway
        while self._backlog and isinstance(view := self._backlog[0], GameView):
            self._backlog.popleft()
            self.view = self.server_view = view
        return lines, pause

    def catch_up(self) -> None:
        while self._backlog:
            self.step()

    @property
    def legal(self) -> Sequence[TableMove]:
        prompt = self.server_view.prompt
        return prompt.legal_moves if self.view is self.server_view and prompt.seq >= self._answered else ()

    @property
    def optional(self) -> Sequence[TableMove]:
        return self.server_view.prompt.optional_moves if self.legal else ()

    @property
    def away(self) -> bool:
        return self.seat in self.server_view.away and not (self.over or self.awaiting_own_move)

    @property
    def over(self) -> bool:
        return self.view.phase is OVER

    @property
    def offers_rematch(self) -> bool:
        return self.over and self.server_view.games_won is not None

    @property
    def absences(self) -> dict[Seat, str]:
        return {} if self.over else absences(self.server_view)

    def absence_notice(self) -> str:
        absent = self.absences
        command = "cover" if len(absent) == 1 else "cover and a seat"
        return f"{' '.join(absent.values())} Type {command} to have a bot step in." if absent else ""

    def _seconds_to(self, moment: datetime) -> int:
        return max(0, int((moment - self._skew - datetime.now(UTC)).total_seconds()))

    @property
    def turn_clock(self) -> str:
        """Of whoever is to move. The deadline includes that seat's bank."""
        prompt = self.server_view.prompt
        if prompt.deadline is None or self.view is not self.server_view or self.away:
            return ""
        left = self._seconds_to(prompt.deadline)
        bank = self.server_view.banks.get(prompt.turn, 0) // 1000 if prompt.turn else 0
        if left < bank:
            return f"{_time(left)} left in the bank"
        return f"{_time(left - bank)} + {_time(bank)} in the bank" if bank else f"{_time(left)} left"

    @property
    def round_clock(self) -> str:
        if self.over:
            return ""
        if self.server_view.last_hand:
            return "last hand"
        ends = self.server_view.round_ends
        return f"last hand in {_time(self._seconds_to(ends))}" if ends else ""

    def status(self) -> str:
        view = self.view
        if self.to_confirm:
            return f"{_CONFIRMATIONS[self.to_confirm]} Type yes or no."
        if self.over:
            result = "You win!" if view.winner is self.seat.team else "The game is over."
            return f"{result} {self._rematch_offer()}" if self.offers_rematch else result
        if self.watch.reconnecting:
            return "The connection is lost. Trying again; your seat is safe."
        if self.away:
            table = self._narrator.table
            was_sent = table is not None and self.seat in table.sent_away
            why = "The table could not wait, so a bot plays for you." if was_sent else "You are away."
            return f"{why} Type back to play on."
        if CLAIM in self.optional:
            return "Your turn. You may type claim: the rest are yours."
        if self.legal:
            return question(self.legal)
        if view.phase is WAITING:
            free = [seat.word for seat in self.seat.clockwise if seat not in self.server_view.players]
            waiting = f"Waiting for {', '.join(free) or 'the deal'}"
            if self._narrator.table and self._narrator.table.opening.rematch_of:
                return " ".join([f"{waiting} to accept the rematch.", *games_won_text(self.server_view)])
            return f"{waiting}."
        if view.phase is BETWEEN_HANDS:
            return "Waiting for the next deal."
        return f"Waiting for {view.turn.word}." if view.turn not in (None, self.seat) and view.turn else ""

    def _rematch_offer(self) -> str:
        accepted = [f"Accepted so far: {seats_text(self._accepted)}."] if self._accepted else []
        return " ".join([*games_won_text(self.server_view), "Type rematch to play again.", *accepted])

    def submit(self, line: str) -> Reply:
        if move := self.to_confirm:
            self.to_confirm = None
            return self._send(move) if plain(line) in ("y", "yes") else Reply("You play on.")
        match command := command_in(line):
            case "quit":
                self.left = True
            case "hint":
                return self._hint()
            case "resign":
                self.to_confirm = None if self.over else RESIGN
            case "away" | "back":
                return self._set_away(command == "away")
            case "cover":
                return self._cover(plain(line).partition(" ")[2])
            case "rematch" if self.offers_rematch:
                self.left = self.wants_rematch = True
            case "rematch" if self.server_view.games_won is None:
                return Reply("This table was not set up for rematches.", refused=True)
            case "rematch":
                return Reply("A rematch has to wait until this game is over.", refused=True)
            case "help":
                return Reply(page=pages.help_page(hints=not self.server_view.no_hints))
            case str():
                return Reply(page=_PAGES[command](self.view))
            case None if self.offers_rematch and plain(line):
                return Reply("Type rematch, or press Enter to leave.", refused=True)
            case None if self.over:
                self.left = True
            case None:
                return self._move(line)
        return Reply()

    def _hint(self) -> Reply:
        if self.server_view.no_hints:
            return Reply("This game is played without hints.", refused=True)
        if not self.legal or self.legal[0] == READY:
            return Reply("A hint needs it to be your turn.")
        if CLAIM in self.optional:
            return Reply("Hint: claim. No card that is out can take a trick from you.", offer=str(CLAIM))
        advice = advise(self.server_view, cast("Sequence[Move]", self.legal))
        return Reply(f"Hint: {advice.move}. {advice.reason}", offer=str(advice.move))

    def _set_away(self, away: bool) -> Reply:
        try:
            self._client.set_away(self._who, away)
        except Refused as refusal:
            return Reply(printable(refusal.message), refused=True)
        self._answered = self._client.get_game(self._who).prompt.seq
        return Reply()

    def _cover(self, named: str) -> Reply:
        try:
            seats = [parse_seat(named)] if named else list(self.absences)
            if len(seats) != 1:
                which = (
                    f"Say which seat, as in cover {seats[0].word}."
                    if seats
                    else "Nobody is offline or overdue."
                )
                return Reply(which, refused=True)
            self._client.set_away(self._who, seat=seats[0])
        except (Refused, Malformed) as error:
            return Reply(printable(str(error)), refused=True)
        return Reply()

    def _move(self, line: str) -> Reply:
        legal = self.legal
        if not plain(line):
            forced = not isinstance(legal, Discards) and len(legal) == 1
            return self._send(legal[0]) if forced else Reply()
        try:
            move = read(line, self.view.phase, legal)
        except Malformed as error:
            words = (*_COMMANDS, *map(str, self.optional))
            near = ["quit"] if plain(line) == "q" else difflib.get_close_matches(plain(line), words, 1, 0.7)
            return Reply(f"Did you mean {near[0]}?" if near else printable(str(error)), refused=True)
        if move == RESIGN:  # however it was put, it is asked about first
            return self.submit("resign")
        if move == CONCEDE and move in self.optional:
            self.to_confirm = move
            return Reply()
        return self._send(move)

    def _send(self, move: TableMove) -> Reply:
        # The prompt on the screen, which is not always the latest.
        seq = None if move == RESIGN else self.server_view.prompt.seq
        try:
            made = self._client.make_move(self._who, move, expected_seq=seq)
        except Refused as refusal:
            if refusal.reason == CallReason.STALE_SEQ:
                return Reply("Play has moved on, so that move was not made.", refused=True)
            if not isinstance(refusal.reason, Reason):
                raise
            return Reply(printable(f"{refusal.message} (Rule {refusal.rule})"), refused=True)
        self._answered = made.entries[-1].seq
        return Reply()

    @property
    def awaiting_own_move(self) -> bool:
        """Whether a move has been accepted whose events are still to be shown."""
        return self.server_view.prompt.seq < self._answered
