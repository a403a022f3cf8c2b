"""Files on their way to an audit."""

import grpc
import pytest

from referee.log.files import MAX_FILE_BYTES
from referee.v1 import referee_pb2 as pb
from referee.v1.referee_pb2_grpc import RefereeServiceStub
from tests.proxy import Proxy


@pytest.mark.slow
def test_the_largest_file_arrives_in_time_from_far_away(server):
    piece = pb.AuditRecordRequest(chunk=b" " * 32 * 1024)
    with Proxy(server.address, round_trip=0.15) as proxy, grpc.insecure_channel(proxy.address) as channel:
        answer = RefereeServiceStub(channel).AuditRecord(iter([piece] * (MAX_FILE_BYTES // len(piece.chunk))))
    assert answer.report.verdict == "unreadable"
