"""Arrays in device memory."""

import math
from typing import TYPE_CHECKING, Any, NoReturn

import numpy

from . import _checks, _native
from ._device import Device
from ._errors import CannotShare, InvalidArgument, OutOfRange, WrongType

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

REGION: "numpy.dtype[Any]" = numpy.dtype([("frame", "u4"), ("x", "f4"), ("y", "f4"), ("width", "f4"), ("height", "f4")])
"""The dtype of a box in one of a call's frames. Kernels have it as `Region`, from <rondo/region.cl>."""

INTEGERS = tuple(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))
NUMBERS = (*INTEGERS, "float16", "float32", "float64")
_ELEMENTS = {numpy.dtype(name): name for name in NUMBERS} | {numpy.dtype(bool): "uint8", REGION: "region"}

DLPACK_CPU = 1
DLPACK_CUDA = 2
DLPACK_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
_NO_ORDERING = -1
_LEGACY_STREAM = 1


def element_name(dtype: "numpy.dtype[Any]") -> str:
    """The native module's name for it."""
    return _ELEMENTS.get(dtype, "bytes")


class Array:
    """Packed elements in a device's memory, from `Queue.to_device`, `Queue.empty` or another call.

    Work on it comes in the order of the calls, on whichever queues. `numpy.asarray` copies it to the host, and
    `torch.from_dlpack` and its like share it where they can.
    """

    __slots__ = ("_span", "_shape", "_dtype", "_device", "_is_slot", "__weakref__")

    def __init__(
        self,
        span: _native.Span,
        shape: tuple[int, ...],
        dtype: "numpy.dtype[Any]",
        device: Device,
        is_slot: bool = False,
    ) -> None:
        self._span = span
        self._shape = shape
        self._dtype = dtype
        self._device = device
        self._is_slot = is_slot  # of a Ring, which will overwrite it

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> "numpy.dtype[Any]":
        return self._dtype

    @property
    def device(self) -> Device:
        return self._device

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    @property
    def nbytes(self) -> int:
        return self.size * self._dtype.itemsize

    def reshape(self, *shape: Any) -> "Array":
        """The same memory in another shape. One side may be -1."""
        sides = _checks.shape("shape", shape[0] if len(shape) == 1 else shape, least=-1)
        if sides.count(-1) == 1 and 0 not in sides:
            sides = tuple(self.size // -math.prod(sides) if side == -1 else side for side in sides)
        if -1 in sides or _checks.byte_count("shape", sides, self._dtype) != self.nbytes:
            raise InvalidArgument(f"shape is {sides}, but the array has {self.size} elements")
        return self._part(0, sides)

    def view(self, dtype: "DTypeLike") -> "Array":
        """The same memory as other elements, whose size changes the last side."""
        element = _checks.dtype("dtype", dtype)
        shape = self._shape
        if element.itemsize != self._dtype.itemsize:
            count, rest = divmod(math.prod(shape[-1:]) * self._dtype.itemsize, element.itemsize)
            if rest:
                raise InvalidArgument(f"dtype is {element}, which does not divide the last side of {self!r}")
            shape = (*shape[:-1], count)
        return Array(
            self._span.view(0, self.nbytes, element_name(element)), shape, element, self._device, self._is_slot
        )

    def copy(self) -> "Array":
        """A copy on the same device. It does not wait."""
        return Array(self._span.clone(), self._shape, self._dtype, self._device)

    def numpy(self) -> "NDArray[Any]":
        """Waits for the work that writes the array, and copies it to the host."""
        host = numpy.empty(self._shape, self._dtype)
        self._span.download(host, None, True).wait(math.inf)
        return host

    def __array__(self, dtype: "DTypeLike" = None, copy: bool | None = None) -> "NDArray[Any]":
        if copy is False:
            raise CannotShare("copy is False, but the array is in device memory")
        return self.numpy() if dtype is None else self.numpy().astype(dtype, copy=False)

    def __dlpack_device__(self) -> tuple[int, int]:
        """OpenCL's memory is of no use to other libraries, so they are told of the host."""
        ordinal = self._device._cuda_ordinal
        return (DLPACK_CPU, 0) if ordinal is None else (DLPACK_CUDA, ordinal)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """On CUDA, shares the memory, and has `stream` follow the work on it. Otherwise it gives a copy on the host."""
        if self._dtype.kind not in DLPACK_CODES or self._dtype.itemsize > (16 if self._dtype.kind == "c" else 8):
            raise CannotShare(f"DLPack has no type for {self._dtype}; use view(), or for regions rondo.to_boxes")
        own = self.__dlpack_device__()
        target = own if dl_device is None else _checks.shape("dl_device", dl_device)
        if target not in (own, (DLPACK_CPU, 0)):
            raise CannotShare(f"dl_device is {target}, but the array can go only to {own} or to the host")
        is_versioned = max_version is not None and _checks.shape("max_version", max_version) >= (1,)
        must_copy = target[0] == DLPACK_CPU or self._is_slot or (self._span.is_read_only and not is_versioned)
        if must_copy and copy is not None and not copy:
            raise CannotShare(f"copy is False, but only a copy of {self!r} can be handed over there")
        form = {
            "shape": self._shape,
            "type_code": DLPACK_CODES[self._dtype.kind],
            "bits": 8 * self._dtype.itemsize,
            "is_versioned": is_versioned,
            "is_copied": bool(must_copy or copy),
        }
        if target[0] == DLPACK_CPU:
            return _native.host_capsule(self.numpy(), form)
        handle = _LEGACY_STREAM if stream is None else _checks.integer("stream", stream, _NO_ORDERING)
        span = self._span.clone() if form["is_copied"] else self._span
        return _native.device_capsule(span, None if handle == _NO_ORDERING else handle, form)

    def __len__(self) -> int:
        if not self._shape:
            raise WrongType("an array of no dimensions has no length")
        return self._shape[0]

    def __getitem__(self, index: int | slice) -> "Array":
        """A row, or a run of rows, in the same memory."""
        if isinstance(index, slice):
            rows = self._rows(index)
            return self._part(rows.start, (len(rows), *self._shape[1:]))
        return self._part(self._row(index), self._shape[1:])

    def __reduce__(self) -> NoReturn:
        raise WrongType("device memory cannot be pickled; send numpy.asarray(array)")

    def __repr__(self) -> str:
        element = "regions" if self._dtype == REGION else self._dtype
        return f"<rondo.Array {self._shape} of {element} on {self._device.info.backend}>"

    def _row(self, index: int) -> int:
        row = _checks.integer("index", index, -_checks.LARGEST)
        if not -len(self) <= row < len(self):
            raise OutOfRange(f"index is {row}, but there are {len(self)}")
        return row % len(self)

    def _rows(self, index: slice) -> range:
        rows = range(*slice_indices(index, len(self)))
        if rows.step != 1:
            raise InvalidArgument(f"index has a step of {rows.step}, but an array is packed, so it must be 1")
        return rows

    def _part(self, first_row: int, shape: tuple[int, ...]) -> "Array":
        item = self._dtype.itemsize
        first = first_row * math.prod(self._shape[1:]) * item
        span = self._span.view(first, math.prod(shape) * item, element_name(self._dtype))
        return Array(span, shape, self._dtype, self._device, self._is_slot)


def slice_indices(index: slice, length: int) -> tuple[int, int, int]:
    try:
        return index.indices(length)
    except TypeError:
        raise WrongType(f"index is {index}, but a slice must be of integers") from None
    except ValueError:
        raise InvalidArgument("index has a step of 0") from None
