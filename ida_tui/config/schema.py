"""What the settings file may hold. It is read at every launch, and pydantic's core loads in a fifth of the time."""

from pydantic_core import SchemaValidator
from pydantic_core import core_schema as schema

_TEXT = schema.str_schema(strip_whitespace=True, coerce_numbers_to_str=True)


def _table(*required: str, **fields: schema.CoreSchema) -> schema.CoreSchema:
    keyed = {key: schema.typed_dict_field(kind, required=key in required) for key, kind in fields.items()}
    return schema.typed_dict_schema(keyed, extra_behavior="forbid")


_PROFILE = _table(
    "address",
    address=_TEXT,
    client_id=_TEXT,
    proxy_user=_TEXT,
    region=_TEXT,
    app_id=_TEXT,
    agent_id=_TEXT,
    allow_http=schema.bool_schema(),
    team=schema.tuple_schema([_TEXT], variadic_item_index=0),
)
SETTINGS = SchemaValidator(
    _table(
        version=schema.int_schema(),
        default_profile=_TEXT,
        theme=_TEXT,
        stalled_minutes=schema.int_schema(gt=0, lt=10**9),
        keys=schema.dict_schema(_TEXT, _TEXT),
        profiles=schema.dict_schema(_TEXT, _PROFILE),
    )
)
