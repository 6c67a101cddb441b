"""Values that are computed once."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from weakref import WeakKeyDictionary


class cached[Value]:
    """As `functools.cached_property`, but threads that ask at once all get the same object."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value: Value = vars(instance).setdefault(self.compute.__name__, self.compute(instance))
        return value


def once_each[Owner, Value](compute: Callable[[Owner], Value]) -> Callable[[Owner], Value]:
    """Keep a function's answer for as long as its argument lives. The answer must not hold it."""
    answers: WeakKeyDictionary[Owner, Value] = WeakKeyDictionary()

    @wraps(compute)
    def recalled(owner: Owner) -> Value:
        if owner not in answers:
            answers[owner] = compute(owner)
        return answers[owner]

    return recalled
