"""What one viewer can check of a server's promises. See "Checking the deal" in spec/protocol.md."""

from collections.abc import Mapping, Sequence

import attrs

from referee.client.errors import CheckFailed
from referee.client.values import Ticket
from referee.dealing import mix_entropy, next_deal
from referee.engine.cards import Cards
from referee.engine.events import (
    CardPlayed,
    CardsShown,
    Dealt,
    GameEnded,
    HandScored,
    HandThrownIn,
    JokerSetAside,
    KittySported,
    KittyTaken,
)
from referee.engine.refusals import Malformed
from referee.engine.seats import SEATS, Seat
from referee.engine.state import State
from referee.engine.visibility import visible
from referee.log.canonical import read_object
from referee.log.codec import NewerFormat
from referee.log.deals import false_secret
from referee.log.entries import GENESIS, Entry, read_entry
from referee.log.events import LogEvent, Opening, PlayerJoined, SecretRevealed
from referee.log.seal import Receipt, is_signed
from referee.log.table import Table, advance


class DealCheck:
    """A later release may deal or move cards in new ways. That leaves a hand unproved, and is no cheat."""

    def __init__(self, game_id: str, seat: Seat | None, ticket: Ticket | None) -> None:
        self._game_id, self._seat, self._ticket = game_id, seat, ticket
        self._table: Table | None = None
        self._deal: tuple[State, Dealt] | None = None
        self._seen: list[LogEvent] = []
        self._joins = self._seq = 0
        self._newer_terms = self._skipped = False
        self.hands = 0
        """The shuffles that have been repeated and found true."""
        self.entropy_counted = False

    def take(self, entry: Entry) -> None:
        event, table = entry.event, self._table
        self._skipped, self._seq = self._skipped or entry.seq > self._seq + 1, entry.seq
        if table is None:
            self._table = advance(None, self._opening(entry))
            return
        match event:
            case Opening():
                raise CheckFailed(f"Entry {entry.seq} creates the game a second time.")
            case PlayerJoined():
                self._joins += event.seat is self._seat
            case Dealt():
                self._check_nothing_withheld(table)
                if len(table.entropy) < len(SEATS):
                    raise CheckFailed("The cards were dealt before every seat's entropy was fixed.")
                self._deal, self._seen, self._skipped = (table.game, event), [], False
            case SecretRevealed():
                self._check_secret(table, event)
            case GameEnded():
                self._check_nothing_withheld(table)
                return
            case _:
                self._seen += [] if self._skipped else [event]
                return
        self._table = advance(table, event)

    def caught_up(self) -> None:
        """A token works only while its player sits, so by now the seat's last join is ours."""
        ticket, table = self._ticket, self._table
        if table is None:
            raise CheckFailed("The server did not send entry 1.")
        if ticket is None or not ticket.entropy or self.entropy_counted:
            return
        counted = table.entropy.get(ticket.seat) == ticket.entropy
        if not counted and self._joins < 2:  # a player who replaces another adds none
            raise CheckFailed("The log does not hold the entropy that this player joined with.")
        self.entropy_counted = counted

    def _opening(self, entry: Entry) -> Opening:
        told = entry.event
        if not isinstance(told, Opening) or told.commitment is None:
            raise CheckFailed("The log does not start with a commitment to the deals.")
        promised = self._ticket.first_hash if self._ticket else ""
        try:
            stored = read_object(entry.line)
            try:
                logged = read_entry(entry.line, 1, GENESIS).event
                same = isinstance(logged, Opening) and attrs.evolve(logged, preset=told.preset) == told
            except NewerFormat:  # its hash held, but it has terms that this release does not know
                terms, self._newer_terms = stored["event"], True
                announced = told.commitment.hex(), told.given_deals
                same = (terms.get("commitment"), terms.get("given_deals")) == announced
        except Malformed as error:
            raise CheckFailed(f"Entry 1 is not as it was written. {error}") from None
        if promised and stored["hash"] != promised:
            raise CheckFailed("Entry 1 is not the one that the invite promised, so the deals may be picked.")
        if not same or stored["hash"] != entry.hash or self._game_id not in ("", told.game_id):
            raise CheckFailed("The terms that the server announced are not those of this game's entry 1.")
        return told

    def _check_nothing_withheld(self, table: Table) -> None:
        if table.secret_due:
            raise CheckFailed(f"The secret of hand {table.game.hand.number} was never revealed.")

    def _check_secret(self, table: Table, revealed: SecretRevealed) -> None:
        if self._deal is None:
            raise CheckFailed("A secret was revealed for a hand that was not dealt.")
        if fault := false_secret(table, revealed):
            raise CheckFailed(fault)
        (before, dealt), self._deal = self._deal, None
        fair = next_deal(before, revealed.secret, mix_entropy(table.entropy))
        given = dealt.hand <= table.opening.given_deals
        if (fair.hand, fair.dealer) != (dealt.hand, dealt.dealer):
            fault = f"Hand {fair.hand} was {fair.dealer.word}'s to deal."
        elif not given and (visible(fair, self._seat) != dealt or not _consistent(fair, self._seen)):
            fault = (
                f"The cards of hand {dealt.hand} are not those that its secret and the players' entropy give."
            )
        if fault and not self._newer_terms:
            raise CheckFailed(fault)
        self.hands += not (given or fault)


def _consistent(fair: Dealt, seen: Sequence[LogEvent]) -> bool:
    """Whether the kitty, where it was shown, and each card played or shown can have come from this deal."""
    held = dict(fair.hands)
    for event in seen:
        match event:
            case KittyTaken(seat, kitty):
                held[seat] += fair.kitty
                if kitty not in (fair.kitty, fair.kitty.face_down()):
                    return False
            case KittySported(kitty) | HandThrownIn(kitty=kitty) | HandScored(kitty=kitty):
                if kitty != fair.kitty:
                    return False
            case JokerSetAside(seat):
                held[seat] += Cards(unknown=1)
            case CardsShown(hands):
                if any(len(cards - held[seat]) > held[seat].unknown for seat, cards in hands.items()):
                    return False
            case CardPlayed(seat, card):
                if not held[seat].may_hold(card):
                    return False
                held[seat] = held[seat].without(card)
    return True


def check_receipts(
    receipts: Sequence[Receipt],
    entries: Sequence[Entry],
    hashes: Mapping[int, str],
    game_id: str,
    public_key: str,
) -> None:
    """Those of one message, whose events have these `hashes`. Any key will do if `public_key` is empty."""
    for receipt in receipts:
        if hashes.get(receipt.seq) != receipt.hash or game_id not in ("", receipt.game_id):
            raise CheckFailed(f"The receipt for entry {receipt.seq} is for another history than was sent.")
        if not is_signed(receipt):
            raise CheckFailed(f"The receipt for entry {receipt.seq} has a false signature.")
        if public_key not in ("", receipt.key):
            raise CheckFailed(f"The receipt for entry {receipt.seq} is not signed with the server's key.")
    signed = {receipt.seq for receipt in receipts}
    for entry in entries:
        if isinstance(entry.event, HandScored | HandThrownIn | GameEnded) and entry.seq not in signed:
            raise CheckFailed(f"Entry {entry.seq} ends a hand or the game, but came with no receipt.")
