"""A store's failures, as refusals for callers and as a count that `Outages` reads."""

from types import TracebackType

from referee.engine.refusals import Refused
from referee.faults import log, log_fault
from referee.protocol import CallReason
from referee.store import Conflict, StoreError


def store_unavailable() -> Refused:
    message = "The referee cannot reach its store. Repeat the call with the same request id."
    return Refused(CallReason.STORE_UNAVAILABLE, message)


def shutting_down() -> Refused:
    return Refused(CallReason.SHUTTING_DOWN, "The referee is stopping. Connect again.")


class StoreGuard:
    """Put around each store call, it turns a failure into a refusal and counts it."""

    def __init__(self) -> None:
        self.failures, self.closed = 0, False
        self._logged = ""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if not isinstance(error, Exception) or isinstance(error, Conflict):
            return
        if self.closed:
            raise shutting_down() from None
        self.failures += 1
        if not isinstance(error, StoreError):
            log_fault("the store threw", error)
        elif str(error) != self._logged:  # an outage fails every call, and one line says as much
            self._logged = str(error)
            log.error("the store failed: %s", error)
        raise store_unavailable() from None

    def recovered(self) -> None:
        if self._logged:
            self._logged = ""
            log.info("the store answers again")
