"""`referee serve`"""

import asyncio
from collections.abc import Iterable
from contextlib import AsyncExitStack
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

import typer

from referee.cli.commands.keys import KEYS_VARIABLE, keys_given
from referee.cli.data import DEFAULT_DATA, KEYS_FILE, Data, Database, store_in
from referee.cli.terminal import Failed
from referee.engine.refusals import Malformed, quoted
from referee.faults import log
from referee.server import NEEDS_WEB
from referee.server.addresses import Address, CannotServe
from referee.server.gate import Openness
from referee.server.logs import log_as_json
from referee.server.node import serving
from referee.server.open_files import raise_limit
from referee.server.origins import Origins
from referee.server.process import heed_signals, loop_for, settle_memory
from referee.server.proxies import TrustedProxies
from referee.server.rpcs import Observer
from referee.server.tls import Certificate
from referee.service import Limits, Referee, WrongKeys
from referee.service.access.keys import keys_for
from referee.service.admin.retention import check_keep_days
from referee.store import Store, StoreError

if TYPE_CHECKING:
    from referee.server.listener import Listener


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
    open: Annotated[bool, _option("open", "Let anyone create games, also through a proxy.")] = False,
    closed: Annotated[
        bool, _option("closed", "Need the operator key to create games, even on loopback.")
    ] = False,
    tls_cert: Annotated[Path | None, _option("tls-cert", "The certificate chain, in PEM.", "FILE")] = None,
    tls_key: Annotated[Path | None, _option("tls-key", "Its private key, in PEM.", "FILE")] = None,
    insecure: Annotated[
        bool,
        _option("insecure", "No TLS: behind a proxy, or on a network that you trust. Closed unless --open."),
    ] = False,
    limit: Annotated[
        list[str] | None, _option("limit", "Change a limit. May be repeated.", "NAME=VALUE")
    ] = None,
    keep_days: Annotated[
        float | None, _option("keep-days", "Delete acknowledged games this long after their end.", "N")
    ] = None,
    metrics: Annotated[str | None, _option("metrics", "Serve Prometheus metrics here.", "HOST:PORT")] = None,
    keepalive: Annotated[
        float, _option("keepalive", "Ping a silent connection after this long.", "SECONDS")
    ] = 30,
    log_level: Annotated[Level, _option("log-level", "The least that is logged.")] = Level.INFO,
    web: Annotated[
        str | None, _option("web", "Also serve the pages, Connect and gRPC-Web here.", "HOST:PORT")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, _option("allow-origin", "Let this site's pages call. May be repeated.", "ORIGIN")
    ] = None,
    trusted_proxy: Annotated[
        list[str] | None,
        _option("trusted-proxy", "Believe this proxy's X-Forwarded-For. May be repeated.", "ADDRESS"),
    ] = None,
) -> None:
    """Run the referee as a gRPC server, and with --web for browsers too, until SIGTERM or Ctrl-C."""
    address, limits = Address.parse(listen), _limits(limit or ())
    metrics_address, web_address = (Address.parse(each) if each else None for each in (metrics, web))
    origins = Origins(allow_origin or (), [str(web_address)] if web_address else ())
    proxies = TrustedProxies(trusted_proxy or ())
    tls = _certificate(tls_cert, tls_key)
    if open and closed:
        raise Malformed("Give --open or --closed, not both.")
    if allow_origin and not web:
        raise Malformed("--allow-origin needs --web.")
    if not 1 <= keepalive <= 86_400:
        raise Malformed("--keepalive is 1 to 86,400 seconds.")
    check_keep_days(keep_days)
    given, path = keys_given(), data / KEYS_FILE

    async def run(store: Store, openness: Openness, pages: "Listener | None") -> None:
        stop = heed_signals(tls)
        async with AsyncExitStack() as stack:
            referee = Referee(store, given or await keys_for(store, path), limits=limits, keep_days=keep_days)
            await stack.enter_async_context(referee)
            observer, metrics_at = _metrics(stack, referee, metrics_address)
            bound = await stack.enter_async_context(
                serving(
                    referee,
                    address,
                    openness=openness,
                    proxies=proxies,
                    tls=tls,
                    keepalive=keepalive,
                    observer=observer,
                    web=pages,
                )
            )
            settle_memory()
            places = {"address": str(bound), "web": pages and pages.url, "metrics": metrics_at}
            anyone = openness is not Openness.NOBODY
            terms = {"open": anyone, "tls": tls is not None, "public_key": referee.keys.public_keys[0]}
            log.info("serving", extra={"fields": places | terms})
            if tls:
                tls.warn_if_out_of_date()
            # In one write: a program may close the pipe once it has the first line.
            print(f"Listening on {bound}\n" + (f"Play at {pages.url}\n" if pages else ""), end="", flush=True)
            await stop.wait()
            log.info("stopping")

    try:
        exposed = [each for each in (address, web_address) if each and not each.is_loopback]
        if exposed and not (tls or insecure):
            raise CannotServe(
                f"{exposed[0]} can be reached from other machines, so it needs --tls-cert and --tls-key, "
                "or --insecure if a proxy in front does TLS or you trust the network."
            )
        address.check_free()
        pages = _listener(web_address, origins, tls, keepalive) if web_address else None
        is_private = not (exposed or insecure or closed or trusted_proxy or origins.any_public)
        openness = Openness.THIS_MACHINE if is_private and not open else Openness.of(open)
        log_as_json(log_level)
        raise_limit()
        store = store_in(data, database)
        with asyncio.Runner(loop_factory=loop_for(store)) as runner:
            runner.run(run(store, openness, pages))
    except WrongKeys as error:
        source = (
            f"are from {KEYS_VARIABLE if given else path}"
            if given or path.exists()
            else f"are missing: {path}"
        )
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


def _certificate(cert: Path | None, key: Path | None) -> Certificate | None:
    if cert is None and key is None:
        return None
    if cert is None or key is None:
        raise Malformed("Give both --tls-cert and --tls-key.")
    return Certificate(cert, key)


def _listener(address: Address, origins: Origins, tls: Certificate | None, keepalive: float) -> "Listener":
    try:
        from referee.server.listener import Listener
    except ModuleNotFoundError:
        raise CannotServe(f"--web {NEEDS_WEB}") from None
    return Listener(address, origins, tls, keepalive)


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
