"""How formats grow: what came after 1.0.0 is left out of logs and replies at its default."""

from typing import Any

import attrs


def later(default: object, metadata: dict[str, object] | None = None, **options: Any) -> Any:
    """Marks such a field. Its default is the behaviour from before it existed."""
    return attrs.field(default=default, metadata={"later": True, **(metadata or {})}, **options)


def stated(record: Any) -> dict[str, Any]:
    """The fields that are written and sent."""
    values = ((field, getattr(record, field.name)) for field in attrs.fields(type(record)))
    return {
        each.name: value for each, value in values if "later" not in each.metadata or value != each.default
    }
