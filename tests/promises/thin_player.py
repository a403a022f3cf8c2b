"""A program written against 1.0.0: `thin_player.py SERVER INVITE`. It plays the first legal move."""

import sys

from referee.client import Client

with Client(sys.argv[1]) as client, client.play(client.join_game(sys.argv[2])) as table:
    for view in table.turns():
        table.move(view.prompt.legal_moves[0])
print(table.end.reason, table.hands_checked)
