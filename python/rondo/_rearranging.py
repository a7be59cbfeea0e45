"""Sorts, selections and transforms. They take all of an array's elements, whatever its shape."""

from typing import TYPE_CHECKING

import numpy

from . import _checks, _native
from ._array import INTEGERS, NUMBERS, Array
from ._errors import InvalidArgument
from ._op import OPERANDS, OpLike, Scalar, is_number, native_op, scalar
from ._queue import Queue, checked_queue
from ._reductions import operand_type, segment_offsets

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

_MOST_INPUTS = 26


def _check_same_size(name: str, array: Array, other_name: str, other: Array) -> None:
    if array.size != other.size:
        raise InvalidArgument(f"{name} has the shape {array.shape}, but {other_name} has {other.shape}")


def sort(
    queue: Queue, keys: Array, values: Array | None = None, *, offsets: object = None, descending: bool = False
) -> None:
    """Sorts `keys` in place and stably, and moves each of `values` with its key. NaNs come last. It does not wait.

    With `offsets`, each `keys[offsets[i]:offsets[i + 1]]` is sorted by itself.
    """
    checked_queue(queue)._output("keys", keys, (*INTEGERS, "float32", "float64"))
    if values is not None:
        _check_same_size("values", queue._output("values", values, OPERANDS), "keys", keys)
    bounds = None if offsets is None else segment_offsets(queue, "offsets", offsets)._span
    _native.sort(queue._native, keys._span, None if values is None else values._span, bounds, bool(descending))


def _select(
    name: str,
    queue: Queue,
    array: Array,
    op: _native.Operator | None,
    flags: Array | None,
    out: Array | None,
    count: Array | None,
) -> tuple[Array, Array]:
    result = queue._result(out, (array.size,), array.dtype).reshape(array.size)
    kept = queue._result(count, (), numpy.uint64, name="count")
    marks = None if flags is None else flags._span
    _native.select(queue._native, name, array._span, result._span, kept._span, op, marks)
    return result, kept


def _front(result: Array, kept: Array, count: Array | None) -> Array:
    return result[: kept.numpy().item()] if count is None else result


def select_if(queue: Queue, x: object, test: OpLike, *, out: Array | None = None, count: Array | None = None) -> Array:
    """Each `x` for which `test` holds, in order. It waits for their number. `out` is as long as `x`, and may be `x`.

    With `count`, an array of one `uint64`, the number goes there without waiting, and the result is as long as `x`.
    """
    array = checked_queue(queue)._input("x", x, OPERANDS)
    return _front(*_select("select_if", queue, array, native_op("test", test, queue, array), None, out, count), count)


def select_flagged(
    queue: Queue, x: object, flags: object, *, out: Array | None = None, count: Array | None = None
) -> Array:
    """Each element whose flag is not zero; otherwise as `select_if`."""
    array, marks = checked_queue(queue)._input("x", x, OPERANDS), queue._input("flags", flags, NUMBERS)
    _check_same_size("flags", marks, "x", array)
    return _front(*_select("select_flagged", queue, array, None, marks, out, count), count)


def unique(
    queue: Queue,
    x: object,
    same: OpLike | None = None,
    *,
    out: Array | None = None,
    count: Array | None = None,
) -> Array:
    """The first of each run of equal neighbours, or of those `a`, `b` where `same` holds; otherwise as `select_if`."""
    array = checked_queue(queue)._input("x", x, NUMBERS if same is None else OPERANDS)
    op = None if same is None else native_op("same", same, queue, array)
    return _front(*_select("unique", queue, array, op, None, out, count), count)


def partition(queue: Queue, x: object, test: OpLike, *, out: Array | None = None) -> tuple[Array, Array]:
    """The elements for which `test` holds, and the others, both in order and in one memory. It waits."""
    array = checked_queue(queue)._input("x", x, OPERANDS)
    result, kept = _select("partition", queue, array, native_op("test", test, queue, array), None, out, None)
    middle = kept.numpy().item()
    return result[:middle], result[middle:]


def transform(queue: Queue, op: OpLike, *inputs: object, dtype: "DTypeLike" = None, out: Array | None = None) -> Array:
    """`op` of the same element of each input, in one kernel. One input is `x`; several are `a`, `b`, ...

    An input is an array or a number. The result has the shape and, by default, the type of the first array. `out` may be
    an input.
    """
    checked_queue(queue)
    arrays = {i: queue._input(f"inputs[{i}]", one, OPERANDS) for i, one in enumerate(inputs) if not is_number(one)}
    if not arrays or len(inputs) > _MOST_INPUTS:
        raise InvalidArgument(f"inputs must have an array, and at most {_MOST_INPUTS} members")
    first = next(iter(arrays.values()))
    for i, array in arrays.items():
        _check_same_size(f"inputs[{i}]", array, "the first array", first)
    result = queue._result(out, first.shape, operand_type(dtype, first.dtype), OPERANDS)
    has_doubles = any(array.dtype == numpy.float64 for array in (result, *arrays.values()))
    operands: list[_native.Span | Scalar] = [
        arrays[i]._span if i in arrays else scalar(f"inputs[{i}]", one, has_doubles) for i, one in enumerate(inputs)
    ]
    _native.transform(queue._native, result._span, native_op("op", op, queue, result, *arrays.values()), operands)
    return result


def tabulate(queue: Queue, op: OpLike, shape: _checks.Shape, dtype: "DTypeLike" = "float32") -> Array:
    """An array of `op` of each element's flat index, the `ulong x`."""
    result = checked_queue(queue).empty(shape, operand_type(dtype, numpy.dtype("float32")))
    _native.tabulate(queue._native, result._span, native_op("op", op, queue, result))
    return result
