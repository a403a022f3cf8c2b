"""A match's logs. No side may read one while there are boards to play, so they wait in a file with no name."""

from pathlib import Path
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile


class Logs:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        # In the folder itself, so that one which cannot be written is found out before the match.
        self._file = TemporaryFile(dir=folder)  # noqa: SIM115 (`close` does)
        self._archive = ZipFile(self._file, "w", ZIP_DEFLATED, compresslevel=1)

    def add(self, name: str, text: str) -> None:
        if text:
            self._archive.writestr(name, text)

    def close(self) -> None:
        """Writes them to the folder."""
        with self._file, self._archive:
            if self._folder is not None:
                self._archive.extractall(self._folder)
