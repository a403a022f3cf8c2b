"""mypy holds the writers to the schema. This holds what they write to it, once it is JSON."""

import json

import pytest
from pydantic import ConfigDict, TypeAdapter

from referee.replay.schema import Case, SharedScene, ViewerScene
from referee.worker.audits import answer
from tests.replay import replayed

CASES = TypeAdapter(list[Case], config=ConfigDict(extra="forbid", strict=True))


@pytest.mark.parametrize(
    "name",
    ["RENEGE", "FORGOTTEN", "STOPPED", "CLAIMED", "TRICKSTER", "TWO_QUESTIONS", "EVENING", "SUBSTITUTE"],
)
def test_a_replay_fits_the_schema_and_has_the_reports_findings(name):
    head, replay, _ = answer(getattr(replayed, name).encode(), replay=True, solve=name == "CLAIMED")
    CASES.validate_json(f"[{replay}]")
    case, report = json.loads(replay), json.loads(head)["report"]
    for hand in case["hands"]:
        assert hand["shared"].keys() == SharedScene.__required_keys__
        assert all(view.keys() == ViewerScene.__required_keys__ for view in hand["views"].values())
    if "game" not in case:
        for finding in case["findings"]:
            del finding["at"]
        assert case["findings"] == report["findings"]
