"""The limits of a referee, and the checks of a caller's input against them."""

import math
import re
from collections.abc import Mapping

import attrs
from attrs import frozen

from referee.dealing import MAX_ENTROPY_BYTES, check_deals
from referee.engine.refusals import Malformed, Refused
from referee.engine.seats import SEATS, Seat
from referee.protocol import CallReason, Player, Setup
from referee.protocol.arguments import expect
from referee.protocol.setup import expect_player
from referee.protocol.tokens import Role

MAX_REQUEST_ID_CHARS = 128
MIN_SECRET_ID_CHARS = 32
MIN_TURN_MILLIS, MAX_TURN_MILLIS = 100, 30 * 86_400_000
MAX_BOT_MILLIS = 60_000
MAX_PAGE = 1000
MAX_ABSENCES_IN_A_HAND = 100
"""A view or a deadline may read all the entries of a hand."""


@frozen(kw_only=True)
class Limits:
    """Each sits well above real use. spec/protocol.md says what they mean."""

    message_bytes: int = 1 << 20
    name_chars: int = 128
    labels: int = 16
    label_chars: int = 256
    streams_per_token: int = 16
    spectator_streams: int = 1000
    open_games: int = 100_000
    replacements: int = 100
    absences: int = 1000
    requests_per_second: float = 500
    audits: int = 8
    unstarted_seconds: float = 86_400
    idle_seconds: float = 7 * 86_400
    cached_entries: int = 50_000

    def __attrs_post_init__(self) -> None:
        for name, value in attrs.asdict(self).items():
            if not (isinstance(value, int | float) and 0 < value < 2**31 and math.isfinite(value)):
                raise Malformed(f"The limit {name} must be a number above 0 and below 2,147,483,648.")


# Control characters have no place in a name, and no database takes NUL or half a surrogate pair.
_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def check_text(what: str, text: str, most: int) -> None:
    if not isinstance(text, str):
        raise Malformed(f"{what} must be text.")
    if len(text) > most:
        raise Refused(CallReason.TOO_LARGE, f"{what} may have at most {most} characters.")
    if _UNFIT.search(text):
        raise Malformed(f"{what} may not hold control characters.")


def check_request_id(request_id: str, *, secret: bool = False) -> None:
    check_text("A request id", request_id, MAX_REQUEST_ID_CHARS)
    if secret and 0 < len(request_id) < MIN_SECRET_ID_CHARS:
        raise Malformed("Whoever repeats this request id gets its tokens, so use a fresh random UUID.")


def check_streams(limits: Limits, role: Role, already_open: int) -> None:
    most = limits.spectator_streams if role is Role.SPECTATOR else limits.streams_per_token
    if already_open >= most:
        raise Refused(CallReason.TOO_MANY_STREAMS, f"This token may have at most {most} streams open.")


def check_player(limits: Limits, player: Player) -> None:
    expect_player(player)
    check_text("A name", player.name, limits.name_chars)
    check_text("A player id", player.player_id, limits.name_chars)
    if player.bot:
        raise Malformed("A player cannot be marked as a bot. Ask for a bot in that seat instead.")


def check_entropy(entropy: bytes) -> None:
    expect("entropy", entropy, bytes | bytearray, "bytes, such as os.urandom(32)")
    if len(entropy) > MAX_ENTROPY_BYTES:
        raise Refused(CallReason.TOO_LARGE, f"Entropy may have at most {MAX_ENTROPY_BYTES} bytes.")


def check_reserved(reserved: Mapping[Seat, Player]) -> None:
    if len({player.player_id for player in reserved.values()} - {""}) < len(reserved):
        raise Malformed("Each reserved seat needs a player id of its own.")


def check_labels(limits: Limits, labels: Mapping[str, str]) -> None:
    if len(labels) > limits.labels:
        raise Refused(CallReason.TOO_LARGE, f"A game may have at most {limits.labels} labels.")
    for name, value in labels.items():
        check_text("A label's name", name, limits.label_chars)
        check_text("A label's value", value, limits.label_chars)


def check_setup(limits: Limits, setup: Setup) -> None:
    """What a referee adds to the checks of types that a `Setup` makes of itself."""
    check_deals(setup.rules, setup.deals)
    check_labels(limits, setup.labels)
    if len(setup.bots) == len(SEATS):
        raise Malformed("At most three seats may be bots.")
    if setup.players and sorted([*setup.players, *setup.bots]) != sorted(SEATS):
        raise Malformed("A hosted game needs either a player or a bot for each of the four seats.")
    if setup.reserved.keys() & {*setup.bots, *setup.players}:
        raise Malformed("Only a seat with an invite can be reserved: not a bot's, or one in a hosted game.")
    if setup.one_link and setup.players:
        raise Malformed("A hosted game has no invites, so it has no link either.")
    if setup.host_seat in setup.bots:
        raise Malformed("The host's seat cannot be a bot's.")
    check_reserved(setup.reserved)
    for player in (*setup.players.values(), *setup.reserved.values()):
        check_player(limits, player)
    if setup.time_limit_millis > MAX_TURN_MILLIS:
        raise Malformed("A time limit is at most 30 days, or 0 for none.")
    if setup.bot_millis > MAX_BOT_MILLIS:
        raise Malformed(f"A bot's pause is from 0 to {MAX_BOT_MILLIS:,} milliseconds.")
    if (clock := setup.clock) is not None:
        if clock.bank_millis > MAX_TURN_MILLIS:
            raise Malformed("A time bank holds from 0 milliseconds to 30 days.")
        if not MIN_TURN_MILLIS <= clock.millis <= MAX_TURN_MILLIS:
            raise Malformed(f"A turn clock allows from {MIN_TURN_MILLIS} milliseconds to 30 days.")
