"""The referee over gRPC. A platform mounts it on its own server; `referee serve` runs a whole one."""

from referee.server.grpc import SERVICE_NAME, mount

__all__ = ["SERVICE_NAME", "mount"]
