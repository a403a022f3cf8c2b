"""A match's result on a terminal. It is drawn from the same data that `--json` prints."""

import shlex
from collections.abc import Iterator

from rich.text import Text

from referee.cli.terminal import columns
from referee.match.output import Json, measure
from referee.narration import printable


def report_lines(data: Json) -> Iterator[Text | str]:
    if not data["finished"]:
        yield from ("The match was stopped. This is the result so far.", "")
    for pair in data["pairs"]:
        yield Text(printable(pair["sentence"]), "bold")
        if pair["boards"]:
            yield printable(_figures(pair, data["unit"]))
    if len(data["pairs"]) > 1 and data["table"]:
        yield from ("", f"Each row's lead over each column, in {measure(data['unit'])}:")
        yield from _cross_table(data)
    yield ""
    yield from _side_table(data["sides"])
    for side in data["sides"]:
        for fault in side["faults"]:
            yield from ("", *_fault_lines(data, side["name"], fault))
    if swings := data.get("swings"):
        yield from ("", "The largest swings, over both seatings:", *_swing_lines(data, swings))
    yield ""
    yield printable(
        f"Rules: {data['rules']}. For the same boards again, add --seed {shlex.quote(data['seed'])}"
    )


def _figures(pair: Json, unit: str) -> str:
    low, high = pair["interval"] or (0, 0)
    style = "+.3f" if 0 < high - low < 0.05 else "+.2f"  # or a long match's interval would seem to touch 0
    interval = f" (95% interval {low:{style}} to {high:{style}})" if pair["interval"] else ""
    boards = _counted(pair["boards"], "board")
    text = f"Over {boards}, the lead of {pair['first']} is {pair['mean']:{style}} {measure(unit)}{interval}."
    if unit == "game":
        text += f" It won {(1 + pair['mean']) / 2:.1%} of the games, if a draw counts as half a win."
    return text


def _counted(count: int, unit: str) -> str:
    return f"{count:,} {unit}{'s' * (count != 1)}"


def _cross_table(data: Json) -> list[Text]:
    leads = {}
    for pair in (pair for pair in data["pairs"] if pair["boards"]):
        leads[pair["first"], pair["second"]] = f"{pair['mean']:+.2f}"
        leads[pair["second"], pair["first"]] = f"{0 - pair['mean']:+.2f}"
    names = [row["name"] for row in data["table"]]
    rows = [
        [
            place,
            printable(row["name"]),
            f"{row['mean']:+.2f}",
            *(leads.get((row["name"], n), "") for n in names),
        ]
        for place, row in enumerate(data["table"], 1)
    ]
    return columns([["", "Side", "Average", *range(1, len(names) + 1)], *rows], "><>" + ">" * len(names))


def _side_table(sides: list[Json]) -> list[Text]:
    keys = ("contracts_bid", "contracts_made", "refused_moves", "timeouts", "forfeits")
    rows = [
        [
            printable(side["name"]),
            *(f"{side[key]:,}" for key in keys),
            f"{side['seconds_per_move'] * 1000:,.3f} ms" if side["moves"] else "",
        ]
        for side in sides
    ]
    heading = ["Side", "Contracts", "Made", "Refused moves", "Timeouts", "Forfeits", "Time a move"]
    return columns([heading, *rows], "<>>>>>>")


def _fault_lines(data: Json, name: str, fault: Json) -> Iterator[str]:
    count = _counted(fault["forfeits"], data["unit"])
    cost = "" if data["unit"] == "game" else f", at {data['forfeit_cost']} points each"
    yield printable(f"On board {fault['board']}, {name} {fault['what']}.")
    yield f"Faults of this kind made it forfeit {count}{cost}."
    yield from output_lines(fault["output"])
    yield from (f"  {_replay_command(each)}" for each in fault["replays"])


def output_lines(output: str) -> list[str]:
    return (
        ["Its output ended:", *(f"  | {printable(line)}" for line in output.splitlines())] if output else []
    )


def _swing_lines(data: Json, swings: list[Json]) -> Iterator[str]:
    unit = "game" if data["unit"] == "game" else "point"
    for swing in swings:
        gainer = data["first"] if swing["swing"] > 0 else data["second"]
        yield printable(f"  Board {swing['board']}: {_counted(abs(swing['swing']), unit)} to {gainer}")
        yield from (f"    {_replay_command(each)}" for each in swing["replays"])
    if not swings[0]["replays"]:
        yield "To replay them, keep the logs with --out DIR."


def _replay_command(replay: Json) -> str:
    hand = ["--hand", str(replay["hand"])] if replay["hand"] else []
    return printable(shlex.join(["referee", "replay", replay["file"], *hand]))
