"""The line that a report gives for a seat's unplayed cards must be read, and for that seat, in any layout."""

import pytest

from referee.audit import audit
from referee.engine.seats import SEATS, Seat
from tests.replay.replayed import CLAIMED, TRICKSTER

TRICKS = [
    (Seat(line[3]), line[6:].split()) for line in CLAIMED.splitlines() if line[0].isdigit()
]  # East leads each
LEFT = {Seat(line[5]): line[8:] for line in CLAIMED.splitlines() if line.startswith("Left")}
PLAIN = ("Ann", "Bo", "Cy", "Di")
INITIALS = ("Eve", "Will", "Nat", "Sam")
"""Each starts with another seat's letter."""


def led(who, mark=""):
    return [f"{at}. {who[leader]}: {' '.join(cards)}{mark}" for at, (leader, cards) in enumerate(TRICKS, 1)]


def labelled(who):
    rows = (" ".join(map("{}={}".format, map(who.get, leader.clockwise), cards)) for leader, cards in TRICKS)
    return ["Named first: leader", *(f"{at}. {row}" for at, row in enumerate(rows, 1))]


def table(who, gap):
    rows = [["Trick", *who.values()]]
    rows += [[str(at), *cards[3:], *cards[:3]] for at, (_, cards) in enumerate(TRICKS, 1)]
    return [gap.join(row) for row in rows]


def listed(who):
    return [f"Players: {', '.join(who.values())}"]


def seated(who):
    return [f"{seat.word}: {name}" for seat, name in who.items()]


LAYOUTS = {
    "letters": ("NESW", led),
    "letters on each card": ("NESW", labelled),
    "seats' words": ([seat.word for seat in SEATS], led),
    "columns of seats": ("NESW", lambda who: table(who, "  ")),
    "listed names": (PLAIN, lambda who: listed(who) + led(who)),
    "seated names": (PLAIN, lambda who: seated(who) + led(who)),
    "names on each card": (PLAIN, lambda who: listed(who) + labelled(who)),
    "names above columns": (PLAIN, lambda who: table(who, "  ")),
    "names in a spreadsheet": (INITIALS, lambda who: table(who, ",")),
    "names between tabs": (INITIALS, lambda who: table(who, "\t")),
    "partners": (
        PLAIN,
        lambda who: ["Players: Ann & Cy vs Bo & Di", "Clockwise: Ann, Bo, Cy, Di", *led(who)],
    ),
    "names with seats' initials": (INITIALS, lambda who: listed(who) + led(who)),
    "initials": ("EWNS", lambda who: [f"Players: {', '.join(INITIALS)}", "Letters: initials", *led(who)]),
    "one name": (("Eve", "East", "South", "West"), lambda who: ["Players: N=Eve", *led(who)]),
    "a name with a seat in it": (("Mr. West", "E", "S", "W"), lambda who: ["Players: N=Mr. West", *led(who)]),
    "one name twice": ("NESW", lambda who: ["Players: N=Dee, E=Dee, S=Cy, W=Di", *led(who)]),
    "names like cards": (("DJ", "Jack", "Kitty", "Trey"), lambda who: listed(who) + led(who)),
    "a substitute": (
        ("Ann", "Eve", "Cy", "Di"),
        lambda who: ["Players: Ann, Bo, Cy, Di", "Substitute: Eve for Bo", *led(who)],
    ),
}
OTHER_HAND = "Contract: {} 4 uptown spades\n1. ? ? ? ?\n"
PLACES = {
    "alone": "{hand}",
    "above another hand": "{hand}Hand 2\n{other}",
    "above another game": "Game 1\n{hand}Game 2\n{hand}",
}


def written(layout, *, claim, place="alone"):
    names, lines = LAYOUTS[layout]
    who = dict(zip(SEATS, names, strict=True))
    hand = [*lines(who), *[f"Claim: {who[Seat.E]}"] * claim]
    hand.insert(hand[0].startswith("Players"), f"Contract: {who[Seat.E]} 6 uptown hearts")
    return PLACES[place].format(hand="\n".join(hand) + "\n", other=OTHER_HAND.format(who[Seat.N]))


def with_cards_entered(text):
    """Returns the first game's report, once every seat that it asks about has been answered."""
    for _ in range(len(SEATS) + 1):
        report = audit(text)
        assert report.verdict != "unreadable", f"{text}\n{report.text()}"
        game = report.each_game()[0]
        if not game.hands[0].wanted:
            return game
        wanted = game.hands[0].wanted[0]
        assert wanted.held.count == 3 and all(card in wanted.possible for card in LEFT[wanted.seat].split())
        text += f"{wanted.before}{LEFT[wanted.seat]}{wanted.after}\n"
    raise AssertionError(f"The report still asks for cards:\n{text}")


def assert_held(game, seats):
    holdings = game.hands[0].before.holdings
    assert all(card in holdings[seat] for seat in map(Seat, seats) for card in LEFT[seat].split())


CASES = [(layout, "alone") for layout in LAYOUTS] + [
    (layout, place) for layout in ("letters", "names with seats' initials") for place in list(PLACES)[1:]
]


@pytest.mark.parametrize(("layout", "place"), CASES)
def test_the_cards_that_are_asked_for_clear_the_plays_that_were_open(layout, place):
    text = written(layout, claim=False, place=place)
    first = audit(text).each_game()[0]
    assert [each.seat for each in first.hands[0].wanted] == [Seat.N, Seat.S, Seat.W]
    game = with_cards_entered(text)
    assert (game.findings, game.open_plays) == ((), ())
    assert_held(game, "NSW")


@pytest.mark.parametrize(("layout", "place"), CASES)
def test_the_cards_that_are_asked_for_settle_a_claim(layout, place):
    game = with_cards_entered(written(layout, claim=True, place=place))
    assert [(each.reason, each.seat) for each in game.findings] == [("FALSE_CLAIM", Seat.E)]
    assert_held(game, "NE")


def test_an_export_has_no_line_for_them_and_a_seat_has_only_one():
    export = "".join(line for line in TRICKSTER.splitlines(True) if not line.startswith("[Deal "))
    report = audit(export + "HA H7 H2 C4\n")
    assert report.open_plays and not report.hands[0].wanted
    wanted, *_ = audit(written("letters", claim=False) + "Left N: KS\n").hands[0].wanted
    assert wanted.is_listed and (list(wanted.held), wanted.held.unknown) == (["KS"], 2)
