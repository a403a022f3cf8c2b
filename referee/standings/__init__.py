"""Many games added up: who won, who bid, and whether anybody's cards were too good for chance.

`files` -> reports -> `games` -> `teams` (who is who) -> `copies` (each game once) -> `totals` -> `ranking`
"""

from referee.standings.answers import Answers
from referee.standings.ranking import parse_order
from referee.standings.roster import read_roster
from referee.standings.standings import Standings

__all__ = ["Answers", "Standings", "parse_order", "read_roster"]
