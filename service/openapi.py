"""What FastAPI cannot tell the OpenAPI document: direct routes, limits, keys and live examples."""

import re
from collections.abc import Mapping
from typing import Any

from fastapi.openapi.constants import REF_TEMPLATE
from pydantic import TypeAdapter

from hitormiss.models import catalog
from hitormiss.models.fields import Field
from hitormiss.service.dispatch.direct import Endpoint
from hitormiss.service.dispatch.keys import needs_key
from hitormiss.service.formats.replies import Error
from hitormiss.service.settings import Settings
from hitormiss.service.store import ModelStore

Document = dict[str, Any]


def _json(schema: Document) -> Document:
    return {"content": {"application/json": {"schema": schema}}}


# By reference, since naming the type would build a validator for it on every route at start-up.
_ERROR = _json({"$ref": REF_TEMPLATE.format(model="Error")})
ERRORS: dict[int | str, Document] = {
    "4XX": {"description": "The request was refused. `msg` says why.", **_ERROR},
    503: {"description": "Too busy. Try again after `Retry-After` seconds.", **_ERROR},
}


def add_endpoints(document: Document, endpoints: Mapping[str, Endpoint]) -> None:
    def described(kind: Any) -> Document:
        # Inside a list, a type's own schema goes to $defs, as those of its members do.
        schema = TypeAdapter(list[kind]).json_schema(ref_template=REF_TEMPLATE)
        document["components"]["schemas"] |= schema["$defs"]
        return _json(schema["items"])

    described(Error)
    for path, endpoint in endpoints.items():
        operation = document["paths"][path]["post"]
        operation["parameters"] = list(map(_query_parameter, endpoint.query))
        operation["requestBody"] = {"required": True, **described(endpoint.request_type)}
        operation["responses"]["200"] |= described(endpoint.reply_type)


def _query_parameter(field: Field) -> Document:
    schema = {"type": "string"} | ({"enum": list(field.choices)} if field.choices else {})
    return {"name": field.name, "in": "query", "description": field.description, "schema": schema}


def add_settings(document: Document, settings: Settings) -> None:
    document["info"]["x-max-body-bytes"] = settings.max_body_bytes
    document["info"]["x-max-batch-items"] = settings.max_batch_items
    if settings.api_keys:
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        for path in filter(needs_key, document["paths"]):
            for operation in document["paths"][path].values():
                operation["security"] = [{"key": []}]


def add_path_parameters(document: Document, store: ModelStore) -> None:
    """Their examples name the first task's model as it is now, so that they run after a swap."""
    model = store.models[next(iter(catalog.TASKS))]
    parameters = {
        "name": ("A name from `GET /models`.", model.name),
        "version": ("The model's checksum: what follows the @ in `GET /models`.", model.checksum),
    }
    for path, operations in document["paths"].items():
        for operation in operations.values():
            in_query = [one for one in operation.get("parameters", ()) if one["in"] != "path"]
            in_path = [
                _path_parameter(one, *parameters[one]) for one in re.findall("{(.*?)}", path)
            ]
            operation["parameters"] = in_path + in_query


def _path_parameter(name: str, description: str, example: str) -> Document:
    about = {"name": name, "in": "path", "required": True, "description": description}
    return about | {"schema": {"type": "string"}, "examples": {example: {"value": example}}}
