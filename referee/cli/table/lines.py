"""The game line by line: for a pipe, a screen reader or a small window."""

import sys
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue

from rich.text import Text

from referee.cli.story import cards_text, show, trick_text
from referee.cli.table.session import Session, command_in
from referee.engine.cards import Card
from referee.engine.moves import Discards

_RECENT_LINES = 12
_LONGEST_LINE = 4096
_WAIT_SECONDS = 0.5


class TypedLines:
    """Standard input, whose next line can be awaited while the table goes on. Its end is the empty text."""

    def __init__(self) -> None:
        self._coming: SimpleQueue[str] | None = None
        self._next: str | None = None

    def peek(self, wait: float) -> str | None:
        if self._next is None:
            if self._coming is None:
                self._coming = coming = SimpleQueue[str]()
                threading.Thread(target=lambda: coming.put(_read_line()), name="input", daemon=True).start()
            with suppress(Empty):
                self._next, self._coming = self._coming.get(timeout=wait), None
        return self._next

    def take(self) -> str:
        while (line := self.peek(_WAIT_SECONDS)) is None:
            continue
        self._next = None
        return line


def _read_line() -> str:
    # Past the buffer, because Python cannot exit while a thread holds its lock.
    source = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    try:
        return source.readline(_LONGEST_LINE).decode(sys.stdin.encoding or "utf-8", "replace")
    except OSError:  # the terminal was closed
        return ""


def play_by_lines(session: Session, typed: TypedLines) -> None:
    """A move is taken only when one is due, so moves can be piped in. The end of the input is `quit`."""
    show(f"You sit {session.seat.word}. Type help for the commands.", *list(session.story)[-_RECENT_LINES:])
    waiting = ""
    while not (session.left or session.over):
        if (session.legal or session.away) and not session.behind:
            _ask(session, typed)
            continue
        if session.absences:
            _offer_cover(session, typed)
        session.receive(_WAIT_SECONDS)
        status = f"{session.status()} {session.absence_notice()}".strip()
        if not session.behind and status != waiting:
            show(*filter(None, [waiting := status]))
        while session.behind:
            show(*session.step()[0])
    while session.offers_rematch and not session.left:
        if (status := f"{session.status()} Press Enter to leave.") != waiting:
            show(Text(waiting := status, "bold"))
        if typed.peek(_WAIT_SECONDS) is not None:
            _submit(session, typed.take())


def _offer_cover(session: Session, typed: TypedLines) -> None:
    """A person gets an answer to any line. In a pipe, a move waits for its turn."""
    line = typed.peek(0)
    if line is not None and (sys.stdin.isatty() or command_in(line) in ("cover", "quit")):
        _submit(session, typed.take() or "quit")


def _submit(session: Session, line: str) -> str:
    """Gives the move that the reply offers, if any."""
    reply = session.submit(line)
    show(*reply.page, *filter(None, [reply.notice + " Press Enter to take it." * bool(reply.offer)]))
    return reply.offer


def _ask(session: Session, typed: TypedLines) -> None:
    show(*_position(session), *filter(None, [session.absence_notice()]))
    session.announce_turn()
    offer = ""
    while (session.legal or session.away) and not session.left:
        clock = f" ({session.turn_clock})" if session.turn_clock else ""
        show(Text(session.status() + clock, "bold"))
        print("> ", end="", flush=True)
        line = typed.take()
        if not (line and sys.stdin.isatty()):
            print()
        if not line:
            session.left = True
            return
        offer = _submit(session, line if line.strip() else offer)
        session.receive()
        if session.behind and not session.to_confirm:
            return


def _position(session: Session) -> list[Text | str]:
    view, legal = session.view, session.legal
    if not (view.hand and legal):
        return []
    lines: list[Text | str] = ["", f"Score: {view.score}."]
    if view.contract is not None:
        lines[-1] += f" {view.contract.bidder.word} plays {view.contract}. Books: {view.books}."
    if session.round_clock:
        lines[-1] += f" {session.round_clock.capitalize()}."
    if view.trick:
        lines.append(Text.assemble("This trick: ", trick_text(view.trick)))
    lines.append(Text.assemble("Your hand: ", cards_text(view.hand)))
    if not isinstance(legal, Discards) and isinstance(legal[0], Card):
        lines.append(Text.assemble("You may play: ", cards_text(card for card in view.hand if card in legal)))
    return lines
