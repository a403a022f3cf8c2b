"""Random play in `referee.env`, beside each of PettingZoo's own card games.

All are made by their `env()` and driven by the same loop: observe, pick an action from the mask, step. Resets and
the closing steps of finished agents are timed on both sides and counted on neither. PettingZoo's `env()` adds
wrappers that check each call, so the figure against its games without them is given too.
"""

import json
import random
import statistics
import time
from importlib import import_module

from referee.env import env

CARD_GAMES = ("hanabi_v5", "leduc_holdem_v4", "texas_holdem_v4", "texas_holdem_no_limit_v6")
ROUND_SECONDS = 0.2


def rate(table, seed):
    """Steps per second of CPU."""
    table.reset(seed=seed)
    choice, steps, start = random.Random(seed).choice, 0, time.process_time()
    while (spent := time.process_time() - start) < ROUND_SECONDS:
        table.reset()
        for _ in table.agent_iter():
            observation, _, terminated, truncated, _ = table.last()
            if terminated or truncated:
                table.step(None)
            else:
                table.step(choice(observation["action_mask"].nonzero()[0].tolist()))
                steps += 1
    return steps / spent


def measure(rounds: int = 9) -> dict[str, object]:
    wrapped = {name: import_module(f"pettingzoo.classic.{name}").env() for name in CARD_GAMES}
    tables = {
        "ours": env(),
        **wrapped,
        **{f"bare {name}": table.unwrapped for name, table in wrapped.items()},
    }
    rates = {name: [] for name in tables}
    for seed in range(rounds):
        for name, table in tables.items():
            rates[name].append(rate(table, seed))

    def fastest(names):
        return max(names, key=lambda name: statistics.median(rates[name]))

    def ratio(name):
        return round(statistics.median(a / b for a, b in zip(rates["ours"], rates[name], strict=True)), 2)

    peer = fastest(CARD_GAMES)
    return {
        "env_vs_pettingzoo": ratio(peer),
        "env_vs_pettingzoo_unwrapped": ratio(fastest(f"bare {name}" for name in CARD_GAMES)),
        "env_steps_per_second": round(statistics.median(rates["ours"])),
        "pettingzoo_steps_per_second": round(statistics.median(rates[peer])),
        "pettingzoo_fastest": peer,
    }


if __name__ == "__main__":
    print(json.dumps(measure()))
