"""A referee's keys. Every node on one database must have the same."""

from __future__ import annotations

import hmac
import json
import os
import re
import time
from hashlib import sha256
from pathlib import Path

import attrs
from attrs import field, frozen

from referee.engine.refusals import Malformed
from referee.log.files import StrPath, read_text, write_text
from referee.log.seal import Signer
from referee.protocol.tokens import OPERATOR_PREFIX
from referee.store import Store

_FORMAT = 1
_WRITING_SECONDS = 5
_KEY = attrs.validators.matches_re("[0-9a-f]{64}")


class WrongKeys(Exception):
    """The store was first opened with other keys."""


def _new_key() -> str:
    return os.urandom(32).hex()


@frozen(kw_only=True, repr=False)
class Keys:
    """`Keys()` makes new ones. Keep them: a store opens only with the keys that it has, or later rotations."""

    signing_key: str = field(factory=_new_key, validator=_KEY)
    token_key: str = field(factory=_new_key, validator=_KEY)
    """Game ids and tokens are derived with it, so a repeated request gets the same ones from any node."""
    operator_key: str = field(
        factory=lambda: OPERATOR_PREFIX + _new_key(),
        validator=attrs.validators.matches_re(OPERATOR_PREFIX + "[0-9a-f]{64}"),
    )
    retired: tuple[str, ...] = field(
        default=(), converter=tuple[str, ...], validator=attrs.validators.deep_iterable(_KEY)
    )
    """Earlier public keys, newest first."""

    @property
    def public_keys(self) -> tuple[str, ...]:
        """The one in use, then the retired."""
        return (Signer(bytes.fromhex(self.signing_key)).public_key, *self.retired)

    def rotated(self) -> Keys:
        """With a new signing key and a new operator key. Tokens stay good."""
        return Keys(token_key=self.token_key, retired=self.public_keys)

    def to_json(self) -> str:
        return json.dumps({"format": _FORMAT, **attrs.asdict(self)}, indent=2) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Keys:
        try:
            fields = json.loads(text)
        except (ValueError, RecursionError) as error:
            cause = f"line {getattr(error, 'lineno', 1)} is not JSON" if text.strip() else "there is no text"
            raise _not_keys(cause) from None
        if not isinstance(fields, dict) or fields.pop("format", None) != _FORMAT:
            raise _not_keys(f'"format" is not the number {_FORMAT}, the one that this release reads')
        names = attrs.fields_dict(cls)
        if fields.keys() != names.keys():
            raise _not_keys(f"the fields are not format, {', '.join(names)}")
        for name, value in fields.items():
            try:
                cls(**{name: value})
            except (ValueError, TypeError):  # their text quotes the key
                raise _not_keys(f"{name} is damaged") from None
        return cls(**fields)

    @classmethod
    def load(cls, path: StrPath, *, create: bool = False) -> Keys:
        """With `create`, a missing file and its folder are first made, with new keys that only the owner can read."""
        if create:
            _write_once(Path(path), cls().to_json())
        try:
            return cls.from_json(read_text(path))
        except Malformed as error:
            raise Malformed(f"{os.fspath(path)}: {error}") from None

    def __repr__(self) -> str:
        return f"<Keys of {self.public_keys[0]}>"


def _not_keys(cause: str) -> Malformed:
    return Malformed(f"These are not a referee's keys: {cause}.")


def _write_once(path: Path, text: str) -> None:
    """The node that makes the empty file fills it, so two that start together agree on one set."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        path.touch(0o600, exist_ok=False)
    except FileExistsError:
        found = path.stat()
        while not found.st_size and abs(time.time() - found.st_mtime) < _WRITING_SECONDS:
            time.sleep(0.01)
            found = path.stat()
        return
    try:
        write_text(path, text, private=True)
    except BaseException:
        path.unlink()
        raise


def derive(keys: Keys, *parts: str) -> str:
    return hmac.digest(bytes.fromhex(keys.token_key), json.dumps(parts).encode(), "sha256").hex()


async def claim(store: Store, keys: Keys) -> None:
    """Binds a new store to these keys. Raises `WrongKeys` unless they are the store's, or rotated from them."""
    secrets = sha256(f"{keys.token_key} {keys.operator_key}".encode()).hexdigest()
    family = derive(keys, "keys")
    mine = f"{family} {keys.public_keys[0]} {secrets}"
    stored = await store.swap("keys", None, mine)
    if stored != mine and any(str(stored).startswith(f"{family} {old} ") for old in keys.retired):
        stored = await store.swap("keys", stored, mine)
    if stored != mine:
        raise _wrong_keys(str(stored))


async def keys_for(store: Store, path: Path) -> Keys:
    """Those in the file. A missing file is made only for a store that has no keys yet. The store is not open."""
    if path.exists():
        return Keys.load(path, create=True)  # another node may be writing it
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    await store.open(lambda game_id: None)
    try:
        if (stored := await store.swap("keys", "", "")) and not path.exists():
            raise _wrong_keys(stored)
        keys = Keys.load(path, create=True)
        try:
            await claim(store, keys)
        except WrongKeys:  # a node with another folder came first
            path.unlink(missing_ok=True)
            raise
        return keys
    finally:
        await store.close()


def _wrong_keys(stored: str) -> WrongKeys:
    theirs = re.search(" ([0-9a-f]{64}) ", stored)
    return WrongKeys(
        f"This database belongs to other keys (public key {theirs[1] if theirs else 'unknown'}). "
        "Start with the keys that its other nodes have, or that it was last served with."
    )
