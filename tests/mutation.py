"""The last step of `make mutation`: it fails if the tests caught under 95% of the faults that mutmut tried."""

import json
import sys

from tests.needs import ROOT

if __name__ == "__main__":
    counts = json.loads((ROOT / "build/mutants/mutmut-cicd-stats.json").read_text())
    caught = counts["killed"] + counts["timeout"] + counts["segfault"]
    tried = caught + counts["survived"] + counts["no_tests"] + counts["suspicious"]
    print(f"The tests caught {caught} of {tried} faults.")
    sys.exit(not tried or caught < 0.95 * tried)
