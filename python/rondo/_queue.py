"""Queues, their events, and replays."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, Union

import numpy

from . import _checks, _foreign, _native
from ._array import Array, element_name
from ._device import Device, DeviceChoice
from ._errors import CannotShare, InvalidArgument, WrongType
from ._program import Kernel, number_bytes

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

T = TypeVar("T")
Extent = Union[int, tuple[int, ...]]


class Event:
    """A point in a queue, reached when all the work before it has ended. Its calls raise that work's errors."""

    __slots__ = ("_native", "_device")

    def __init__(self, native: _native.Event, device: Device) -> None:
        self._native = native
        self._device = device

    def wait(self, timeout: float | None = None) -> bool:
        """Whether it was reached within `timeout` seconds."""
        return self._native.wait(math.inf if timeout is None else max(_checks.real("timeout", timeout), 0))

    def ready(self) -> bool:
        return self._native.wait(0)

    def seconds_since(self, start: "Event") -> float:
        """The time between two of `Queue.mark`'s events, by the device's clock. It waits for both."""
        _checks.instance("start", start, Event).wait()
        self.wait()
        return self._native.seconds_since(start._native)

    def __repr__(self) -> str:
        return f"<rondo.Event on {self._device.info.backend}>"


class Queue:
    """Runs work on a device in the order that it was queued. Any thread may use it.

    `device` is what `Device.open` takes. Leaving a `with` block waits for the work.
    """

    __slots__ = ("_native", "_device", "_arrivals", "__weakref__")

    def __init__(self, device: DeviceChoice = None, *, high_priority: bool = False) -> None:
        self._device = Device.open(device)
        self._native = _native.Queue(self._device._native, bool(high_priority))
        self._arrivals: _native.Queue | None = None

    @property
    def device(self) -> Device:
        return self._device

    def empty(self, shape: _checks.Shape, dtype: "DTypeLike" = "float32") -> Array:
        """An array that is not initialised. It takes the memory of a dropped one where it can."""
        sides = _checks.shape("shape", shape)
        element = _checks.dtype("dtype", dtype)
        span = self._native.allocate(_checks.byte_count("shape", sides, element), element_name(element))
        return Array(span, sides, element, self._device)

    def zeros(self, shape: _checks.Shape, dtype: "DTypeLike" = "float32") -> Array:
        array = self.empty(shape, dtype)
        self._native.fill(array._span, b"")
        return array

    def to_device(self, array: object, *, copy: bool | None = None) -> Array:
        """Anything with DLPack or the buffer protocol, on this queue's device.

        What lies there already is shared, without waiting, unless `copy` is true. Anything else is uploaded, and may be
        changed on return; with `copy=False`, that is an error.
        """
        shared = self._shared("array", array)
        if shared is None:
            if copy is not None and not copy:
                raise CannotShare("copy is False, but array is not on the queue's device")
            return self._uploaded("array", array)
        if not copy:
            return shared
        result = self.empty(shared.shape, shared.dtype)
        self.copy(shared, result)
        if not isinstance(array, Array):
            self._mark().wait()  # Another library's later work on it cannot be held back.
        return result

    def upload(self, host: object, array: Array) -> Event:
        """Queues a copy from packed host memory, which must stay unchanged until the event. See `allocate_host`."""
        source = _foreign.packed_on_host("host", host)
        check_alike("host", source, "array", self._output("array", array))
        return Event(self._native.upload(source, array._span, False), self._device)

    def download(self, array: Array, host: object) -> Event:
        """Queues a copy into packed host memory, which holds the data from the event on."""
        target = _foreign.packed_on_host("host", host, writable=True)
        check_alike("host", target, "array", self._own("array", array))
        return Event(array._span.download(target, self._native, False), self._device)

    def copy(self, source: Array, target: Array) -> None:
        given = self._input("source", source)
        check_alike("source", given, "target", self._output("target", target))
        self._native.copy(given._span, target._span)

    def fill(self, array: Array, value: object) -> None:
        dtype = self._output("array", array).dtype
        if element_name(dtype) == "bytes":
            raise WrongType(f"array has elements of {dtype}, but must have numbers or regions; see Array.view")
        self._native.fill(array._span, number_bytes("value", value, dtype))

    def launch(
        self,
        kernel: Kernel,
        size: Extent,
        *arguments: object,
        group: Extent | None = None,
        offset: Extent | None = None,
    ) -> None:
        """Queues `kernel` for exactly `size` work-items, as (width, height, depth).

        An argument is an Array, a Local or None for a pointer; a number, which must survive the conversion to its
        parameter's type; a tuple for a vector; or a NumPy record or bytes for a struct. Without `group`, Rondo chooses
        the work-groups' size. As in C, a kernel must stay within its arrays.
        """
        if not isinstance(kernel, Kernel):
            raise _checks.wrong_type("kernel", kernel, "a rondo.Kernel")
        _native.launch(self._native, kernel._native, size, group, offset, arguments, Array, kernel._argument)

    def mark(self) -> Event:
        """The point after all that is queued so far."""
        return Event(self._native.mark(True), self._device)

    def wait(self, event: Event) -> None:
        """Holds later work back until `event`. Work on the same array needs no such call."""
        if _checks.instance("event", event, Event)._device != self._device:
            event.wait()
        self._native.wait(event._native)

    def finish(self) -> None:
        """Waits for all the work so far, and raises its first error."""
        self._native.finish()

    def __enter__(self) -> "Queue":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if error is None:
            self.finish()

    def __repr__(self) -> str:
        return f"<rondo.Queue on {self._device.info.name} ({self._device.info.backend})>"

    def _mark(self) -> Event:
        """Quicker, since it is not timed."""
        return Event(self._native.mark(False), self._device)

    def _shared(self, name: str, value: object) -> Array | None:
        """None unless it is in this device's memory."""
        if isinstance(value, Array):
            return value if value.device == self._device else None
        if not _foreign.is_on(value, self._device):
            return None
        if self._arrivals is None:
            self._arrivals = _native.Queue(self._device._native, False)
        return _foreign.shared_array(name, value, self._device, self._arrivals)

    def _uploaded(self, name: str, value: object) -> Array:
        host = numpy.asarray(_foreign.on_host(name, value), order="C")
        array = self.empty(host.shape, host.dtype)
        self._native.upload(host, array._span, True).wait(math.inf)
        return array

    def _own(self, name: str, value: object, dtypes: Collection[str] = ()) -> Array:
        """`dtypes` are the names of the elements that it may have; any, if there are none."""
        if not isinstance(value, Array):
            raise _checks.wrong_type(name, value, "a rondo.Array (see Queue.to_device)")
        if value._device is not self._device and value._device != self._device:
            raise InvalidArgument(f"{name} is on {value.device}, but the queue is on {self._device}; see to_device")
        if dtypes:
            check_elements(name, value.dtype, dtypes)
        return value

    def _input(self, name: str, value: object, dtypes: Collection[str] = ()) -> Array:
        """An array to read, which may be another library's."""
        if not isinstance(value, Array):
            shared = self._shared(name, value)
            value = self._uploaded(name, value) if shared is None else shared
        return self._own(name, value, dtypes)

    def _output(self, name: str, value: object, dtypes: Collection[str] = ()) -> Array:
        array = self._own(name, value, dtypes)
        if array._span.is_read_only:
            raise InvalidArgument(f"{name} is read-only; write to a copy")
        return array

    def _result(
        self, out: Array | None, shape: tuple[int, ...], dtype: Any, dtypes: Collection[str] = (), name: str = "out"
    ) -> Array:
        """A new array, or `out` if it has as many elements, of one of `dtypes` or else of `dtype`."""
        if out is None:
            return self.empty(shape, dtype)
        self._output(name, out, dtypes or [element_name(numpy.dtype(dtype))])
        if out.size != math.prod(shape):
            raise InvalidArgument(f"{name} has the shape {out.shape}, but the result has {shape}")
        return out


def check_elements(name: str, dtype: "numpy.dtype[Any]", names: Collection[str]) -> None:
    if element_name(dtype) not in names:
        raise WrongType(f"{name} has elements of {dtype}, but must have {' or '.join(names)}")


def check_alike(name: str, array: Any, other_name: str, other: Any) -> None:
    if array.dtype != other.dtype:
        raise WrongType(f"{name} has elements of {array.dtype}, but {other_name} has {other.dtype}")
    if array.size != other.size:
        raise InvalidArgument(f"{name} has the shape {array.shape}, but {other_name} has {other.shape}")


def checked_queue(queue: object) -> Queue:
    return _checks.instance("queue", queue, Queue)


@dataclass(frozen=True)
class ReplayCounters:
    """What a Replay has done with its bodies' kernels."""

    graphs_built: int
    graph_launches: int
    replayed_kernels: int
    rebound_kernels: int


class Replay:
    """Sends work that repeats to the device as one graph. The results are those of the body alone, on any device."""

    __slots__ = ("_native", "queue")

    def __init__(self, queue: Queue) -> None:
        self.queue = checked_queue(queue)
        self._native = _native.Replay(queue._native)

    def run(self, body: Callable[..., T], *arguments: object) -> T:
        """Calls `body(*arguments)`, collects the work that it puts on the queue, and gives its result."""
        if not callable(body):
            raise _checks.wrong_type("body", body, "a function")
        return self._native.run(body, arguments)

    @property
    def counters(self) -> ReplayCounters:
        return ReplayCounters(*self._native.counters())

    def __repr__(self) -> str:
        return f"<rondo.Replay on {self.queue!r}>"
