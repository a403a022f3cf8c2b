"""A match's result as data, and its sentences. `referee match` prints one or the other."""

from pathlib import Path
from typing import Any

from referee.match.outcomes import Replay
from referee.match.results import PairResult, Result, SideResult
from referee.match.terms import Terms

Json = dict[str, Any]


def result_json(result: Result, out: Path | None = None) -> Json:
    """`out` is the folder of the logs."""
    terms = result.terms
    pairs = [_pair_json(terms, pair, out) for pair in result.pairs]
    data: Json = {
        "rules": str(terms.rules),
        "seed": terms.seed,
        "unit": terms.unit,
        "finished": result.is_finished,
        "forfeit_cost": terms.largest_lead,
        "sides": [_side_json(side, out) for side in result.sides.values()],
        "pairs": pairs,
        "table": [{"name": side.name, "mean": mean} for side, mean in result.ranking()],
    }
    return pairs[0] | data if len(pairs) == 1 else data


def _pair_json(terms: Terms, pair: PairResult, out: Path | None) -> Json:
    sample = pair.sample
    return {
        "first": pair.first.name,
        "second": pair.second.name,
        "boards": sample.count,
        "mean": sample.mean if sample.count else None,
        "interval": sample.interval and list(sample.interval),
        "verdict": pair.verdict,
        "sentence": _sentence(terms, pair),
        "swings": [
            {"board": swing.board, "swing": swing.points, "replays": _replays(swing.replays, out)}
            for swing in pair.swings
        ],
    }


def _sentence(terms: Terms, pair: PairResult) -> str:
    first, second = pair.first.name, pair.second.name
    match pair.verdict:
        case "first":
            return f"{first} is stronger than {second}."
        case "second":
            return f"{second} is stronger than {first}."
        case "within-margin":
            return f"{first} and {second} are less than {terms.margin} {measure(terms.unit)} apart."
        case "too-close":
            return f"{first} and {second} are too close to tell apart."
        case "too-few":
            return f"{first} and {second} have played too few boards to tell."


def measure(unit: str) -> str:
    """What a mean counts."""
    return "net wins a game" if unit == "game" else "points a hand"


def _side_json(result: SideResult, out: Path | None) -> Json:
    counts = result.counts
    return {
        "name": result.side.name,
        "contracts_bid": counts.bid,
        "contracts_made": counts.made,
        "forced_bid": counts.forced,
        "forced_made": counts.forced_made,
        "moves": counts.moves,
        "seconds_per_move": counts.seconds / counts.moves if counts.moves else None,
        "refused_moves": counts.refused,
        "timeouts": result.forfeits["timeout"],
        "forfeits": result.forfeits.total(),
        "faults": [
            {
                "kind": kind,
                "forfeits": result.forfeits[kind],
                "board": outcome.board,
                "what": outcome.fault.what,
                "output": outcome.fault.output,
                "replays": _replays([outcome.replay] if outcome.replay else [], out),
            }
            for kind, outcome in result.first_faults.items()
            if outcome.fault
        ],
    }


def _replays(replays: list[Replay], out: Path | None) -> list[Json]:
    return [{"file": str(out / each.file), "hand": each.hand} for each in replays] if out else []
