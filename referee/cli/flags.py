"""The flags of every command that talks to a server."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_SERVER = "localhost:50051"

Server = Annotated[
    str, typer.Option(envvar="REFEREE_SERVER", metavar="HOST:PORT", help="The referee to call.")
]
Tls = Annotated[bool, typer.Option("--tls", envvar="REFEREE_TLS", help="Connect over TLS.")]
Ca = Annotated[
    Path | None,
    typer.Option(envvar="REFEREE_CA", metavar="FILE", help="Trust this PEM certificate. Implies --tls."),
]
OperatorKey = Annotated[
    str | None,
    typer.Option(
        envvar="REFEREE_OPERATOR_KEY", metavar="KEY", help="Needed to create games on a closed server."
    ),
]
