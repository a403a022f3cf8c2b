"""The fitter. Whether its weights play well is for `make fit-bot` to show."""

from pathlib import Path

import pytest

from referee.bots import weights
from referee.bots.advice import Choice

pytest.importorskip("numpy")
from tests.bots import fit


def test_it_writes_weights_as_they_are_committed():
    assert fit.module_text(weights.WEIGHTS) == Path(weights.__file__).read_text()


def test_it_finds_what_a_fact_is_worth():
    evidence = fit.Evidence()
    choices = [Choice("2S", "", "throw", {"length": length, "out": 5}) for length in (1, 21)]
    for luck in range(100):
        evidence.add(2, choices, [luck, luck + 6])
    throw = evidence.weights()["throw"]
    assert (throw["length"], throw["out"]) == ((0, 0, 30, 0, 0, 0), (0,) * 6)


def test_it_owes_nothing_to_the_committed_weights(monkeypatch):
    fitted = fit.fit(3, seed=0)
    for facts in weights.WEIGHTS.values():
        for fact, row in facts.items():
            monkeypatch.setitem(facts, fact, tuple(-weight for weight in row))
    assert fit.fit(3, seed=0) == fitted
    assert any(any(row) for facts in fitted.values() for row in facts.values())
