"""Checks of plain arguments. Each takes the name that its error is to show, and gives what the native module takes."""

import math
import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any, SupportsFloat, TypeVar, Union

import numpy

from ._errors import InvalidArgument, WrongType

T = TypeVar("T")
Path = Union[str, "os.PathLike[str]", "os.PathLike[bytes]"]
Shape = Union[int, Iterable[int]]
LARGEST = 2**63 - 1


def wrong_type(name: str, value: object, wanted: str) -> WrongType:
    return WrongType(f"{name} must be {wanted}, not {type(value).__name__}")


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise wrong_type(name, value, f"a rondo.{kind.__name__}")
    return value


def integer(name: str, value: Any, least: int = 0, most: int = LARGEST) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise wrong_type(name, value, "an integer") from None
    if not least <= number <= most:
        raise InvalidArgument(f"{name} is {number}, but must be from {least} to {most}")
    return number


def real(name: str, value: object) -> float:
    """Any number but NaN."""
    if not isinstance(value, SupportsFloat) or isinstance(value, (complex, numpy.complexfloating)):
        raise wrong_type(name, value, "a number")
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        raise WrongType(f"{name} must be one number that fits a float") from None
    if math.isnan(number):
        raise InvalidArgument(f"{name} must be a number, not NaN")
    return number


def items(name: str, values: Any, wanted: str) -> list[Any]:
    if not isinstance(values, (str, bytes)):
        try:
            members = iter(values)
        except TypeError:
            pass
        else:
            return list(members)
    raise wrong_type(name, values, wanted)


def reals(name: str, values: object, *lengths: int) -> list[float]:
    wanted = f"{' or '.join(map(str, lengths))} numbers"
    numbers = [real(name, value) for value in items(name, values, wanted)]
    if len(numbers) not in lengths:
        raise InvalidArgument(f"{name} must be {wanted}, but has {len(numbers)}")
    return numbers


def text(name: str, value: object) -> bytes:
    if not isinstance(value, str):
        raise wrong_type(name, value, "a str")
    if "\0" in value:
        raise InvalidArgument(f"{name} has a zero byte")
    try:
        return value.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError as error:
        raise InvalidArgument(f"{name} is not valid text: {error.reason}") from None


def path(name: str, value: Any) -> bytes:
    """Absolute, so that it means the same file later and in another process."""
    try:
        encoded = os.fsencode(value)
    except TypeError:
        raise wrong_type(name, value, "a path") from None
    except UnicodeEncodeError as error:
        raise InvalidArgument(f"{name} is not a valid path: {error.reason}") from None
    if not encoded or b"\0" in encoded:
        raise InvalidArgument(f"{name} is empty, or has a zero byte")
    return encoded if os.path.isabs(encoded) else os.path.join(os.getcwdb(), encoded)


def texts_by_name(name: str, values: object) -> dict[bytes, bytes]:
    """The values may be numbers too."""
    if values is None:
        return {}
    if not isinstance(values, Mapping):
        raise wrong_type(name, values, "a dict")
    return {
        text(f"a key of {name}", key): text(name, str(int(value) if isinstance(value, bool) else value))
        for key, value in values.items()
    }


def shape(name: str, value: Any, least: int = 0) -> tuple[int, ...]:
    is_one_number = isinstance(value, (int, numpy.integer))
    sides = [value] if is_one_number else items(name, value, "an integer, or a tuple of them")
    return tuple(integer(name, side, least) for side in sides)


def dtype(name: str, value: Any) -> "numpy.dtype[Any]":
    try:
        found = numpy.dtype(value)
    except (TypeError, ValueError):
        raise WrongType(f"{name} is {value!r}, which is no NumPy dtype") from None
    if found.hasobject or found.itemsize == 0 or found.shape or not found.isnative:
        raise WrongType(f"{name} is {found}, which a device cannot hold; use plain values in this machine's byte order")
    return found


def byte_count(name: str, sides: tuple[int, ...], element: "numpy.dtype[Any]") -> int:
    if math.prod(max(side, 1) for side in sides) * element.itemsize > LARGEST:
        raise InvalidArgument(f"{name} is {sides}, which is more than 2**63 bytes of {element}")
    return math.prod(sides) * element.itemsize
