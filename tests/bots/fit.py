"""Fits the bot's weights from nothing. See docs/bot.md.

The bot plays itself. Wherever the weights choose a card, each card in question is played out to the end of the
hand. A regression then finds the weights that best predict which card takes more books.
"""

import argparse
import re
from pathlib import Path

import numpy as np

from referee import Game, Phase, Rules, Team
from referee.bots import advise_card, choose
from referee.bots import weights as committed
from referee.bots.choices import column_of
from referee.bots.memory import Memory
from tests.bots.sides import FITTED

PRESETS = ("standard", "classic")
ROWS = [(kind, fact) for kind, facts in committed.WEIGHTS.items() for fact in facts]
COLUMNS = 6
# Each round plays with the weights from the one before. The early ones play badly, so they are short.
ROUNDS = (0.04, 0.16, 0.8)
# Pulls a weight with little evidence towards 0, and towards the same fact's weight in the other columns.
RIDGE, LIKENESS = 20, 0.5


class Evidence:
    """The normal equations of a least-squares fit, one set for each column."""

    def __init__(self):
        self.squares = np.zeros((COLUMNS, len(ROWS), len(ROWS)))
        self.products = np.zeros((COLUMNS, len(ROWS)))

    def add(self, column, choices, books):
        facts = np.array(
            [[each.facts.get(fact, 0) * (each.kind == kind) for kind, fact in ROWS] for each in choices]
        )
        facts = facts - facts.mean(axis=0)  # only the differences between the choices matter
        self.squares[column] += facts.T @ facts
        self.products[column] += facts.T @ books

    def weights(self):
        """In hundredths of a book."""
        alike = LIKENESS + (1 - LIKENESS) * np.eye(COLUMNS)
        matrix = RIDGE * np.kron(np.linalg.inv(alike), np.eye(len(ROWS)))
        for column, squares in enumerate(self.squares):
            block = slice(column * len(ROWS), (column + 1) * len(ROWS))
            matrix[block, block] += squares
        solved = np.linalg.solve(matrix, self.products.ravel()).reshape(COLUMNS, -1)
        solved *= self.squares.diagonal(axis1=1, axis2=2) > 1e-9  # a fact that never told two cards apart
        table = {kind: {} for kind in committed.WEIGHTS}
        for (kind, fact), row in zip(ROWS, solved.T, strict=True):
            table[kind][fact] = tuple(round(100 * float(weight)) for weight in row)
        return table


def books_after(game, card, weights, known):
    """North and South's books if this card is played. Many lines meet again, so `known` keeps their results."""
    game, passed = game.copy(), []
    game.move(game.turn, card)
    while not game.results:
        legal = game.legal_moves()
        if len(legal) == 1:
            game.move(game.turn, legal[0])
            continue
        view = game.view(game.turn)
        if not view.trick:
            played = sum(play.card.bit for trick in view.tricks for play in trick.plays)
            if (position := (played, view.turn, view.books.ns)) in known:
                books = known[position]
                break
            passed.append(position)
        game.move(game.turn, advise_card(Memory(view, game.turn, weights), legal).move)
    else:
        books = game.results[0].books.ns
    known.update(dict.fromkeys(passed, books))
    return books


def study_hand(game, weights, evidence):
    known = {}
    while not game.results:
        seat, view, legal = game.turn, game.view(game.turn), game.legal_moves()
        if game.phase is not Phase.PLAYING or len(legal) == 1:
            game.move(seat, choose(view, legal))
            continue
        memory = Memory(view, seat, weights)
        advice = advise_card(memory, legal)
        if len(advice.weighed) > 1:
            books = np.array([books_after(game, each.card, weights, known) for each in advice.weighed])
            evidence.add(column_of(memory), advice.weighed, books if seat.team is Team.NS else -books)
        game.move(seat, advice.move)


def fit(hands, seed):
    """The committed weights give only the names of the facts. The first round plays with every weight at 0."""
    evidence = Evidence()
    for number, share in enumerate(ROUNDS, 1):
        weights, count = evidence.weights(), round(hands * share)
        print(f"Round {number} of {len(ROUNDS)}: {count:,} hands", flush=True)
        for hand in range(count):
            game = Game(Rules.preset(PRESETS[hand % len(PRESETS)]), seed=f"fit {seed} {number} {hand}")
            study_hand(game, weights, evidence)
    return evidence.weights()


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
    parser.add_argument("--hands", type=int, default=14_000, help="hands to learn from (default: 14000)")
    parser.add_argument("--seed", type=int, default=0, help="picks the deals (default: 0)")
    options = parser.parse_args()
    FITTED.parent.mkdir(exist_ok=True)
    FITTED.write_text(module_text(fit(options.hands, options.seed)))
    print(f"Wrote {FITTED}. To adopt it, copy it to referee/bots/weights.py.")


if __name__ == "__main__":
    main()
