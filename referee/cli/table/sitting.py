"""A person at a table: what has been shown so far, and what comes of each line that is typed. It draws nothing."""

import difflib
import threading
from collections import deque
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from queue import Empty, SimpleQueue
from typing import NamedTuple, cast

from rich.text import Text

from referee.bots import advise
from referee.cli.story import Story
from referee.cli.table import pages
from referee.cli.table.typed_moves import question, read
from referee.client import Client, Ticket
from referee.engine.events import BidMade, CardPlayed, Declared, HandScored, HandThrownIn, TrickWon
from referee.engine.moves import Discards, Move
from referee.engine.notation import plain
from referee.engine.refusals import Malformed, Reason, Refused
from referee.engine.state import BETWEEN_HANDS, OVER, WAITING
from referee.engine.view import View, view_of
from referee.log.events import LogEvent
from referee.narration import printable
from referee.protocol import READY, RESIGN, CallReason, GameView, TableMove, Update

_PAGES = {
    "help": pages.help_page,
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
_COMMANDS = ("hint", "quit", "resign", *_PAGES)
# How long each is left in view, in units of the pace.
_BEATS = {BidMade: 1, CardPlayed: 1, TrickWon: 1, Declared: 2, HandThrownIn: 3, HandScored: 6}


class Reply(NamedTuple):
    notice: str = ""
    offer: str = ""
    """A move for the player to take or leave."""
    page: Sequence[Text] = ()
    refused: bool = False


def command_in(line: str) -> str | None:
    word = plain(line).lstrip("/:")
    word = _ALIASES.get(word, word)
    return word if word in _COMMANDS else None


class Sitting:
    """The server's bots move at once, so events wait in a backlog and are shown one by one."""

    def __init__(self, client: Client, who: Ticket | str) -> None:
        self._client, self._who = client, who
        self.watch = client.watch_game(who, views=True)
        self.story: deque[Text] = deque(maxlen=200)
        self.resigning = self.left = False
        self._narrator = Story()
        self._backlog: deque[LogEvent | GameView] = deque()
        self._news: SimpleQueue[Update | Exception] = SimpleQueue()
        self._answered, self._skew = 0, timedelta()
        for update in self.watch:  # the past needs no pace
            self._take(update)
            if update.view is not None:
                self.served: GameView = update.view
                break
        self.view: View = self.served
        """As far as the events have been shown. With no backlog, it is `served`."""
        assert self.served.seat is not None
        self.seat = self.served.seat
        self.catch_up()
        threading.Thread(target=self._listen, name="watch", daemon=True).start()

    def _listen(self) -> None:
        try:
            for update in self.watch:
                self._news.put(update)
        except Exception as error:
            self._news.put(error)

    def _take(self, update: Update) -> None:
        self._backlog.extend(entry.event for entry in update.entries)
        if update.view is not None:
            self._backlog.append(update.view)
            self._skew = update.view.server_time - datetime.now(UTC)

    def receive(self, wait: float = 0) -> None:
        """Takes what the server has sent. Raises whatever ended the watch."""
        try:
            while True:
                news, wait = self._news.get(timeout=wait), 0
                if isinstance(news, Exception):
                    raise news
                self._take(news)
        except Empty:
            return

    @property
    def behind(self) -> bool:
        return bool(self._backlog)

    def step(self) -> tuple[list[Text], float]:
        """Shows one more event. Gives its sentences, and for how many beats it should stay in view."""
        lines: list[Text] = []
        beats = 0
        if not isinstance(event := self._backlog[0], GameView):
            self._backlog.popleft()
            lines, beats = self._narrator.tell(event), _BEATS.get(type(event), 0)
            assert self._narrator.table is not None
            self.view = view_of(self._narrator.table.game, self.seat)
            self.story.extend(lines)
            if isinstance(event, HandScored | HandThrownIn) and self.served.pause:
                beats = 0  # the table waits anyway
        while self._backlog and isinstance(served := self._backlog[0], GameView):
            self._backlog.popleft()
            self.view = self.served = served
        return lines, beats

    def catch_up(self) -> None:
        while self._backlog:
            self.step()

    @property
    def legal(self) -> Sequence[TableMove]:
        prompt = self.served.prompt
        return prompt.legal_moves if self.view is self.served and prompt.seq >= self._answered else ()

    @property
    def over(self) -> bool:
        return self.view.phase is OVER

    @property
    def seconds_left(self) -> int | None:
        """On the clock of whoever is to move."""
        deadline = self.served.prompt.deadline
        if deadline is None or self.view is not self.served:
            return None
        return max(0, int((deadline - self._skew - datetime.now(UTC)).total_seconds()))

    def status(self) -> str:
        view = self.view
        if self.resigning:
            return "Resign? Your team loses the game. Type yes or no."
        if self.over:
            return "You win!" if view.winner is self.seat.team else "The game is over."
        if self.watch.reconnecting:
            return "The connection is lost. Trying again; your seat is safe."
        if self.legal:
            return question(self.legal)
        if view.phase is WAITING:
            free = [seat.word for seat in self.seat.clockwise if seat not in self.served.players]
            return f"Waiting for {', '.join(free) or 'the deal'}."
        if view.phase is BETWEEN_HANDS:
            return "Waiting for the next deal."
        return f"Waiting for {view.turn.word}." if view.turn not in (None, self.seat) and view.turn else ""

    def say(self, line: str) -> Reply:
        if self.resigning:
            self.resigning = False
            return self._send(RESIGN) if plain(line) in ("y", "yes") else Reply("You play on.")
        match command := command_in(line):
            case "quit":
                self.left = True
            case "hint":
                return self._hint()
            case "resign":
                self.resigning = not self.over
            case str():
                return Reply(page=_PAGES[command](self.view))
            case None if self.over:
                self.left = True
            case None:
                return self._move(line)
        return Reply()

    def _hint(self) -> Reply:
        if not self.legal or self.legal[0] == READY:
            return Reply("A hint needs it to be your turn.")
        advice = advise(self.served, cast("Sequence[Move]", self.legal))
        return Reply(f"Hint: {advice.move}. {advice.reason}", offer=str(advice.move))

    def _move(self, line: str) -> Reply:
        legal = self.legal
        if not plain(line):
            forced = not isinstance(legal, Discards) and len(legal) == 1
            return self._send(legal[0]) if forced else Reply()
        try:
            move = read(line, self.view.phase, legal)
        except Malformed as error:
            near = difflib.get_close_matches(plain(line), _COMMANDS, 1, 0.7) or ["quit"] * (
                plain(line) == "q"
            )
            return Reply(f"Did you mean {near[0]}?" if near else printable(str(error)), refused=True)
        if move == RESIGN:  # however it was put, it is asked about first
            return self.say("resign")
        return self._send(move)

    def _send(self, move: TableMove) -> Reply:
        # The prompt on the screen, which is not always the latest.
        seq = None if move == RESIGN else self.served.prompt.seq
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
        return self.served.prompt.seq < self._answered
