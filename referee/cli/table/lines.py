"""The game line by line: for a pipe, a screen reader, a small window or Windows."""

import sys

from rich.text import Text

from referee.cli.story import cards_text, show, trick_text
from referee.cli.table.sitting import Sitting
from referee.engine.cards import Card
from referee.engine.moves import Discards

_RECALLED = 12
_LONGEST_LINE = 4096


def play_by_lines(sitting: Sitting) -> None:
    """It reads only when the player is to move or away, so moves can be piped in. The end of the input is `quit`."""
    show(f"You sit {sitting.seat.word}. Type help for the commands.", *list(sitting.story)[-_RECALLED:])
    waiting = ""
    while not (sitting.left or sitting.over):
        if (sitting.legal or sitting.away) and not sitting.behind:
            _ask(sitting)
            continue
        sitting.receive(0.5)
        if not sitting.behind and (status := sitting.status()) != waiting:
            show(*filter(None, [waiting := status]))
        while sitting.behind:
            show(*sitting.step()[0])


def _ask(sitting: Sitting) -> None:
    show(*_position(sitting))
    offer = ""
    while (sitting.legal or sitting.away) and not sitting.left:
        clock = f" ({sitting.turn_clock})" if sitting.turn_clock else ""
        show(Text(sitting.status() + clock, "bold"))
        print("> ", end="", flush=True)
        line = sys.stdin.buffer.readline(_LONGEST_LINE).decode(sys.stdin.encoding or "utf-8", "replace")
        if not (line and sys.stdin.isatty()):
            print()
        if not line:
            sitting.left = True
            return
        reply = sitting.say(line if line.strip() else offer)
        offer = reply.offer
        show(*reply.page, *filter(None, [reply.notice + " Press Enter to take it." * bool(offer)]))
        sitting.receive()
        if sitting.behind and not sitting.in_doubt:
            return


def _position(sitting: Sitting) -> list[Text | str]:
    view, legal = sitting.view, sitting.legal
    if not (view.hand and legal):
        return []
    lines: list[Text | str] = ["", f"Score: {view.score}."]
    if view.contract is not None:
        lines[-1] += f" {view.contract.bidder.word} plays {view.contract}. Books: {view.books}."
    if sitting.round_clock:
        lines[-1] += f" {sitting.round_clock.capitalize()}."
    if view.trick:
        lines.append(Text.assemble("This trick: ", trick_text(view.trick)))
    lines.append(Text.assemble("Your hand: ", cards_text(view.hand)))
    if not isinstance(legal, Discards) and isinstance(legal[0], Card):
        lines.append(Text.assemble("You may play: ", cards_text(card for card in view.hand if card in legal)))
    return lines
