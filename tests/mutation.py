"""For `make mutation`: a pytest plugin, and the last step, which fails if the tests caught under 95% of the faults."""

import json
import sys

from tests.needs import ROOT


def pytest_runtest_setup():
    """An answer that was cached before a fault was planted would hide it."""
    for name, module in sys.modules.items():
        if name.startswith("referee.engine."):
            for each in vars(module).values():
                if hasattr(each, "cache_clear"):
                    each.cache_clear()


if __name__ == "__main__":
    counts = json.loads((ROOT / "build/mutants/mutmut-cicd-stats.json").read_text())
    caught = counts["killed"] + counts["timeout"] + counts["segfault"]
    tried = caught + counts["survived"] + counts["no_tests"] + counts["suspicious"]
    print(f"The tests caught {caught} of {tried} faults.")
    sys.exit(not tried or caught < 0.95 * tried)
