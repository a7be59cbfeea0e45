"""Takes the arrays of other libraries in, by DLPack or the buffer protocol."""

import math
from typing import TYPE_CHECKING, Any

import numpy

from . import _checks, _native
from ._array import DLPACK_CODES, DLPACK_CPU, DLPACK_CUDA, Array, element_name
from ._device import Device
from ._errors import CannotShare, InvalidArgument, WrongType

if TYPE_CHECKING:
    from numpy.typing import NDArray

_HOST_DEVICES = (DLPACK_CPU, 3)  # and CUDA's pinned memory
_DTYPES = {(DLPACK_CODES[found.kind], 8 * found.itemsize, 1): found for found in map(numpy.dtype, "bhilBHILefdFD?")}
_REFUSALS = (BufferError, RuntimeError, TypeError, ValueError)


def is_on(value: Any, device: Device) -> bool:
    """Whether another library holds it in that device's memory."""
    if device._cuda_ordinal is None or isinstance(value, numpy.ndarray) or not hasattr(value, "__dlpack_device__"):
        return False
    return tuple(value.__dlpack_device__()) == (DLPACK_CUDA, device._cuda_ordinal)


def shared_array(name: str, value: Any, device: Device, arrivals: _native.Queue) -> Array:
    """The same memory. Its producer has `arrivals` wait for its work, so no other queue's stream is exposed."""
    stream = _native.cuda_stream(arrivals)
    try:
        try:
            capsule = value.__dlpack__(stream=stream, max_version=(1, 0))
        except TypeError:  # the protocol's way to find a producer of before 1.0
            capsule = value.__dlpack__(stream=stream)
        taken = _native.Import(capsule)
    except _REFUSALS as error:
        raise CannotShare(f"{name} cannot be shared: {error}") from error

    code, bits, lanes, sides, strides = taken.describe()
    dtype = _DTYPES.get((code, bits, lanes))
    if dtype is None:
        raise WrongType(f"{name} has elements of {getattr(value, 'dtype', code)}, which Rondo lacks; convert it first")
    shape = _checks.shape(f"the shape of {name}", sides)
    packed = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    if 0 not in shape and any(side > 1 and given != due for side, given, due in zip(shape, strides, packed)):
        raise InvalidArgument(
            f"{name} has the strides {tuple(strides)} for its shape {shape}, but must be packed; call contiguous()"
        )
    span = taken.span(arrivals, _checks.byte_count(name, shape, dtype), element_name(dtype))
    return Array(span, shape, dtype, device)


class _CopyOnHost:
    """Asks a producer on another device for a copy that NumPy can take."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CPU, 0

    def __dlpack__(self, **options: Any) -> Any:
        return self._value.__dlpack__(**options | {"dl_device": (DLPACK_CPU, 0), "copy": True})


def on_host(name: str, value: Any) -> "NDArray[Any]":
    """The same memory if it is on the host, and otherwise a copy."""
    if isinstance(value, (numpy.ndarray, numpy.generic, Array)):
        host = numpy.asarray(value)
    elif hasattr(value, "__dlpack__") and hasattr(value, "__dlpack_device__"):
        producer: Any = value if value.__dlpack_device__()[0] in _HOST_DEVICES else _CopyOnHost(value)
        try:
            host = numpy.from_dlpack(producer)
        except _REFUSALS as error:
            raise CannotShare(f"{name} cannot be read: {error}") from error
    else:
        try:
            host = numpy.asarray(memoryview(value))
        except (TypeError, ValueError):
            raise _checks.wrong_type(name, value, "an array with DLPack or the buffer protocol") from None
    _checks.dtype(f"the dtype of {name}", host.dtype)
    return host


def packed_on_host(name: str, value: Any, *, writable: bool = False) -> "NDArray[Any]":
    """For a transfer that goes on after the call, where a copy would hide what the program meant."""
    if isinstance(value, Array) or (
        hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] not in _HOST_DEVICES
    ):
        raise InvalidArgument(f"{name} is on a device, but must be on the host")
    host = on_host(name, value)
    if not host.flags.c_contiguous:
        raise InvalidArgument(f"{name} has the strides {host.strides}, but must be packed; see ascontiguousarray")
    if writable and not host.flags.writeable:
        raise InvalidArgument(f"{name} is read-only")
    return host
