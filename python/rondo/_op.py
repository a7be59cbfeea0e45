"""Operators in OpenCL C, for the algorithms and for chains."""

from typing import Any, Union

import numpy

from . import _checks, _native
from ._array import NUMBERS, Array, element_name
from ._program import number_bytes
from ._queue import Queue, check_elements

OPERANDS = (*NUMBERS, "region")
Scalar = tuple[str, bytes]


class Op:
    """An expression, or a function body with `return`. One input is `x`; several are `a`, `b`, ...

        Op("x > limit", limit=0.5)        Op("table[x]", table=array)

    Each keyword is a constant or an Array to read, and another value causes no compilation. A Python `int` is an `int`
    where it fits, and a `float` is a `float` unless the call works on doubles; a NumPy scalar keeps its type.
    `definitions` are functions and macros for the code to use. A plain str serves wherever an Op does.
    """

    __slots__ = ("code", "definitions", "parameters")

    def __init__(self, code: str, /, *, definitions: str = "", **parameters: object) -> None:
        self.code = code
        self.definitions = definitions
        self.parameters = parameters

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.code, self.definitions, self.parameters)

    def __repr__(self) -> str:
        return f"rondo.Op({self.code!r}{''.join(f', {name}={value!r}' for name, value in self.parameters.items())})"


def _rebuilt(code: str, definitions: str, parameters: dict[str, object]) -> Op:
    return Op(code, definitions=definitions, **parameters)


OpLike = Union[Op, str]


def is_number(value: object) -> bool:
    return isinstance(value, (int, float, numpy.integer, numpy.floating, numpy.bool_))


def scalar(name: str, value: Any, has_doubles: bool = False) -> Scalar:
    if not is_number(value):
        raise _checks.wrong_type(name, value, "a number")
    if isinstance(value, numpy.generic):
        check_elements(name, value.dtype, NUMBERS)
        return element_name(value.dtype), value.tobytes()
    if isinstance(value, float):
        kind = "float64" if has_doubles else "float32"
    else:
        kind = "int32" if -(2**31) <= value < 2**31 else "int64" if value <= _checks.LARGEST else "uint64"
    return kind, number_bytes(name, value, numpy.dtype(kind))


def native_op(name: str, op: object, queue: Queue | None, *arrays: Array) -> _native.Operator:
    """`arrays` are those that it works on."""
    if isinstance(op, str):
        op = Op(op)
    if not isinstance(op, Op):
        raise _checks.wrong_type(name, op, "OpenCL C as a str, or a rondo.Op")
    native = _native.Operator(_checks.text(name, op.code), _checks.text("definitions", op.definitions))
    has_doubles = any(array.dtype == numpy.float64 for array in arrays)
    for key, value in op.parameters.items():
        label = f'the parameter "{key}" of {name}'
        if is_number(value):
            native = native.with_number(key, scalar(label, value, has_doubles))
        else:
            table = _checks.instance(label, value, Array) if queue is None else queue._input(label, value)
            check_elements(label, table.dtype, OPERANDS)
            native = native.with_table(key, table._span)
    return native
