"""A server that says what a test tells it to."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc

from referee.v1 import referee_pb2 as pb
from referee.wire.errors import CODES, DETAILS_KEY, status_details


@contextmanager
def mock_server(**rpcs):
    """Each keyword is an RPC, with its handler. Gives the address."""
    kinds = {
        "WatchGame": grpc.unary_stream_rpc_method_handler,
        "AuditRecord": grpc.stream_unary_rpc_method_handler,
        **dict.fromkeys(("Play", "Relay"), grpc.stream_stream_rpc_method_handler),
    }
    handlers = {
        name: kinds.get(name, grpc.unary_unary_rpc_method_handler)(
            handler, getattr(pb, f"{name}Request").FromString, lambda message: message.SerializeToString()
        )
        for name, handler in rpcs.items()
    }
    with ThreadPoolExecutor(4) as threads:
        server = grpc.server(
            threads, [grpc.method_handlers_generic_handler("referee.v1.RefereeService", handlers)]
        )
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            yield f"127.0.0.1:{port}"
        finally:
            server.stop(None).wait()


def refuse(context, refusal):
    context.set_trailing_metadata([(DETAILS_KEY, status_details(refusal))])
    context.abort(CODES[refusal.reason], refusal.message)
