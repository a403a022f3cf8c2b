"""The server's log: one JSON object a line, on standard error. Only `referee serve` sets it up."""

import json
import logging
import sys
import threading
from datetime import UTC, datetime

from referee.faults import log, log_fault, where


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        ours = record.name == log.name
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            # A library may quote a request or an exception, so only the place of its message is kept.
            "message": record.getMessage()
            if ours
            else f"{record.name} logged at {record.filename}:{record.lineno}",
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            line |= {"error": type(record.exc_info[1]).__name__, "where": where(record.exc_info[1])}
        return json.dumps(line)


def _is_news(record: logging.LogRecord) -> bool:
    """gRPC logs an error if a caller hangs up just as its last status is sent. That is no fault here."""
    error = record.exc_info[1] if record.exc_info else None
    return not (record.name.startswith("grpc.") and type(error).__name__ == "ExecuteBatchError")


def log_as_json(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.addFilter(_is_news)
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    log.setLevel(level.upper())
    # Python's own hooks print the exception's text.
    sys.excepthook = lambda kind, error, trace: log_fault("the server failed", error)
    sys.unraisablehook = lambda lost: log_fault("a clean-up failed", lost.exc_value or Exception())
    threading.excepthook = lambda failed: log_fault("a thread failed", failed.exc_value or Exception())
