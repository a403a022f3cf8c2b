"""The service on a platform's own gRPC server."""

import grpc

from referee.server import mount
from referee.store import MemoryStore
from referee.v1 import referee_pb2 as pb
from referee.v1.referee_pb2_grpc import RefereeServiceStub
from tests.service.hosting import referee_on


async def test_an_interceptor_can_read_a_request():
    seen = []

    class Reading(grpc.aio.ServerInterceptor):
        async def intercept_service(self, continuation, details):
            handler = await continuation(details)

            async def read(request, context):
                seen.append(request.preset)
                return await handler.unary_unary(request, context)

            return handler._replace(unary_unary=read)

    async with referee_on(MemoryStore()) as referee:
        server = grpc.aio.server(interceptors=[Reading()])
        mount(server, referee, open=True)
        port = server.add_insecure_port("127.0.0.1:0")
        await server.start()
        async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
            created = await RefereeServiceStub(channel).CreateGame(pb.CreateGameRequest(preset="classic"))
        await server.stop(None)
    assert created.host_token and seen == ["classic"]
