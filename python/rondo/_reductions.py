"""Reductions and scans. They take all of an array's elements, whatever its shape.

A call that returns a number waits for it. With `out`, an array of one element, it accumulates in that type, does not
wait, and returns `out`.
"""

from typing import TYPE_CHECKING, Any

import numpy

from . import _checks, _native
from ._array import INTEGERS, NUMBERS, Array
from ._errors import InvalidArgument
from ._op import OPERANDS, OpLike, native_op
from ._program import number_bytes
from ._queue import Queue, check_alike, check_elements, checked_queue

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


def _sum_type(dtype: "numpy.dtype[Any]") -> "numpy.dtype[Any]":
    if dtype.kind == "f":
        return numpy.promote_types(dtype, numpy.float32)
    return numpy.dtype(numpy.int64 if dtype.kind == "i" else numpy.uint64)


def operand_type(dtype: "DTypeLike", default: "numpy.dtype[Any]") -> "numpy.dtype[Any]":
    chosen = default if dtype is None else _checks.dtype("dtype", dtype)
    check_elements("dtype", chosen, OPERANDS)
    return chosen


def _reduced(name: str, queue: Queue, x: Array, y: Array | None, dtype: Any, out: Array | None) -> Any:
    total = queue._result(out, (), dtype, NUMBERS)
    _native.reduce(queue._native, name, x._span, None if y is None else y._span, total._span)
    return total.numpy().item() if out is None else out


def sum(queue: Queue, x: object, *, out: Array | None = None) -> Any:
    """The sum of the elements. Integers add up in 64 bits. With `out`, it does not wait."""
    array = checked_queue(queue)._input("x", x, NUMBERS)
    return _reduced("sum", queue, array, None, _sum_type(array.dtype), out)


def dot(queue: Queue, x: object, y: object, *, out: Array | None = None) -> Any:
    """The sum of the products of two arrays of one size and type. With `out`, it does not wait."""
    first, second = checked_queue(queue)._input("x", x, NUMBERS), queue._input("y", y)
    check_alike("y", second, "x", first)
    return _reduced("dot", queue, first, second, _sum_type(first.dtype), out)


def minimum(queue: Queue, x: object, *, out: Array | None = None) -> Any:
    """The least element. NaN is skipped unless all are NaN. With `out`, it does not wait."""
    array = checked_queue(queue)._input("x", x, NUMBERS)
    return _reduced("minimum", queue, array, None, array.dtype, out)


def maximum(queue: Queue, x: object, *, out: Array | None = None) -> Any:
    """The greatest element. NaN is skipped unless all are NaN. With `out`, it does not wait."""
    array = checked_queue(queue)._input("x", x, NUMBERS)
    return _reduced("maximum", queue, array, None, array.dtype, out)


def _index_of(name: str, queue: Queue, x: object) -> int:
    array = checked_queue(queue)._input("x", x, NUMBERS)
    index_and_value = queue.empty(2, numpy.uint64)
    _native.reduce(queue._native, name, array._span, None, index_and_value._span)
    return int(index_and_value.numpy()[0])


def argmin(queue: Queue, x: object) -> int:
    """The flat index of the first least element."""
    return _index_of("argmin", queue, x)


def argmax(queue: Queue, x: object) -> int:
    """The flat index of the first greatest element."""
    return _index_of("argmax", queue, x)


def reduce(
    queue: Queue,
    x: object,
    combine: OpLike,
    initial: object = 0,
    *,
    transform: OpLike | None = None,
    dtype: "DTypeLike" = None,
    out: Array | None = None,
) -> Any:
    """`initial` and then the elements, or `transform` of each `x`, combined in order by `combine` of `a` and `b`.

    `combine` must be associative. It works in `dtype`, by default that of `x`. With `out`, it does not wait.
    """
    array = checked_queue(queue)._input("x", x, OPERANDS)
    total = queue._result(out, (), operand_type(dtype, array.dtype), OPERANDS)
    _native.reduce_by(
        queue._native,
        array._span,
        total._span,
        number_bytes("initial", initial, total.dtype),
        native_op("combine", combine, queue, array, total),
        None if transform is None else native_op("transform", transform, queue, array, total),
    )
    return total.numpy().item() if out is None else out


def _scan(queue: Queue, x: object, combine: OpLike, initial: object, dtype: Any, out: Array | None) -> Array:
    array = checked_queue(queue)._input("x", x, OPERANDS)
    result = queue._result(out, array.shape, operand_type(dtype, array.dtype), OPERANDS)
    first = b"" if initial is _INCLUSIVE else number_bytes("initial", initial, result.dtype)
    _native.scan(queue._native, array._span, result._span, first, native_op("combine", combine, queue, result))
    return result


_INCLUSIVE = object()


def inclusive_scan(
    queue: Queue, x: object, combine: OpLike = "a + b", *, dtype: "DTypeLike" = None, out: Array | None = None
) -> Array:
    """Element `i` is `x[0]` to `x[i]`, combined in order, in `dtype`. `out` may be `x`."""
    return _scan(queue, x, combine, _INCLUSIVE, dtype, out)


def exclusive_scan(
    queue: Queue,
    x: object,
    combine: OpLike = "a + b",
    initial: object = 0,
    *,
    dtype: "DTypeLike" = None,
    out: Array | None = None,
) -> Array:
    """Element `i` is `initial` and then `x[0]` to `x[i - 1]`, combined in order, in `dtype`. `out` may be `x`."""
    return _scan(queue, x, combine, initial, dtype, out)


def segment_offsets(queue: Queue, name: str, offsets: object) -> Array:
    array = queue._input(name, offsets, INTEGERS)
    if array.size == 0:
        raise InvalidArgument(f"{name} is empty, but must have one element more than there are segments")
    return array


def segmented_reduce(
    queue: Queue,
    x: object,
    offsets: object,
    combine: OpLike = "a + b",
    initial: object = 0,
    *,
    dtype: "DTypeLike" = None,
    out: Array | None = None,
) -> Array:
    """Element `i` is `initial` and then `x[offsets[i]:offsets[i + 1]]`, combined in order, in `dtype`.

    Only the device reads the offsets, so wrong ones are raised by the next wait.
    """
    array = checked_queue(queue)._input("x", x, OPERANDS)
    bounds = segment_offsets(queue, "offsets", offsets)
    result = queue._result(out, (bounds.size - 1,), operand_type(dtype, array.dtype), OPERANDS)
    first = number_bytes("initial", initial, result.dtype)
    op = native_op("combine", combine, queue, result)
    _native.segmented_reduce(queue._native, array._span, bounds._span, result._span, first, op)
    return result


def histogram(
    queue: Queue,
    x: object,
    bins: int,
    *,
    range: tuple[float, float] | None = None,
    bin_of: OpLike | None = None,
    out: Array | None = None,
) -> Array:
    """How many elements fall into each bin, as `uint64`. Those that fall into none are not counted.

    The bins divide `range` evenly, without its upper end; or the bin of `x` is `bin_of`; or an integer is its own bin.
    """
    elements = OPERANDS if bin_of is not None else NUMBERS if range is not None else INTEGERS
    array = checked_queue(queue)._input("x", x, elements)
    count = _checks.integer("bins", bins)
    counts = queue._result(out, (count,), numpy.uint64, ("uint64", "int64", "uint32", "int32"))
    if range is None:
        op = native_op("bin_of", "x" if bin_of is None else bin_of, queue, array)
    elif bin_of is not None:
        raise InvalidArgument("range and bin_of are both given; give one")
    else:
        ends = _checks.items("range", range, "two numbers")
        if len(ends) != 2:
            raise InvalidArgument(f"range must be two numbers, but has {len(ends)}")
        kind = _sum_type(array.dtype) if array.dtype.kind == "f" or array.dtype.itemsize == 8 else numpy.dtype("int64")
        lower, upper = ((kind.name, number_bytes("range", end, kind)) for end in ends)
        op = _native.Operator.even_bins(lower, upper, count)
    _native.histogram(queue._native, array._span, counts._span, op)
    return counts


def spmv(
    queue: Queue,
    row_offsets: object,
    columns: object,
    values: object,
    x: object,
    *,
    alpha: float = 1,
    beta: float = 0,
    out: Array | None = None,
) -> Array:
    """`alpha * matrix @ x + beta * out`, for a sparse matrix in compressed rows: SciPy's indptr, indices and data."""
    offsets = segment_offsets(checked_queue(queue), "row_offsets", row_offsets)
    indices = queue._input("columns", columns, INTEGERS)
    entries = queue._input("values", values, ("float32", "float64"))
    vector = queue._input("x", x, [entries.dtype.name])
    factors = _checks.real("alpha", alpha), _checks.real("beta", beta)
    if out is None and factors[1] != 0:
        raise InvalidArgument("beta is not 0, so out must be given")
    y = queue._result(out, (offsets.size - 1,), entries.dtype)
    _native.spmv(queue._native, offsets._span, indices._span, entries._span, vector._span, y._span, *factors)
    return y
