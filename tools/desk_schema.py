"""Prints the JSON schema of what the desk's routes take and return. `desk_types.js` makes types of it."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue, models_json_schema

from redraft.records import Record
from services.desk.add_source import SourceText
from web.desk_routes import SERVICES, request_model, response_model


class _WireSchema(GenerateJsonSchema):
    """Describes models as they are sent: None is left out, and a response has every other field."""

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def field_is_required(self, field: Any, total: bool) -> bool:
        if self.mode == "validation":
            return super().field_is_required(field, total)
        schema = field["schema"]
        while schema["type"] != "nullable" and "schema" in schema:
            schema = schema["schema"]
        return bool(schema["type"] != "nullable")


def _definitions(models: list[type[Record]], mode: JsonSchemaMode) -> dict[str, JsonSchemaValue]:
    _, schema = models_json_schema([(model, mode) for model in models], schema_generator=_WireSchema)
    return dict(schema["$defs"])


def _object(properties: dict[str, JsonSchemaValue]) -> JsonSchemaValue:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _reference(model: type[Record]) -> JsonSchemaValue:
    return {"$ref": f"#/$defs/{model.__name__}"}


def desk_schema() -> JsonSchemaValue:
    """Return the schema of an object that has each route's request and response under the route's name."""
    requests = {name: request_model(service) for name, service in SERVICES.items()}
    responses = {name: response_model(service) for name, service in SERVICES.items()}
    routes = {
        name: _object({"request": _reference(requests[name]), "response": _reference(responses[name])})
        for name in SERVICES
    }
    # A model that goes both ways gets its fuller form as a response, which is a valid request too.
    # SourceText answers the upload of a document, whose request is not JSON.
    definitions = _definitions(list(requests.values()), "validation") | _definitions(
        [*responses.values(), SourceText], "serialization"
    )
    return _object(routes) | {"$defs": definitions}


if __name__ == "__main__":
    print(json.dumps(desk_schema()))
