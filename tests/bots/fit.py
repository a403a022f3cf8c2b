"""Fits the bot's weights from nothing. See docs/bot.md."""

import argparse
import re
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from rich.progress import track
from scipy.optimize import minimize
from scipy.special import softmax

from referee import Suit
from referee.bots import weights as committed
from tests.bots.playouts import study_deal
from tests.bots.sides import FITTED

ROWS = [(kind, fact) for kind, facts in committed.WEIGHTS.items() for fact in facts]
COLUMNS = 6
# Each round plays with the weights from the one before. The early ones play badly, so they are short.
ROUNDS = (0.01, 0.04, 0.15, 0.8)
# Without a penalty the weights grow until they fit the luck of the playouts. These were chosen on held-out hands.
SCORE_PENALTY, WEIGHT_PENALTY = 180, 1.2


def fit_column(decisions):
    """The weights with the best expected gain, if each card is played with the softmax of its score.

    A regression on the gains does worse: it spends the weights on how bad the bad cards are.
    """
    shape = len(decisions), len(Suit)  # a decision has at most one card of each suit
    facts, gains, offered = np.zeros((*shape, len(ROWS))), np.zeros(shape), np.zeros(shape, bool)
    for index, decision in enumerate(decisions):
        rows = np.array([facts_of(choice) for choice in decision.choices])
        facts[index, : len(rows)] = rows - rows.mean(axis=0)  # only the differences between cards matter
        gains[index, : len(rows)] = decision.gains
        offered[index, : len(rows)] = True
    facts = facts.reshape(-1, len(ROWS))
    penalty = SCORE_PENALTY * facts.T @ facts / len(decisions) + WEIGHT_PENALTY * np.eye(len(ROWS))
    # In these units the penalty is the same in every direction, so the search ends soon, and at one point.
    units = np.linalg.inv(np.linalg.cholesky(penalty)).T
    facts = facts @ units
    regrets = np.max(gains, axis=1, keepdims=True, where=offered, initial=-np.inf) - gains

    def loss_and_gradient(weights):
        chances = softmax(np.where(offered, (facts @ weights).reshape(shape), -np.inf), axis=1)
        expected = (chances * regrets).sum(axis=1, keepdims=True)
        gradient = facts.T @ (chances * (regrets - expected)).ravel()
        return expected.sum() + weights @ weights / 2, gradient + weights

    return units @ minimize(loss_and_gradient, np.zeros(len(ROWS)), jac=True, method="L-BFGS-B", tol=0).x


def facts_of(choice):
    return [choice.facts.get(fact, 0) if kind == choice.kind else 0 for kind, fact in ROWS]


def weights_from(decisions):
    """The committed weights give only the names of the facts. With no decisions, every weight is 0."""
    columns = np.zeros((COLUMNS, len(ROWS)))
    for column in {decision.column for decision in decisions}:
        columns[column] = fit_column([each for each in decisions if each.column == column])
    table = {kind: {} for kind in committed.WEIGHTS}
    for (kind, fact), row in zip(ROWS, columns.T, strict=True):
        table[kind][fact] = tuple(round(100 * float(weight)) for weight in row)
    return table


def fit(deals, seed, map_deals=map):
    decisions, first = [], 0
    for number, share in enumerate(ROUNDS, 1):
        study = partial(study_deal, seed=seed, weights=weights_from(decisions))
        batch = range(first, first + round(deals * share))
        for found in track(map_deals(study, batch), f"Round {number} of {len(ROUNDS)}", len(batch)):
            decisions += found
        first = batch.stop
    return weights_from(decisions)


def module_text(table):
    """referee/bots/weights.py with these weights in it."""
    lines = []
    for kind, facts in table.items():
        lines += [
            f'    "{kind}": {{',
            *(f'        "{fact}": {row},' for fact, row in facts.items()),
            "    },",
        ]
    head = re.match(r".*?^WEIGHTS.*?\n", Path(committed.__file__).read_text(), re.DOTALL | re.MULTILINE)[0]
    return head + "\n".join([*lines, "}\n"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=120_000, help="deals to learn from (default: 120000)")
    parser.add_argument("--seed", type=int, default=0, help="picks the deals (default: 0)")
    parser.add_argument("--jobs", type=int, help="processes that play (default: one for each core)")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        weights = fit(options.deals, options.seed, partial(pool.map, chunksize=50))
    FITTED.parent.mkdir(exist_ok=True)
    FITTED.write_text(module_text(weights))
    print(f"Wrote {FITTED}. To adopt it, copy it to referee/bots/weights.py.")


if __name__ == "__main__":
    main()
