"""Each logged game once: a game may be exported early and late, or loaded and saved under a new id."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from referee.standings.games import LeftOut, Played


def distinct_logs(logs: Sequence[Played]) -> tuple[list[Played], list[LeftOut]]:
    """Of the copies of one game the fullest counts. If they disagree, none does."""
    exports = defaultdict(list)
    for log in sorted(logs, key=_fullest_first):
        exports[log.title].append(log)
    kept, left_out = [], []
    histories: dict[Hashable, Played] = {}
    for fullest, *others in exports.values():
        if odd := next((log for log in others if _history(log) not in _stages(fullest)), None):
            left_out += [
                LeftOut(log.file, "conflict", _difference(fullest, odd)) for log in (fullest, *others)
            ]
            continue
        # Saving drops the players and the host's deals. Logs that have either are games of their own,
        # since bots may play the same boards alike at two tables.
        saved = fullest.hands and not (fullest.players or fullest.hands[0].given)
        if saved and (original := histories.get(_history(fullest))):
            left_out += [repeat(log, original) for log in (fullest, *others)]
            continue
        kept.append(fullest)
        left_out += [repeat(log, fullest) for log in others]
        for stage in _stages(fullest):
            histories.setdefault(stage, fullest)
    return kept, left_out


def repeat(copy: Played, counted: Played, advice: str = "") -> LeftOut:
    return LeftOut(copy.file, "repeat", f"It is the same game as {counted.file}.{advice}")


def _difference(one: Played, other: Played) -> str:
    hands = zip(one.hands, other.hands, strict=False)
    number = next((first.number for first, second in hands if first.history != second.history), None)
    where = f"hand {number}" if number else "how the game ended"
    return f"{one.file} and {other.file} have one game id, but differ in {where}. Audit both with the server's key."


def _fullest_first(log: Played) -> tuple[int, int, bool, bool, bool, str]:
    scored = sum(hand.points is not None for hand in log.hands)
    given = any(hand.given for hand in log.hands)
    return -len(log.hands), -scored, log.ending is None, not log.players, not given, log.file


def _history(log: Played) -> Hashable:
    return _stages(log)[-1]


def _stages(log: Played) -> list[Hashable]:
    """A fingerprint of each point at which the game could have been saved, up to where this log stops."""
    so_far = hash(log.rules)
    stages: list[Hashable] = [so_far]
    for hand in log.hands:
        stages.append(so_far := hash((so_far, frozenset(hand.deal.items()))))
        if hand.points is not None:
            stages.append(so_far := hash((so_far, hand.history)))
    return [*stages, (so_far, log.ending, log.winner)] if log.ending else stages
