"""The `referee` command."""

import os
import sys

from referee.cli.terminal import Failed, complain
from referee.engine.refusals import Malformed, Refused


def main() -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # gRPC's own log lines would bury our one-line errors
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # a terminal without suit symbols still gets the rest
    try:
        _run(sys.argv[1:])
    except (Failed, Refused, Malformed) as error:
        complain(str(error))
        sys.exit(2 if isinstance(error, Malformed) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as after `| head`. Python would complain when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(2)


def _run(arguments: list[str]) -> None:
    """Typer takes longer to load than a record takes to audit, so a mere list of files goes without it."""
    match arguments:
        case ["audit", *files] if files and all(map(_is_a_path, files)):
            from referee.cli.auditing import audit_files

            sys.exit(audit_files(files))
        case _:
            from referee.cli.parser import app

            app(prog_name="referee")


def _is_a_path(argument: str) -> bool:
    return not argument.startswith("-") and os.path.exists(argument)
