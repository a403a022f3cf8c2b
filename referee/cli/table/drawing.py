"""The table as lines of text. It fits 80 columns by 24 rows, with the player's own seat at the bottom."""

from collections.abc import Collection, Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from referee.cli.story import cards_text, colour, face, trick_text
from referee.cli.table.session import Reply, Session
from referee.engine.cards import RANKS, Card
from referee.engine.moves import Discards
from referee.engine.seats import Seat
from referee.engine.state import BIDDING, PLAYING
from referee.engine.view import View
from referee.narration import printable
from referee.protocol import GameView

WIDTH, HEIGHT = 80, 24
_FELT, _SIDE = 45, 31
_WRAPPER = Console(width=WIDTH)


def wrapped(lines: Sequence[Text], width: int) -> list[Text]:
    return [part for line in lines for part in line.wrap(_WRAPPER, width)]


def table_lines(session: Session, reply: Reply, chosen: Collection[Card], height: int) -> list[Text]:
    """All but the last row, where the player types."""
    rule = Text("─" * WIDTH, "dim")
    top = [_heading(session), rule]
    for felt, side in zip(_felt(session), _facts(session), strict=True):
        top.append(Text.assemble(felt, (" │ ", "dim"), _cell(side, _SIDE + 1, "left")))
    top.append(rule)
    clock = f" ({session.turn_clock})" if session.turn_clock else ""
    status = session.status() + (" Press Enter to leave." if session.over else clock)
    said = [Text(status, "bold" if session.legal or session.to_confirm or session.over else "dim")]
    if absent := session.absence_notice():
        said.insert(0, Text(absent, "yellow"))
    if reply.notice:
        said.insert(0, Text(reply.notice, "red" if reply.refused else "cyan"))
    asked = [*wrapped(said, WIDTH - 2)[-5:], _keys(session)]
    asked = [Text()] * (3 - len(asked)) + asked
    hand = _hand(session, chosen) if session.view.hand else []
    room = height - 1 - len(top) - len(hand) - len(asked)
    story = wrapped(list(session.story)[-room:], WIDTH - 2)[-room:] if room > 0 else []
    story = [Text()] * (room - len(story)) + story
    return [*top, *(Text(" ") + line for line in (*story, *hand, *asked))]


def _keys(session: Session) -> Text:
    hint = [] if session.server_view.no_hints else ["hint"]
    words = ["←→ choose", *hint, *map(str, session.optional), "back" if session.away else "away", "score"]
    words += [] if session.optional else ["tricks", "rules"]  # there is no room for all
    return Text(" · ".join([*words, "help", "resign", "quit"]), "dim")


def _cell(text: Text | str, width: int, side: str = "center") -> Text:
    cell = Text.assemble(text)
    cell.truncate(width, overflow="ellipsis")
    cell.align("left" if side == "left" else "center", width)
    return cell


def _heading(session: Session) -> Text:
    view, team = session.view, session.seat.team
    goal = f"to {view.rules.target}" if view.rules.target else f"{view.rules.max_hands} hands"
    score = f"Score: you ({team}) {view.score[team]}, they {view.score[team.other]} · {goal} "
    hand = f"hand {view.hand_number}" if view.hand_number else ""
    title = " " + " · ".join(filter(None, ["Bid Whist", hand, session.round_clock or str(view.rules)]))
    return Text.assemble(_cell(title, WIDTH - len(score) - 1, "left"), " ", score, style="bold")


def _felt(session: Session) -> list[Text]:
    me, left, across, right = session.seat.clockwise
    name, front = _name_of(session), _before(session.view)
    half = _FELT // 2

    def pair(first: Text, second: Text) -> Text:
        return Text.assemble(_cell(first, half), " ", _cell(second, half))

    return [
        _cell(name[across], _FELT),
        _cell(front[across], _FELT),
        _cell("", _FELT),
        pair(name[left], name[right]),
        pair(front[left], front[right]),
        _cell(front[me], _FELT),
        _cell(name[me], _FELT),
    ]


def _mark(view: GameView, seat: Seat) -> str:
    marks = {" away": view.away, " offline": view.offline, " overdue": view.overdue}
    return next((mark for mark, seats in marks.items() if seat in seats), "")


def _name_of(session: Session) -> dict[Seat, Text]:
    names = {}
    for seat in session.seat.clockwise:
        player = session.server_view.players.get(seat)
        who = "empty" if player is None else printable(player.name) or ("bot" if player.bot else "")
        called = Text("you" if seat is session.seat else who)
        away = _mark(session.server_view, seat)
        called.truncate(12 - len(away), overflow="ellipsis")
        on_turn = session.view.turn is seat
        name = Text.assemble("▶ " * on_turn, seat.word, style="bold yellow" if on_turn else "bold")
        names[seat] = Text.assemble(name, f" ({called})" if called else "", (away, "cyan"))
    return names


def _before(view: View) -> dict[Seat, Text]:
    """What lies before each seat: its bid, or its card. A finished trick stays until the next lead."""
    shown = {seat: Text() for seat in Seat}
    if view.trick or view.last_trick is None:
        plays, winner = view.trick, None
    else:
        plays, winner = view.last_trick
    for play in plays:
        shown[play.seat] = Text.assemble(
            "[ ", cards_text([play.card]), " ]", style="dim" if winner else "bold"
        )
    if winner is not None:
        shown[winner].append(" won")
    if not plays and view.phase is not PLAYING:
        shown |= {call.seat: Text(str(call.bid), "dim" if call.bid.is_pass else "") for call in view.auction}
    return shown


def _facts(session: Session) -> list[Text]:
    view, team = session.view, session.seat.team
    facts = [Text(f"Dealer: {view.dealer.word}" if view.dealer and view.hand_number else "")]
    if (contract := view.contract) is not None:
        bidders = "you need" if contract.bidder.team is team else "they need"
        order = "".join(card[0] for card in contract.ranking.sort(Card(rank + "S") for rank in RANKS))
        facts += [
            Text(str(contract), "bold"),
            Text(f"by {contract.bidder.word}; {bidders} {contract.books_needed}"),
            Text(f"Best first: {' '.join(order[:3])} … {' '.join(order[-2:])}", "dim"),
            Text(f"Books: you {view.books[team]}, they {view.books[team.other]}", "bold"),
        ]
        if view.last_trick is not None:
            facts += [
                Text(f"Last trick, to {view.last_trick.winner.word}:"),
                trick_text(view.last_trick.plays),
            ]
    elif view.winning_bid is not None:
        facts += [Text(str(view.winning_bid.bid), "bold"), Text(f"by {view.winning_bid.seat.word}")]
    elif view.phase is BIDDING:
        facts.append(Text("Bidding goes round once."))
    if view.kitty and view.last_trick is None:
        facts += [Text("The kitty was:"), cards_text(view.kitty)]
    return facts + [Text()] * (7 - len(facts))


def _hand(session: Session, chosen: Collection[Card]) -> list[Text]:
    """Legal cards are marked below, and the others dimmed. The marks do not rest on colour."""
    view, legal = session.view, session.legal
    playable = () if isinstance(legal, Discards) else [move for move in legal if isinstance(move, Card)]
    suit_of = view.contract.ranking.suit_of.__getitem__ if view.contract else lambda card: card.suit
    rows = [Text() for _ in range(5)]
    for _, suit in groupby(view.hand, suit_of):
        for card in suit:
            faded = bool(playable) and card not in playable
            edge = "bold yellow" if card in chosen else "dim" if faded else ""
            ink = f"{'dim' if faded else 'bold'} {colour(card)}"
            rows[0].append("╭──╮", edge)
            for row, corner in zip(rows[1:3], face(card), strict=True):
                row.append(Text.assemble(("│", edge), (f"{corner:<2}", ink), ("│", edge)))
            rows[3].append("╰──╯", edge)
            mark = " ▲▲ " if card in chosen else " ^^ " if card in playable else "    "
            rows[4].append(mark, edge if card in chosen else "green")
        for row in rows:
            row.append(" ")
    return rows
