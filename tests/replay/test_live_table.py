"""Claims, concessions and a bot's moves, in the terminal and as a record."""

import pytest

from referee.audit import audit
from referee.engine.events import Claimed, Conceded
from referee.replay.record import typed_record
from referee.replay.steps import OPEN, books_so_far, replays
from referee.replay.terminal import table_lines
from tests.replay.replayed import claimed, conceded, covered


def last_hand(server):
    log = audit(server.export())
    assert log.verdict == "clean", log.summary
    return log, list(replays(log))[-1]


@pytest.mark.parametrize(
    ("story", "kind", "words"),
    [(claimed, Claimed, "claims the rest."), (conceded, Conceded, "concedes the rest.")],
)
def test_a_hand_that_was_stopped_has_all_its_books_and_is_the_same_as_a_record(story, kind, words):
    log, replayed = last_hand(story())
    hand = replayed.hand
    step, stop = next((at, event) for at, event in enumerate(hand.events) if isinstance(event, kind))
    assert books_so_far(replayed.moments(OPEN)[step].state) == hand.books

    before, at, after = (
        "\n".join(table_lines(replayed, step + by, stop.seat.partner, ())) for by in (-1, 0, 1)
    )
    assert words not in before
    assert f"Stopped   {stop.seat.word} {words}" in at
    hidden = ["?" in text.partition("\nNorth  ")[2].partition("\nKitty")[0] for text in (at, after)]
    assert hidden == [True, False]

    record = audit(typed_record(log, [replayed]))
    assert (record.verdict, record.hands[0].books, record.score) == ("clean", hand.books, hand.score)
    assert stop in record.hands[0].events


def test_the_moves_of_a_bot_are_told_from_those_of_its_seats_player():
    log, replayed = last_hand(covered())
    by_bots = "North: the bid; East: trick 2 and trick 3; West: every move"
    assert f"By a bot  {by_bots}" in table_lines(replayed, len(replayed.seqs) - 1, None, ())
    assert f"Event {replayed.seqs[1]}: North" in (at_the_bid := "\n".join(table_lines(replayed, 1, None, ())))
    assert "A bot made this move." in at_the_bid
    assert "By a bot  North: the bid\n" in at_the_bid
    assert "bot" not in "\n".join(table_lines(replayed, 0, None, ()))

    text = typed_record(log, [replayed])
    assert f"# By a bot. {by_bots}.\n" in text
    assert audit(text).hands[0].to_json() == replayed.hand.to_json()
