"""The flags that commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from referee.engine.refusals import Malformed, quoted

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
RulesName = Annotated[
    str | None,
    typer.Option("--rules", metavar="NAME|FILE", help="A preset or a house rules file. [default: standard]"),
]
RecordRules = Annotated[
    str | None,
    typer.Option("--rules", metavar="NAME|FILE", help="Judge records by these rules, not their own."),
]
RuleSettings = Annotated[
    list[str] | None, typer.Option("--set", metavar="OPTION=VALUE", help="Change an option. Repeatable.")
]
Files = Annotated[list[str], typer.Argument(metavar="FILE...", help="Files or folders; - is standard input.")]
AnswerLines = Annotated[
    list[str] | None,
    typer.Option("--answer", metavar="LINE", help='Answer a question, as in "Ended: time". Repeatable.'),
]
PublicKeys = Annotated[
    list[str] | None,
    typer.Option(
        "--public-key",
        metavar="KEY",
        envvar="REFEREE_PUBLIC_KEY",
        help="The server's keys, in hex or in a file.",
    ),
]


def parse_labels(texts: Iterable[str]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise Malformed(f"{quoted(text)} is not a label. Write NAME=VALUE.")
        if labels.setdefault(name, value) != value:
            raise Malformed(f"The label {quoted(name)} is given twice, with different values.")
    return labels
