"""A read yields successive versions: what is known now, then what the server says."""

from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T", covariant=True)


class Version(NamedTuple, Generic[T]):
    value: T
    fresh: bool  # the server has said so in this run
    partial: bool = False  # more is to come
    doubtful: bool = False  # the server ended the listing in a way that may have left some out
