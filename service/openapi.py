"""What FastAPI cannot tell the OpenAPI document: direct routes, limits, keys and live examples."""

import re
from collections.abc import Mapping
from typing import Any

from fastapi.openapi.constants import REF_TEMPLATE
from pydantic import TypeAdapter

from hitormiss.models import catalog
from hitormiss.models.fields import Field
from hitormiss.service.dispatch.keys import needs_key
from hitormiss.service.formats.replies import Error
from hitormiss.service.settings import Settings
from hitormiss.service.store import ModelStore

Document = dict[str, Any]
_IN_PATH = {"name": "A name from `GET /models`.", "version": "What follows its @ in `GET /models`."}


def _json(schema: Document) -> Document:
    return {"content": {"application/json": {"schema": schema}}}


# By reference, since naming the type would build a validator for it on every route at start-up.
_ERROR = _json({"$ref": REF_TEMPLATE.format(model="Error")})
ERRORS: dict[int | str, Document] = {
    "4XX": {"description": "The request was refused. `msg` says why.", **_ERROR},
    503: {"description": "Too busy. Try again after `Retry-After` seconds.", **_ERROR},
}


def add_endpoints(document: Document, direct_routes: Mapping[str, Any]) -> None:
    def described(kind: Any) -> Document:
        # Inside a list, a type's own schema goes to $defs, as those of its members do.
        schema = TypeAdapter(list[kind]).json_schema(ref_template=REF_TEMPLATE)
        document["components"]["schemas"] |= schema["$defs"]
        return _json(schema["items"])

    described(Error)
    for path, route in direct_routes.items():
        endpoint, operation = route.app, document["paths"][path]["post"]
        operation["description"] = endpoint.handler.__doc__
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
    examples = {"name": model.name, "version": model.checksum}
    for path, operations in document["paths"].items():
        for operation in operations.values():
            listed = [one for one in operation.get("parameters", ()) if one["in"] != "path"]
            for name in re.findall("{(.*?)}", path):
                about = {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
                example = {examples[name]: {"value": examples[name]}}
                listed.append(about | {"description": _IN_PATH[name], "examples": example})
            operation["parameters"] = listed
