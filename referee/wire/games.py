"""A game's terms, its tokens and its listing, to and from their messages."""

from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Any, get_args

from google.protobuf.timestamp_pb2 import Timestamp

from referee.dealing import Deal
from referee.engine.cards import ALL_CARDS, Card
from referee.engine.refusals import Malformed
from referee.engine.rules import MAX_DEALS, OPTIONS, Rules
from referee.engine.seats import Seat, Tally
from referee.protocol import Created, GameSummary, Invitation, Setup, TurnClock
from referee.protocol.arguments import expect_times
from referee.protocol.replies import GameState
from referee.v1 import referee_pb2 as pb
from referee.wire.values import (
    fields_from_wire,
    fields_to_wire,
    from_wire,
    member,
    option_texts,
    optional_member,
    players_from_wire,
    players_to_wire,
    to_wire,
)

_MOST_NAME_CHARS = 100
_STATES: dict[int, Any] = {pb.GameState.Value(f"GAME_STATE_{s.upper()}"): s for s in get_args(GameState)}


def setup_to_wire(setup: Setup, request_id: str = "") -> pb.CreateGameRequest:
    deals: Any = [
        {
            "hands": [{"seat": to_wire(s), "cards": {"known": cards}} for s, cards in deal.hands.items()],
            "kitty": deal.kitty,
            "draw_order": deal.draw_order,
        }
        for deal in setup.deals
    ]
    return pb.CreateGameRequest(
        request_id=request_id,
        options=option_texts(setup.rules),
        dealer=to_wire(setup.dealer),
        score=to_wire(setup.score),
        deals=deals,
        clock=to_wire(setup.clock),
        pause=setup.pause,
        bots=to_wire(setup.bots),
        labels=setup.labels,
        players=players_to_wire(setup.players),
        reserved=players_to_wire(setup.reserved),
        time_limit_millis=setup.time_limit_millis,
        bot_millis=setup.bot_millis,
        one_link=setup.one_link,
        rematches=setup.rematches,
        no_hints=not setup.hints,
        host_seat=to_wire(setup.host_seat),
    )


def asked_rules(request: pb.CreateGameRequest | pb.DescribeRulesRequest) -> Rules:
    texts = chain([request.preset], request.options, request.options.values())
    if len(request.options) > len(OPTIONS) or any(len(text) > _MOST_NAME_CHARS for text in texts):
        raise Malformed(f"There are {len(OPTIONS)} options, and no name or value is that long.")
    return Rules.preset(request.preset or "standard").amended(request.options)


def setup_from_wire(request: pb.CreateGameRequest, most_labels: int) -> Setup:
    """Counts are checked first, so that a huge request is refused before it costs anything."""
    rules = asked_rules(request)
    if len(request.deals) > MAX_DEALS or max(
        map(len, (request.bots, request.players, request.reserved))
    ) > len(Seat):
        raise Malformed(f"A game has at most {MAX_DEALS} deals, and four seats.")
    return Setup(
        rules,
        dealer=optional_member(Seat, request.dealer),
        score=from_wire(Tally, request.score),
        deals=[_deal(deal) for deal in request.deals],
        clock=from_wire(TurnClock, request.clock) if request.HasField("clock") else None,
        pause=request.pause,
        bots=[member(Seat, seat) for seat in request.bots],
        labels={name: request.labels[name] for name in islice(request.labels, most_labels + 1)},
        players=players_from_wire(request.players),
        reserved=players_from_wire(request.reserved),
        time_limit_millis=request.time_limit_millis,
        bot_millis=request.bot_millis,
        one_link=request.one_link,
        rematches=request.rematches,
        hints=not request.no_hints,
        host_seat=optional_member(Seat, request.host_seat),
    )


def _deal(deal: pb.Deal) -> Deal:
    piles = chain([deal.kitty, deal.draw_order], (holding.cards.known for holding in deal.hands))
    if len(deal.hands) > len(Seat) or any(len(pile) > len(ALL_CARDS) for pile in piles):
        raise Malformed("A given deal has more hands or cards than a deck makes.")
    hands = {member(Seat, holding.seat): holding.cards for holding in deal.hands}
    if len(hands) != len(deal.hands) or any(cards.unknown for cards in hands.values()):
        raise Malformed("A given deal names each seat once, with every card known.")
    known = {seat: list(map(Card, cards.known)) for seat, cards in hands.items()}
    return Deal(known, list(map(Card, deal.kitty)), list(map(Card, deal.draw_order)))


def created_to_wire(created: Created) -> pb.CreateGameResponse:
    return pb.CreateGameResponse(
        game_id=created.game_id,
        host_token=created.host_token,
        spectator_token=created.spectator_token,
        invites=[pb.Invite(seat=to_wire(seat), code=code) for seat, code in created.invites.items()],
        table_invite=created.table_invite,
    )


def created_from_wire(response: pb.CreateGameResponse) -> Created:
    invites: dict[str, str] = {member(Seat, invite.seat): invite.code for invite in response.invites}
    return Created(
        response.game_id, response.host_token, response.spectator_token, invites, response.table_invite
    )


def invitation_to_wire(invitation: Invitation) -> pb.GetInvitationResponse:
    apart = {"state": state_to_wire(invitation.state), "players": players_to_wire(invitation.players)}
    return pb.GetInvitationResponse(**fields_to_wire(invitation, skip=tuple(apart)), **apart)


def invitation_from_wire(response: pb.GetInvitationResponse) -> Invitation:
    return Invitation(
        **fields_from_wire(Invitation, response, skip=("state", "players")),
        state=_STATES.get(response.state, "unknown"),
        players=players_from_wire(response.players),
    )


def state_to_wire(state: GameState | None) -> str:
    return f"GAME_STATE_{(state or 'unspecified').upper()}"


def state_from_wire(number: int) -> GameState | None:
    if number and number not in _STATES:
        raise Malformed(f"{number} is not a value of the enum GameState.")
    return _STATES.get(number)


def summary_to_wire(game: GameSummary) -> pb.GameSummary:
    return pb.GameSummary(
        game_id=game.game_id,
        state=state_to_wire(game.state),  # type: ignore[arg-type]
        created=to_wire(game.created),
        seq=game.seq,
        labels=game.labels,
        end=to_wire(game.end),
        players=players_to_wire(game.players),
        acknowledged=game.acknowledged,
        ended=to_wire(game.ended),
        timeouts=_counts_to_wire(game.timeouts),
        absences=_counts_to_wire(game.absences),
    )


def summary_from_wire(game: pb.GameSummary) -> GameSummary:
    return GameSummary(
        **fields_from_wire(GameSummary, game, skip=("state", "labels", "players", "timeouts", "absences")),
        state=_STATES.get(game.state, "unknown"),
        labels=dict(game.labels),
        players=players_from_wire(game.players),
        timeouts={member(Seat, each.seat): each.count for each in game.timeouts},
        absences={member(Seat, each.seat): each.count for each in game.absences},
    )


def _counts_to_wire(counts: Mapping[Seat, int]) -> list[pb.SeatCount]:
    return [pb.SeatCount(seat=to_wire(seat), count=counts[seat]) for seat in Seat if seat in counts]


def times_to_wire(**times: datetime | None) -> dict[str, Any]:
    expect_times(**times)
    return {name: at.astimezone(UTC) for name, at in times.items() if at}


def times_from_wire(request: pb.ListGamesRequest) -> dict[str, datetime]:
    """Those that are set."""
    try:
        return {
            field.name: from_wire(datetime, value)
            for field, value in request.ListFields()
            if isinstance(value, Timestamp)
        }
    except OverflowError:
        raise Malformed("A time must be in the years 2 to 9998.") from None
