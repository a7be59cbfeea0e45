"""Pinned host memory, and the ring that uploads it."""

import threading
from typing import TYPE_CHECKING, Any

import numpy

from . import _checks, _foreign, _native
from ._array import Array, element_name
from ._device import Device
from ._errors import OutOfRange
from ._queue import Event, Queue, check_alike, checked_queue

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


def allocate_host(
    device: Device, shape: _checks.Shape, dtype: "DTypeLike" = "uint8", *, alignment: int = 64, padding: int = 0
) -> "NDArray[Any]":
    """A NumPy array in pinned memory, not initialised. Its transfers are faster, and overlap the kernels.

    It starts on a multiple of `alignment` bytes, and has `padding` bytes of zeros behind it.
    """
    sides, element = _checks.shape("shape", shape), _checks.dtype("dtype", dtype)
    memory = _native.allocate_host(
        _checks.instance("device", device, Device)._native,
        _checks.byte_count("shape", sides, element),
        _checks.integer("alignment", alignment),
        _checks.integer("padding", padding),
    )
    return numpy.ndarray(sides, element, memory)


class HostPool:
    """Arrays as `allocate_host` gives them, reused without allocation.

    One returns when it, its views and its transfers are gone. At most `max_frames` exist.
    """

    def __init__(
        self,
        device: Device,
        shape: _checks.Shape,
        dtype: "DTypeLike" = "uint8",
        *,
        alignment: int = 64,
        padding: int = 0,
        max_frames: int | None = None,
    ) -> None:
        self._shape, self._dtype = _checks.shape("shape", shape), _checks.dtype("dtype", dtype)
        self._native = _native.HostPool(
            _checks.instance("device", device, Device)._native,
            _checks.byte_count("shape", self._shape, self._dtype),
            _checks.integer("alignment", alignment),
            _checks.integer("padding", padding),
            _checks.LARGEST if max_frames is None else _checks.integer("max_frames", max_frames, 1),
        )

    def acquire(self) -> "NDArray[Any]":
        """A free array, with its contents as they were. With `max_frames` out, it waits for one to return."""
        return numpy.ndarray(self._shape, self._dtype, self._native.acquire())

    def __repr__(self) -> str:
        return f"<rondo.HostPool of {self._native.allocated()} x {self._shape} {self._dtype}>"


class Ring:
    """The last `depth` frames of a stream, on the device. `ring[0]` is the newest.

    Uploads go into `spare` further slots, beside the kernels. An array that it gives names a slot, which is overwritten
    once the frame has left the depth; another library that takes one by DLPack gets a copy.
    """

    def __init__(
        self, queue: Queue, depth: int, shape: _checks.Shape, dtype: "DTypeLike" = "uint8", *, spare: int = 2
    ) -> None:
        self._queue = checked_queue(queue)
        self._depth = _checks.integer("depth", depth, 1)
        self._shape, self._dtype = _checks.shape("shape", shape), _checks.dtype("dtype", dtype)
        frame_bytes = _checks.byte_count("shape", self._shape, self._dtype)
        self._frame = numpy.broadcast_to(numpy.zeros((), self._dtype), self._shape)
        self._native = _native.Ring(queue._native, self._depth, frame_bytes, _checks.integer("spare", spare))
        self._lock = threading.RLock()

    def push(self, frame: object) -> Event:
        """Uploads a frame, which must stay unchanged until the event. Waits while the device is `spare` behind."""
        host = _foreign.packed_on_host("frame", frame)
        check_alike("frame", host, "the ring", self._frame)
        with self._lock:
            return Event(self._native.push(host), self._queue.device)

    def advance(self) -> Array:
        """A new `ring[0]`, for work on the device to write."""
        with self._lock:
            return self._slot(self._native.advance(element_name(self._dtype)))

    def clamped(self, age: int) -> Array:
        """As `ring[age]`, but the oldest frame stands in for those before it."""
        with self._lock:
            return self[min(_checks.integer("age", age), max(len(self) - 1, 0))]

    def clear(self) -> None:
        """Forgets the frames."""
        with self._lock:
            self._native.clear()

    def __getitem__(self, age: int) -> Array:
        with self._lock:
            if _checks.integer("age", age) >= len(self):
                raise OutOfRange(f"age is {age}, but the ring has {len(self)} frames; push first, or use clamped")
            return self._slot(self._native.at(int(age), element_name(self._dtype)))

    def __len__(self) -> int:
        with self._lock:
            return self._native.size()

    def __repr__(self) -> str:
        return f"<rondo.Ring of {len(self)}/{self._depth} x {self._shape} {self._dtype}>"

    def _slot(self, span: _native.Span) -> Array:
        return Array(span, self._shape, self._dtype, self._queue.device, is_slot=True)
