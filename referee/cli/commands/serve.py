"""`referee serve`"""

import asyncio
import gc
import signal
import ssl
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import grpc
import typer

from referee.cli.commands.keys import KEYS_VARIABLE, keys_given, keys_in
from referee.cli.data import DEFAULT_DATA, KEYS_FILE, Data, Database, store_in
from referee.cli.terminal import Failed
from referee.engine.refusals import Malformed, quoted
from referee.faults import log
from referee.server.addresses import Address, CannotServe
from referee.server.logs import log_as_json
from referee.server.rpcs import Observer
from referee.server.serving import serving
from referee.service import Limits, Referee, WrongKeys
from referee.store import StoreError


class Level(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


def _option(name: str, help: str, metavar: str | None = None) -> Any:
    variable = "REFEREE_" + name.upper().replace("-", "_")
    return typer.Option(f"--{name}", envvar=variable, help=help, metavar=metavar)


def serve(
    listen: Annotated[str, _option("listen", "Port 0 takes any free one.", "HOST:PORT")] = "localhost:50051",
    data: Data = DEFAULT_DATA,
    database: Database = None,
    open: Annotated[bool, _option("open", "Let anyone create games, as on loopback.")] = False,
    closed: Annotated[
        bool, _option("closed", "Need the operator key to create games, even on loopback.")
    ] = False,
    tls_cert: Annotated[Path | None, _option("tls-cert", "The certificate chain, in PEM.", "FILE")] = None,
    tls_key: Annotated[Path | None, _option("tls-key", "Its private key, in PEM.", "FILE")] = None,
    insecure: Annotated[
        bool, _option("insecure", "No TLS: a proxy in front does it. Implies --closed.")
    ] = False,
    limit: Annotated[
        list[str] | None, _option("limit", "Change a limit. May be repeated.", "NAME=VALUE")
    ] = None,
    metrics: Annotated[str | None, _option("metrics", "Serve Prometheus metrics here.", "HOST:PORT")] = None,
    keepalive: Annotated[
        float, _option("keepalive", "Ping a silent connection after this long.", "SECONDS")
    ] = 30,
    log_level: Annotated[Level, _option("log-level", "The least that is logged.")] = Level.INFO,
) -> None:
    """Run the referee as a gRPC server, until SIGTERM or Ctrl-C."""
    address, limits = Address.parse(listen), _limits(limit or ())
    metrics_address = Address.parse(metrics) if metrics else None
    tls = _tls(tls_cert, tls_key)
    if open and closed:
        raise Malformed("Give --open or --closed, not both.")
    if not 1 <= keepalive <= 86_400:
        raise Malformed("--keepalive is 1 to 86,400 seconds.")

    async def run(referee: Referee, anyone: bool) -> None:
        stop = asyncio.Event()
        loop = asyncio.get_running_loop()
        for number in (signal.SIGTERM, signal.SIGINT):
            try:
                loop.add_signal_handler(number, stop.set)
            except NotImplementedError:  # Windows
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(referee)
            observer, metrics_at = _metrics(stack, referee, metrics_address)
            server = serving(referee, address, open=anyone, tls=tls, keepalive=keepalive, observer=observer)
            bound = await stack.enter_async_context(server)
            _settle_memory()
            fields = {"address": str(bound), "metrics": metrics_at, "open": anyone, "tls": tls is not None}
            log.info("serving", extra={"fields": {**fields, "public_key": referee.keys.public_keys[0]}})
            print(f"Listening on {bound}", flush=True)
            await stop.wait()
            log.info("stopping")

    given, path = keys_given(), data / KEYS_FILE
    source = f"are from {KEYS_VARIABLE if given else path}"
    if not (given or path.exists()):
        source = f"are new, as {path} was missing; replace that file"
    try:
        local = address.is_loopback
        if not (local or tls or insecure):
            raise CannotServe(
                f"{address} can be reached from other machines, so it needs --tls-cert and --tls-key, "
                "or --insecure if a proxy in front does TLS."
            )
        address.check_free()
        log_as_json(log_level)
        referee = Referee(store_in(data, database), given or keys_in(data), limits=limits)
        with asyncio.Runner(loop_factory=_fastest_loop()) as runner:
            # Behind a proxy every stranger comes from loopback.
            runner.run(run(referee, open or (local and not insecure and not closed)))
    except WrongKeys as error:
        raise Failed(f"{error} This node's keys {source}.") from None
    except (CannotServe, StoreError) as error:
        raise Failed(str(error)) from None


def _limits(settings: Iterable[str]) -> Limits:
    kinds = get_type_hints(Limits)
    changes: dict[str, Any] = {}
    for setting in settings:
        typed, _, value = setting.partition("=")
        name = typed.strip().lower().replace("-", "_")
        if name not in kinds:
            raise Malformed(f"{quoted(typed)} is not a limit. Limits: {', '.join(kinds)}.")
        try:
            changes[name] = kinds[name](value)
        except ValueError:
            number = "whole number" if kinds[name] is int else "number"
            raise Malformed(f"The limit {name} is a {number}, not {quoted(value)}.") from None
    return Limits(**changes)


def _tls(cert: Path | None, key: Path | None) -> grpc.ServerCredentials | None:
    if cert is None and key is None:
        return None
    if cert is None or key is None:
        raise Malformed("Give both --tls-cert and --tls-key.")
    pair = key.read_bytes(), cert.read_bytes()
    try:  # gRPC would only fail to bind, and not say why
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, password="")
    except ssl.SSLError:
        raise Malformed(f"{cert} and {key} are not a PEM certificate and its unencrypted key.") from None
    return grpc.ssl_server_credentials([pair])


def _metrics(
    stack: AsyncExitStack, referee: Referee, address: Address | None
) -> tuple[Observer | None, str | None]:
    if address is None:
        return None, None
    try:
        from referee.server.metrics import serving_metrics

        observer, port = stack.enter_context(serving_metrics(referee, *address))
    except ImportError:
        raise CannotServe("--metrics needs the `metrics` extra: pip install prometheus-client") from None
    except OSError as error:
        raise CannotServe(f"Cannot serve metrics on {address}: {error.strerror}.") from None
    return observer, str(Address(address.host, port))


def _fastest_loop() -> Callable[[], asyncio.AbstractEventLoop] | None:
    try:
        import uvloop
    except ImportError:
        return None
    return uvloop.new_event_loop


def _settle_memory() -> None:
    """Cached games are many small objects with no cycles, so the old are seldom scanned.

    The young are scanned in small batches, since every table waits for each.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(1000, 1, 10_000)
