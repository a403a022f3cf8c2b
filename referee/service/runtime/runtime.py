"""What every part of one referee shares."""

from collections import Counter

from attrs import Factory, frozen

from referee.service.runtime.scheduler import Scheduler
from referee.service.runtime.store_guard import StoreGuard
from referee.service.runtime.tasks import BackgroundTasks
from referee.store import Store


@frozen
class Runtime:
    store: Store
    guard: StoreGuard = Factory(StoreGuard)
    scheduler: Scheduler = Factory(Scheduler)
    tasks: BackgroundTasks = Factory(BackgroundTasks)
    counts: Counter[str] = Factory(Counter)
    """For monitoring."""

    @property
    def stopping(self) -> bool:
        return self.tasks.closed
