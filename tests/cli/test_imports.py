"""An audit of a small record takes less time than its imports, so it must load only what it needs."""

import io
import subprocess
import sys

import pytest

from referee.worker.messages import send
from tests.cli.commands import environment, run
from tests.needs import ROOT

RECORD = ROOT / "tests/audit/samples/renege.txt"
UNNEEDED = {
    "asyncio",
    "cattrs",
    "chardet",
    "cryptography",
    "google.protobuf",
    "grpc",
    "jinja2",
    "numpy",
    "python_calamine",
    "referee.audit.log",
    "referee.conformance",
    "referee.env",
    "referee.match",
    "referee.service",
    "rich.progress",
}


def loaded_by(*arguments, given=b""):
    command = [sys.executable, "-X", "importtime", "-m", *map(str, arguments)]
    done = subprocess.run(command, input=given, capture_output=True, env=environment())
    assert b"reneged" in done.stdout
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "referee.audit.record.auditor" in loaded
    return loaded


def test_a_list_of_records_is_audited_without_the_parser():
    assert not loaded_by("referee", "audit", RECORD) & {*UNNEEDED, "typer", "pydantic"}


def test_a_flag_brings_in_only_the_parser():
    assert not loaded_by("referee", "audit", "--json", RECORD) & UNNEEDED


def test_the_worker_loads_neither_the_log_audit_nor_the_command_line():
    request = io.BytesIO()
    send(request, [b"audit", b"{}", RECORD.read_bytes()])
    loaded = loaded_by("referee.worker", "once", given=request.getvalue())
    assert not loaded & {*UNNEEDED, "typer", "rich"}


@pytest.mark.parametrize(
    "variables", [{}, {"REFEREE_PUBLIC_KEY": "ab" * 32}, {"REFEREE_PUBLIC_KEY": "no key"}]
)
@pytest.mark.parametrize("path", [RECORD, RECORD.parent])
def test_the_parser_changes_nothing(path, variables):
    plain, parsed = run("audit", path, **variables), run("audit", "--", path, **variables)
    assert (plain.returncode, plain.stdout, plain.stderr) == (parsed.returncode, parsed.stdout, parsed.stderr)
