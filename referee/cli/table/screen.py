"""The game on a whole screen. The table moves on while the player types."""

import asyncio
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from rich.text import Text

from referee.cli.table.drawing import HEIGHT, WIDTH, table_lines, wrapped
from referee.cli.table.session import Reply, Session, command_in
from referee.cli.table.terminal_app import TerminalApp
from referee.engine.cards import Card
from referee.engine.moves import Discards
from referee.engine.notation import parse_cards
from referee.engine.refusals import Malformed
from referee.engine.state import DISCARDING, PLAYING

_TICK = 0.04
_LONGEST_LINE = 200
_TALLEST = 36


class Screen:
    def __init__(self, session: Session, pace: float) -> None:
        self._session, self._terminal = session, TerminalApp(self._rows)
        clock = session.server_view.clock
        # The clock runs while the last moves are being shown.
        self._pace = min(pace, clock.millis / 50_000) if clock else pace
        self._line, self._reply = "", Reply()
        self._offered = False
        """Whether the line is a hint or a choice by arrow, which typing replaces."""
        self._submitting = False
        self._page: Sequence[Text] = ()
        # A call can wait out an outage. On a thread, it leaves Ctrl-C working, and ends when the client closes.
        self._calls = ThreadPoolExecutor(1, "calls")

    def run(self) -> None:
        try:
            asyncio.run(self._terminal.run(self._play))
        finally:
            self._calls.shutdown(wait=False)

    async def _play(self) -> None:
        session, next_step, drawn = self._session, 0.0, None
        while not session.left:
            session.receive()
            while session.behind and time.monotonic() >= next_step:
                next_step = time.monotonic() + session.step()[1] * self._pace
                drawn = None
            session.announce_turn()
            if self._reply.offer and not session.legal:  # a clock has made the move
                self._line, self._reply = "", Reply()
            if (now := (session.turn_clock, session.round_clock, session.status())) != drawn:
                self._terminal.redraw()
                drawn = now
            for key in await self._terminal.keys(_TICK):
                if not session.left:
                    await self._press(key)
                drawn = None
                if key == "enter":
                    next_step = 0

    def _rows(self) -> list[Text]:
        lines, columns = self._terminal.size
        if self._page:
            more = len(self._page) >= lines
            keys = "Enter for more, any other key for the table" if more else "Press any key for the table"
            shown = list(self._page[: lines - 1])
            return [*shown, *[Text()] * (len(shown) < lines - 1), Text(keys, "reverse")]
        if columns < WIDTH or lines < HEIGHT:
            said = f"The table needs {WIDTH} columns and {HEIGHT} rows. Enlarge the window, or quit and use --plain."
            return [*wrapped([Text(said)], columns), Text(f"> {self._line}"[: columns - 1])]
        typed = Text.assemble((" > ", "bold"), self._line[-(WIDTH - 16) :], (" …" * self._submitting, "dim"))
        return [*table_lines(self._session, self._reply, self._chosen(), min(lines, _TALLEST)), typed]

    async def _press(self, key: str) -> None:
        if self._page:
            self._page = self._page[self._terminal.size.rows - 1 :] if key in ("enter", " ") else ()
            return
        offered, self._offered = self._offered, False
        match key:
            case "enter":
                await self._enter()
            case "next" | "previous":
                self._step_through(1 if key == "next" else -1)
            case "backspace":
                self._line = self._line[:-1]
            case "delete word":
                self._line = self._line[: self._line.rstrip().rfind(" ") + 1]
            case "clear":
                self._line = ""
            case "end of input":
                self._session.left = not self._line
            case _ if len(key) == 1:
                kept = "" if offered and key != " " else self._line
                self._line = (kept + key)[:_LONGEST_LINE]

    async def _enter(self) -> None:
        session = self._session
        # The cards of a refused discard stay on the line, so a command may come after them.
        if self._chosen() and command_in(last := self._line.split()[-1]):
            self._line = last
        if (session.behind or session.awaiting_own_move) and not (
            command_in(self._line) or session.to_confirm
        ):
            session.catch_up()  # no move is made on a table that the player has not seen
            return
        self._submitting = True
        self._terminal.redraw()
        reply = self._reply = await asyncio.wrap_future(self._calls.submit(session.submit, self._line))
        self._submitting = False
        # Six cards are a lot to type again.
        again = reply.refused and session.view.phase is DISCARDING and bool(self._chosen())
        self._line = f"{self._line.rstrip()} " if again else reply.offer
        self._offered = bool(reply.offer)
        self._page = wrapped(reply.page, self._terminal.size.columns)

    def _chosen(self) -> set[Card]:
        """The cards that the line names so far."""
        cards: set[Card] = set()
        if self._session.legal and self._session.view.phase in (DISCARDING, PLAYING):
            for words in (self._line, *self._line.split()):
                with suppress(Malformed):
                    cards.update(parse_cards(words))
        return cards

    def _step_through(self, step: int) -> None:
        """Puts the next legal move on the line. In a discard, it is the line's last card that changes."""
        legal, hand = self._session.legal, self._session.view.hand
        if not legal or self._session.to_confirm:
            return
        kept, current = "", self._line
        if isinstance(legal, Discards):
            kept, space, current = self._line.rpartition(" ")
            taken = kept.upper().split()
            choices = [str(card) for card in hand if card not in taken]
            kept += space
            if not current and taken and taken[-1] in hand:  # go on from the card just kept
                later = [card for card in hand[hand.index(Card(taken[-1])) :] if card not in taken]
                at = choices.index(later[0]) if later else 0
                choices = choices[at:] + choices[:at]
        else:
            choices = [str(move) for move in ([card for card in hand if card in legal] or legal)]
            self._offered = True
        lowered = [choice.lower() for choice in choices]
        at = lowered.index(current.lower()) + step if current.lower() in lowered else min(step, 0)
        self._line = kept + choices[at % len(choices)] if choices else kept
