"""Learns to beat random players in about a minute, with NumPy alone.

    python learner.py
    referee match python:learner:choose random

The policy is linear: an action's score is a weighted sum of the observation. It is trained by REINFORCE, which
makes the actions of a hand more likely if the hand went better than usual, and less likely if it went worse.
"""

import random
import sys
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from referee.env import ACTIONS, FIELDS, Observation, env, player

Vector = NDArray[np.float32]
WEIGHTS = Path("learner.npy")
LEARNING_RATE = 0.002
rng = random.Random(0)


def features(observation: Observation) -> Vector:
    """The auction, the contract, the hand and the trick. The later fields would only slow this learner down."""
    return observation["observation"][: FIELDS["played"].start]


def draw(scores: Vector) -> tuple[int, Vector]:
    """Picks a place in `scores`, and gives the chance that each had. With equal scores, it plays at random."""
    chances = np.exp(scores - scores.max())
    chances /= chances.sum()
    return rng.choices(range(len(scores)), chances.tolist())[0], chances


def train(hands: int) -> Vector:
    table = env(bots="EW", bot=lambda view, legal: rng.choice(legal))
    table.reset(seed=0)
    weights = np.zeros((len(ACTIONS), len(features(table.observe("N")))), np.float32)
    usual = 0.0
    for _ in range(hands):
        table.reset()
        decisions = []
        for _ in table.agent_iter():
            observation, reward, over, _, _ = table.last()
            if over:
                table.step(None)
                continue
            assert observation is not None
            seen, legal = features(observation), observation["action_mask"].nonzero()[0]
            picked, chances = draw(weights[legal] @ seen)
            gradient = -chances  # of the logarithm of the picked action's chance, by each score
            gradient[picked] += 1
            decisions.append((legal, gradient, seen))
            table.step(legal[picked])
        for legal, gradient, seen in decisions:
            weights[legal] += np.outer(LEARNING_RATE * (reward - usual) * gradient, seen)
        usual += 0.01 * (reward - usual)
    return weights


@cache
def saved_weights() -> Vector:
    weights: Vector = np.load(WEIGHTS)
    return weights


def policy(observation: Observation) -> int:
    legal = observation["action_mask"].nonzero()[0]
    picked, _ = draw(saved_weights()[legal] @ features(observation))
    return int(legal[picked])


choose = player(policy)

if __name__ == "__main__":
    np.save(WEIGHTS, train(int(sys.argv[1]) if len(sys.argv) > 1 else 15_000))
    print(f"Saved {WEIGHTS}.")
