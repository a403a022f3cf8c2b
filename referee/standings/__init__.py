"""Many games added up: who won, who bid, and whether anybody's cards were too good for chance."""
