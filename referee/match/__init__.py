"""`referee match`: sides play the same boards from both sides of the table. See docs/match.md."""
