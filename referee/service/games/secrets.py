"""What is stored beside a game's log, never in it. The JSON here is a stored format."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from attrs import field, frozen

from referee.dealing import Deal, SecretChain
from referee.engine.seats import Seat, Tally
from referee.protocol import Player


def players_to_json(players: Mapping[Any, Player]) -> dict[str, list[object]]:
    return {seat: [each.player_id, each.name, each.bot] for seat, each in players.items()}


def players_from_json(seats: Any) -> dict[Any, Player]:
    return {Seat(seat): Player(str(id), str(name), bool(bot)) for seat, (id, name, bot) in seats.items()}


def counts_from_json(fields: Any, name: str) -> dict[Seat, int]:
    return {Seat(seat): int(count) for seat, count in fields.get(name, {}).items()}


@frozen(repr=False)
class GameSecrets:
    chain: SecretChain
    deals: tuple[Deal, ...] = ()
    """Those that the host gave."""
    tokens: Mapping[str, str] = field(factory=dict)
    """The digest of each good token and invite, by `token_slot`."""
    names: Mapping[str, str] = field(factory=dict)
    """By seat and tenure, such as "N0", so that a past view has the names of its time."""
    bot_millis: int = 0
    """The bots' pause. It changes no result, so the log does not hold it."""
    reserved: Mapping[Seat, Player] = field(factory=dict)
    """A forgotten player's place is kept by a `Player` with no id, so that its invite cannot claim any."""
    seated: Mapping[str, Player] = field(factory=dict)
    """A copy of who sits where, so that a listing need not read the log."""
    games_won: Tally | None = None
    """Before this game, at the same table. None unless it allows rematches."""
    timeouts: Mapping[Seat, int] = field(factory=dict)
    absences: Mapping[Seat, int] = field(factory=dict)
    """Like `seated`, these two are copies for listings."""
    unreserved: tuple[str, ...] = ()
    """The ids whose reservations went to others. The digest of a request still covers their names."""
    forgotten: tuple[int, ...] = ()
    """The entries at which players joined who have since been forgotten. No index may take them up again."""

    def to_json(self) -> str:
        deals = [{"hands": d.hands, "kitty": d.kitty, "draw_order": d.draw_order} for d in self.deals]
        fields: dict[str, object] = {
            "root": self.chain.root.hex(),
            "deals": deals,
            "tokens": self.tokens,
            "names": self.names,
        }
        later = {
            "bot_millis": self.bot_millis,
            "reserved": players_to_json(self.reserved),
            "timeouts": self.timeouts,
            "absences": self.absences,
            "unreserved": self.unreserved,
            "forgotten": self.forgotten,
        }
        fields["seated"] = players_to_json(self.seated)
        if self.games_won is not None:
            fields["games_won"] = [self.games_won.ns, self.games_won.ew]
        return json.dumps(fields | {name: value for name, value in later.items() if value})

    @classmethod
    def from_json(cls, text: str) -> GameSecrets:
        fields = json.loads(text)
        deals = tuple(Deal(**deal) for deal in fields["deals"])
        chain = SecretChain(bytes.fromhex(fields["root"]))
        return cls(
            chain,
            deals,
            dict(fields["tokens"]),
            dict(fields["names"]),
            int(fields.get("bot_millis", 0)),
            players_from_json(fields.get("reserved", {})),
            players_from_json(fields.get("seated", {})),
            Tally(*map(int, fields["games_won"])) if "games_won" in fields else None,
            counts_from_json(fields, "timeouts"),
            counts_from_json(fields, "absences"),
            tuple(map(str, fields.get("unreserved", ()))),
            tuple(map(int, fields.get("forgotten", ()))),
        )
