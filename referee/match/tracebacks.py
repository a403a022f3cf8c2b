"""Showing where a side's function failed or hung, without our frames or those of Python's importer."""

import importlib
import os
import signal
from traceback import StackSummary, TracebackException, extract_stack
from types import FrameType
from typing import BinaryIO

_OURS = (os.path.dirname(__file__), os.path.dirname(importlib.__file__), "<frozen")


def write_traceback(error: BaseException, output: BinaryIO) -> None:
    report = TracebackException.from_exception(error)
    report.stack = _sides_part(report.stack)
    output.write("".join(report.format()).encode(errors="replace"))


def show_stack_when_terminated() -> None:
    """On standard error. The innermost call comes last, since only the end of the output is kept."""
    worker = os.getpid()

    def show(number: int, frame: FrameType | None) -> None:
        try:
            if os.getpid() == worker and (lines := _sides_part(extract_stack(frame)).format()):
                os.write(2, "".join(["It was stopped here:\n", *lines]).encode(errors="replace"))
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    signal.signal(signal.SIGTERM, show)


def _sides_part(stack: StackSummary) -> StackSummary:
    return StackSummary.from_list([frame for frame in stack if not frame.filename.startswith(_OURS)])
