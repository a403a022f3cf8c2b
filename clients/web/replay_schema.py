"""Prints the types of referee/replay/schema.py as a JSON Schema, from which `make pages` writes TypeScript."""

import json

from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import TupleSchema

from referee.replay.schema import Case, SharedScene, ViewerScene


class Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False  # each title would become a type of its own

    def tuple_schema(self, schema: TupleSchema) -> JsonSchemaValue:
        written = super().tuple_schema(schema)
        if "prefixItems" in written:  # json-schema-to-typescript knows a tuple by draft 7's keyword
            written["items"] = written.pop("prefixItems")
        return written


config = ConfigDict(use_attribute_docstrings=True, extra="forbid")
schema = TypeAdapter(Case | SharedScene | ViewerScene, config=config).json_schema(schema_generator=Generator)
print(json.dumps(schema | {"title": "ReplayData"}))
