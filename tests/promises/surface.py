"""The public surface as lines, each a promise. Run as a module, it adds the new ones to surface.txt.

An addition only ever adds lines, so a line that is gone is a program that broke.
"""

import enum
import importlib
import inspect
import json
from pathlib import Path

import attrs
import typer

from referee import Game
from referee.audit import audit_file
from referee.bots import choose
from referee.cli import app
from referee.engine.rules import OPTIONS, PRESETS
from referee.log.events import shown
from referee.log.files import read_log
from referee.protocol import to_json

HERE = Path(__file__).parent
PROMISED = HERE / "surface.txt"
MODULES = ["referee", "referee.events"] + [
    f"referee.{name}"
    for name in ("audit", "bots", "client", "protocol", "server", "service", "solver", "store", "testing")
]


def parameters(name, function):
    found = [
        each for each in inspect.signature(function).parameters.values() if each.name not in ("self", "cls")
    ]
    required = [each.name for each in found if each.default is each.empty and "VAR" not in each.kind.name]
    kind = "awaited" if inspect.iscoroutinefunction(function) else "called"
    yield f"{name}() is {kind} and needs: {', '.join(required) or 'nothing'}"
    for place, each in enumerate(found, 1):
        position = "" if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) else f" in place {place}"
        plain = type(each.default) in (int, float, str, bytes, bool, tuple, type(None))
        yield f"{name}() takes {each.name}{position}" + (f", by default {each.default!r}" if plain else "")


def members(name, kind):
    if issubclass(kind, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in kind)
        return
    ours = [base for base in kind.__mro__ if base.__module__.startswith("referee")]
    yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[1:-1] if issubclass(base, Exception))
    if name not in MADE_ONLY_BY_US and any({"__init__", "__new__"} & vars(base).keys() for base in ours):
        yield from parameters(name, kind)
    fields = [field.name for field in attrs.fields(kind)] if attrs.has(kind) else []
    for member in {*fields, *(member for base in ours for member in vars(base))}:
        if not member.startswith(("_", "test_")):
            yield f"{name}.{member}"
            if inspect.isroutine(value := getattr(kind, member, None)):
                yield from parameters(f"{name}.{member}", value)


# Programs read these and never make one, so a later release may give them new fields.
MADE_ONLY_BY_US = {
    "referee.Contract",
    "referee.HandResult",
    "referee.View",
    "referee.audit.Finding",
    "referee.audit.Report",
    "referee.client.AsyncWatch",
    "referee.client.ServerInfo",
    "referee.client.Watch",
    "referee.protocol.GameSummary",
    "referee.protocol.GameView",
    "referee.service.BlockingWatch",
    "referee.service.Watch",
    "referee.store.Store",
}


def python_names():
    for module_name in MODULES:
        module = importlib.import_module(module_name.replace("referee.events", "referee.engine.events"))
        defined = [
            name
            for name, value in vars(module).items()
            if getattr(value, "__module__", "") == module.__name__
        ]
        for short in getattr(module, "__all__", defined):
            name, value = f"{module_name}.{short}", getattr(module, short)
            yield name
            if inspect.isclass(value):
                yield from members(name, value)
            elif inspect.isfunction(value):
                yield from parameters(name, value)


def commands():
    group = typer.main.get_command(app)
    for name in group.list_commands(None):
        params = group.get_command(None, name).params
        yield f"$ referee {name} needs: {', '.join(each.name for each in params if each.required) or 'nothing'}"
        for each in params:
            flag = " as a switch" if getattr(each, "is_flag", False) else ""
            yield from (f"$ referee {name} takes {option}{flag}" for option in each.opts)
            if each.envvar:
                yield f"$ referee {name} reads {each.envvar}"


def keys(name, value):
    if isinstance(value, dict):
        for key, each in value.items():
            yield f"{name}.{key}"
            yield from keys(f"{name}.{key}", each)
    elif isinstance(value, list):
        for each in value:
            yield from keys(f"{name}[]", each)


def json_keys():
    for path in (HERE / "v1" / "classic.jsonl", HERE / "v1" / "renege.txt"):
        yield from keys("json audit", audit_file(path).to_json())
    for entry in read_log(HERE / "v1" / "every-trick.jsonl"):
        yield from keys("json entry", to_json(attrs.evolve(entry, event=shown(entry.event, None))))
    game = Game(seed=1)
    while not game.results or len(game.view().trick) < 1 or not game.view().tricks:
        game.move(game.turn, choose(game.view(game.turn), game.legal_moves()))
    yield from keys("json view", to_json(game.view("N")))


def rules():
    for option, allowed in OPTIONS.items():
        values = (allowed[0], allowed[-1]) if isinstance(allowed, range) else allowed
        yield from (f"option {option} allows {json.dumps(value)}" for value in values)
    for name, preset in PRESETS.items():
        yield from (
            f"preset {name} has {option} = {json.dumps(value)}" for option, value in preset.options().items()
        )


def surface():
    return {*python_names(), *commands(), *json_keys(), *rules()}


def promised():
    return set(PROMISED.read_text().splitlines())


if __name__ == "__main__":
    PROMISED.write_text("".join(line + "\n" for line in sorted(promised() | surface())))
