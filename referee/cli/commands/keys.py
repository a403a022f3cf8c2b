"""`referee keys`"""

import os
from typing import Annotated

import typer

from referee.cli.data import DEFAULT_DATA, KEYS_FILE, Data, keys_in
from referee.cli.terminal import Failed
from referee.engine.refusals import Malformed
from referee.log.files import write_text
from referee.service import Keys

KEYS_VARIABLE = "REFEREE_KEYS"


def keys(
    data: Data = DEFAULT_DATA,
    new: Annotated[
        bool, typer.Option("--new", help="Make the keys, to copy to each node before it starts.")
    ] = False,
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Replace the signing key and the operator key. Tokens stay good.")
    ] = False,
    operator_key: Annotated[
        bool, typer.Option("--operator-key", help="Print only the secret operator key.")
    ] = False,
) -> None:
    """Show a server's public keys, the one in use first; or make or rotate its keys."""
    path, found = data / KEYS_FILE, keys_given()
    if found and (new or rotate):
        raise Failed(
            f"{KEYS_VARIABLE} is set, so a server would not read {path}. Unset it to change that file."
        )
    if new and path.exists():
        raise Failed(f"{path} exists already. To replace its keys, use --rotate.")
    if not (found or new or path.exists()):
        raise Failed(
            f"There is no {path}. Name the server's folder with --data. "
            "If it is lost, put your copy there. For a new server, `referee serve` or `referee keys --new` makes it."
        )
    found = found or keys_in(data)
    if rotate:
        found = found.rotated()
        write_text(path, found.to_json())
    print(found.operator_key if operator_key else "\n".join(found.public_keys))


def keys_given() -> Keys | None:
    """The keys in the environment, which take the place of the file."""
    text = os.environ.get(KEYS_VARIABLE)
    try:
        return Keys.from_json(text.removeprefix("\ufeff")) if text else None
    except Malformed as error:
        raise Malformed(
            f"{KEYS_VARIABLE}: {error} It takes the content of {KEYS_FILE}, not its path."
        ) from None
