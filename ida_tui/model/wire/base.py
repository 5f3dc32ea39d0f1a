"""How every reply is read: a null or a value of the wrong type costs only its own field."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, GetPydanticSchema, InstanceOf, OnErrorOmit, Strict
from pydantic.alias_generators import to_camel
from pydantic_core import core_schema as schema

from ida_tui.model.clock import LATEST_MS, as_ms
from ida_tui.model.text.jsontext import Json, Written, pretty

T = TypeVar("T")

# Read as milliseconds, these would be days in early 1970.
_EPOCH_SECONDS = range(10**9, 10**11)


def _or_else(default: object) -> GetPydanticSchema:
    """Unlike a validator in Python, this runs inside pydantic's core, which a large trace needs."""
    return GetPydanticSchema(
        lambda kind, inner: schema.with_default_schema(inner(kind), default=default, on_error="default")
    )


def _id_schema(*_unused: object) -> schema.CoreSchema:
    text = schema.str_schema(coerce_numbers_to_str=True, pattern=r"^[\w-]*$")
    whole_number = schema.chain_schema([schema.int_schema(), schema.str_schema(coerce_numbers_to_str=True)])
    words = schema.no_info_after_validator_function(
        lambda spaced: "_".join(spaced.split()), schema.str_schema(strict=True)
    )
    return schema.union_schema([text, whole_number, words], mode="left_to_right")


def epoch_ms(value: Any) -> int | None:
    """A moment given in epoch milliseconds or seconds, or as a date with its zone."""
    if (ms := as_ms(value)) is not None:
        return (round(float(value) * 1000) if ms in _EPOCH_SECONDS else ms) or None
    try:
        moment = datetime.fromisoformat(value)
        return as_ms(moment.timestamp() * 1000) if moment.tzinfo else None
    except (TypeError, ValueError, OverflowError):
        return None


def _whole_number_or(read: Callable[[Any], int | None], least: int) -> GetPydanticSchema:
    """The usual case stays inside pydantic's core."""
    usual = schema.int_schema(strict=True, ge=least, lt=LATEST_MS)
    either = schema.union_schema([usual, schema.no_info_plain_validator_function(read)], mode="left_to_right")
    return GetPydanticSchema(lambda *_unused: either)


def _listed(*_unused: object) -> schema.CoreSchema:
    return schema.is_instance_schema((list, Written))


def _reason(value: object) -> str:
    if isinstance(value, dict) and value:
        texts = (value.get(name) for name in ("message", "msg"))
        return next((text for text in texts if text and isinstance(text, str)), "") or pretty(value)
    return value.strip() if isinstance(value, str) else ""


Text = Annotated[str, Strict(), _or_else("")]
Id = Annotated[str, GetPydanticSchema(_id_schema), _or_else("")]  # sent as a number or a string
Maybe = Annotated[T | None, _or_else(None)]
Flag = Maybe[bool]
Many = Annotated[tuple[OnErrorOmit[T], ...], _or_else(())]
RawObject = Annotated[InstanceOf[Json], _or_else({})]
RawList = Annotated[InstanceOf[list[Any]], _or_else([])]
Events = Annotated[Sequence[Any], GetPydanticSchema(_listed), _or_else([])]  # a list, or see `packed.py`
Instant = Annotated[Any, _whole_number_or(epoch_ms, _EPOCH_SECONDS.stop)]
Duration = Annotated[Any, _whole_number_or(as_ms, 0)]


class Wire(BaseModel):
    model_config = ConfigDict(extra="allow", alias_generator=to_camel, defer_build=True)

    unused: ClassVar[str] = ""
    """Fields that the service is known to send and that we have no use for, separated by spaces."""

    @classmethod
    def read(cls, raw: object) -> Self:
        """Never fails: what is not an object reads as one with no fields."""
        model: Self = cls.__pydantic_validator__.validate_python(raw if isinstance(raw, dict) else {})
        return model

    @property
    def unknown(self) -> Json:
        known = self.unused.split()
        return {name: value for name, value in (self.model_extra or {}).items() if name not in known}

    def first_reason(self, names: tuple[str, ...]) -> str:
        """Nobody says which field holds an error's text, so the likely ones are tried in turn."""
        extra = self.model_extra or {}
        return next(filter(None, (_reason(extra[name]) for name in names if name in extra)), "")
