"""Files as people save them, and logs as files."""

import errno
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from referee.engine.refusals import Malformed
from referee.log.canonical import MAX_LINE_CHARS

MAX_FILE_BYTES = 32 * 1024 * 1024
"""The longest possible game, 500 hands, exports to about 8 MB."""
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_LOG_LINE = re.compile(
    r'^(?:[>\[]|[^\S\n])*(?:\{[^\n]{0,16384}?)?"(?:event|hash|seal|seq)"[^\S\n]*:', re.MULTILINE
)

StrPath = str | os.PathLike[str]


def decode(data: bytes) -> str:
    """Line ends become LF."""
    if len(data) > MAX_FILE_BYTES:
        raise Malformed(f"The file is larger than {MAX_FILE_BYTES >> 20} MiB.")
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := data.decode(_encoding(data))):
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise Malformed("The file is not text. Save it as plain text (UTF-8).")


def _encoding(data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        if "\0" not in data.decode():  # UTF-16 may pass for UTF-8, but for its NULs
            return "utf-8-sig"
    import chardet  # slow to load, and most files are UTF-8

    return chardet.detect(data, max_bytes=MAX_FILE_BYTES, include_encodings=_ENCODINGS)["encoding"] or "utf-8"


def read_text(path: StrPath) -> str:
    with open(path, "rb") as file:
        return decode(file.read(MAX_FILE_BYTES + 1))


def log_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers. Only LF ends one: U+2028 may stand in a JSON string."""
    return [(number, bare) for number, line in enumerate(text.split("\n"), 1) if (bare := line.strip())]


def is_log(text: str) -> bool:
    return _LOG_LINE.search(text, 0, 4 * MAX_LINE_CHARS) is not None


def is_seal(line: str) -> bool:
    return re.match(r'\{\s*"seal"\s*:', line) is not None


def write_text(path: StrPath, text: str, *, private: bool = False) -> None:
    """Replaces the file durably and in one step, so a failed write leaves the old one whole."""
    if Path(path).exists() and not Path(path).is_file():  # such as /dev/stdout
        Path(path).write_bytes(text.encode())
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        with open(draft, "wb") as file:
            if target.exists() and not private:
                os.chmod(draft, target.stat().st_mode)
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None  # not the draft's name
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(target.parent)


def sync_folder(path: Path) -> None:
    """So that a new name in it outlasts a power cut."""
    try:
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as error:
        if error.errno in (errno.EIO, errno.ENOSPC):  # any other means that this system cannot sync a folder
            raise


def log_text(lines: Iterable[str]) -> str:
    return "".join(line + "\n" for line in lines)
