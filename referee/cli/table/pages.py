"""What a player can ask to see, beside the table."""

from rich.text import Text

from referee.cli.story import dead_cards, trick_line
from referee.cli.terminal import columns
from referee.engine.view import View
from referee.narration import signed
from referee.options.sheet import rule_sheet

_HELP = """\
Type a move and press Enter. Case does not matter.

  Bid       pass    4 uptown    4 up    5 low    4 nt
  Contract  spades    downtown hearts    up nt
  Discard   2c 3c 9d 10d jh qh
  Card      AS    10h    queen of clubs    BJ and LJ are the jokers
            A rank or a suit is enough if just one legal card fits.

  claim     Take the rest, when the table says that they are yours
  concede   As bidder, give up the rest of the hand. It asks first
  away      A bot plays for you until you type back
  cover     Have a bot play for somebody who is offline or overdue
  hint, ?   The bot's move, and why
  score     The score sheet
  tricks    This hand's bids and tricks
  rules     The rules of this table
  resign    Give up the game. It asks first
  rematch   When the game is over, play another if the table allows it
  quit      Leave, and keep your seat. So does Ctrl-C

The arrow keys and Tab step through the legal moves. In a discard, press
Space to keep a card and go on to the next. Enter skips the bots' pauses."""


def help_page(*, hints: bool) -> list[Text]:
    return [Text(line) for line in _HELP.splitlines() if hints or not line.startswith("  hint")]


def rules_page(view: View) -> list[Text]:
    return [Text(line) for line in rule_sheet(view.rules).splitlines()]


def score_page(view: View) -> list[Text]:
    if not view.results:
        return [Text(f"No hand has been scored. Score: {view.score}.")]
    rows: list[tuple[object, ...]] = [("Hand", "Bid", "Contract", "Books", "", "Points", "NS", "EW")]
    for each in view.results:
        contract = each.contract
        books = f"{each.books[contract.bidder.team]}/{contract.books_needed}"
        facts = (each.hand, contract.bidder, contract, books, "made" if each.made else "set")
        rows.append((*facts, signed(each.points), each.score.ns, each.score.ew))
    return columns(rows, "><<><<>>")


def tricks_page(view: View) -> list[Text]:
    bids = ", ".join(f"{call.seat} {call.bid}" for call in view.auction)
    tricks = (trick_line(number, trick) for number, trick in enumerate(view.tricks, 1))
    return [Text(f"Bids: {bids or 'none yet'}."), *dead_cards(view), *tricks]
