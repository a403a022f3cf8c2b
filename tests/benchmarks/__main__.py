"""Runs benchmarks, and ends with one JSON line of their figures. docs/performance.md says what they mean."""

import argparse
import json
from importlib import import_module

import psutil

USUAL = ("engine", "audit", "tally", "service", "scale")
FURTHER = ("fairness", "match", "memory", "postgres", "solver")

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
parser.add_argument("only", nargs="?", choices=USUAL + FURTHER, help=f"default: {', '.join(USUAL)}")
parser.add_argument("--rounds", type=int, default=9, choices=range(1, 10), metavar="1..9")
arguments = parser.parse_args()

figures = {}
psutil.cpu_times_percent()
for name in [arguments.only] if arguments.only else USUAL:
    figures |= import_module(f"tests.benchmarks.{name}").measure(arguments.rounds)
# On a virtual machine, time that the host gave to others. It swamps the latencies first.
figures["cpu_stolen_percent"] = psutil.cpu_times_percent().steal
print(json.dumps(figures))
