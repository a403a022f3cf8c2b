"""The game line by line: for a pipe, a screen reader or a small window."""

import sys

from rich.text import Text

from referee.cli.story import cards_text, show, trick_text
from referee.cli.table.session import Session
from referee.engine.cards import Card
from referee.engine.moves import Discards

_RECENT_LINES = 12
_LONGEST_LINE = 4096


def play_by_lines(session: Session) -> None:
    """It reads only when the player is to move or away, so moves can be piped in. The end of the input is `quit`."""
    show(f"You sit {session.seat.word}. Type help for the commands.", *list(session.story)[-_RECENT_LINES:])
    waiting = ""
    while not (session.left or session.over):
        if (session.legal or session.away) and not session.behind:
            _ask(session)
            continue
        session.receive(0.5)
        if not session.behind and (status := session.status()) != waiting:
            show(*filter(None, [waiting := status]))
        while session.behind:
            show(*session.step()[0])


def _ask(session: Session) -> None:
    show(*_position(session))
    offer = ""
    while (session.legal or session.away) and not session.left:
        clock = f" ({session.turn_clock})" if session.turn_clock else ""
        show(Text(session.status() + clock, "bold"))
        print("> ", end="", flush=True)
        line = sys.stdin.buffer.readline(_LONGEST_LINE).decode(sys.stdin.encoding or "utf-8", "replace")
        if not (line and sys.stdin.isatty()):
            print()
        if not line:
            session.left = True
            return
        reply = session.submit(line if line.strip() else offer)
        offer = reply.offer
        show(*reply.page, *filter(None, [reply.notice + " Press Enter to take it." * bool(offer)]))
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
