"""Reading and writing a store's settings, which has only a compare-and-swap."""

from referee.store import Store


async def get_setting(store: Store, name: str) -> str | None:
    return await store.swap(name, "", "")  # which changes nothing, whatever the value


async def set_setting(store: Store, name: str, text: str, known: str | None = None) -> None:
    """`known` is what it probably holds, which saves a call."""
    while (known := await store.swap(name, known, text)) != text:
        pass
