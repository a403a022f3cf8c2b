"""The server's Ed25519 signatures. Anyone can recompute a chain; only the key's holder can sign one."""

from __future__ import annotations

import re
from typing import Any

import attrs
from attrs import frozen
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from referee.engine.refusals import Malformed
from referee.log.canonical import canonical
from referee.log.entries import Entry


@frozen(kw_only=True)
class Seal:
    """LOG-3. The last line of an export. The head is named so that a log cut short cannot pass as whole."""

    game_id: str
    seq: int
    hash: str
    head_seq: int
    head_hash: str
    over: bool
    key: str
    signature: str = ""

    @property
    def line(self) -> str:
        return canonical({"seal": attrs.asdict(self)})

    @classmethod
    def from_json(cls, line: dict[str, Any]) -> Seal:
        fields = line.get("seal")
        kinds = {field.name: field.type for field in attrs.fields(cls)}
        if len(line) != 1 or not isinstance(fields, dict) or fields.keys() != kinds.keys():
            raise Malformed(f"a seal has exactly the keys {', '.join(sorted(kinds))}")
        for name, value in fields.items():
            if type(value).__name__ != kinds[name]:
                raise Malformed(f"the seal's {name} is of the wrong kind")
        return cls(**fields)


@frozen(kw_only=True)
class Receipt:
    """LOG-4. The server's word that a game's log had this hash at this entry. Sent at the end of each hand."""

    game_id: str
    seq: int
    hash: str
    key: str
    signature: str = ""

    def __str__(self) -> str:
        """As `referee audit --receipt` takes it."""
        return f"{self.seq}:{self.hash}"


def _message(signed: Seal | Receipt) -> bytes:
    # The label keeps a receipt from being passed off as the seal of a shorter log.
    label = "seal" if isinstance(signed, Seal) else "receipt"
    fields = attrs.asdict(signed)
    del fields["signature"]
    return f"bid-whist-referee {label} v1\n{canonical(fields)}".encode()


def is_signed(signed: Seal | Receipt) -> bool:
    """Whether the key that it names signed it. Whose key that is, is for the caller to check."""
    if not re.fullmatch("[0-9a-f]{64} [0-9a-f]{128}", f"{signed.key} {signed.signature}"):
        return False
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(signed.key))
        key.verify(bytes.fromhex(signed.signature), _message(signed))
    except (InvalidSignature, ValueError):
        return False
    return True


class Signer:
    def __init__(self, private_key: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(private_key)
        self.public_key = self._key.public_key().public_bytes_raw().hex()

    def seal(self, game_id: str, last: Entry, head: Entry, over: bool) -> Seal:
        seal = Seal(
            game_id=game_id,
            seq=last.seq,
            hash=last.hash,
            head_seq=head.seq,
            head_hash=head.hash,
            over=over,
            key=self.public_key,
        )
        return attrs.evolve(seal, signature=self._key.sign(_message(seal)).hex())

    def receipt(self, game_id: str, entry: Entry) -> Receipt:
        receipt = Receipt(game_id=game_id, seq=entry.seq, hash=entry.hash, key=self.public_key)
        return attrs.evolve(receipt, signature=self._key.sign(_message(receipt)).hex())
