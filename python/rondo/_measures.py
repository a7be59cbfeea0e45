"""How alike two frames of one format are. The results are the same on every device."""

from typing import NamedTuple

from . import _native
from ._errors import InvalidArgument
from ._frame import Frame, new_frame, one_frame
from ._queue import Queue, checked_queue


class Measure(NamedTuple):
    """Of all samples, and of each component: Y, U, V or R, G, B, A."""

    overall: float
    components: tuple[float, ...]

    def __float__(self) -> float:
        return self.overall


def _pair(queue: Queue, a: object, b: object) -> tuple[Frame, Frame]:
    first, second = one_frame(checked_queue(queue), "a", a), one_frame(queue, "b", b)
    if (first.shape, first.dtype) != (second.shape, second.dtype):
        raise InvalidArgument(f"b is {second._format.text()}, but a is {first._format.text()}")
    # A plain array says nothing of its colours, so it has those of the frame that it is compared with.
    if not isinstance(b, Frame):
        return first, Frame(second, like=first)
    return first if isinstance(a, Frame) else Frame(first, like=second), second


def _measured(name: str, queue: Queue, a: object, b: object) -> Measure:
    first, second = _pair(queue, a, b)
    overall, *components = _native.measure(queue._native, name, first._picture, second._picture)
    return Measure(overall, tuple(components))


def mean_squared_error(queue: Queue, a: object, b: object) -> Measure:
    """In code values. It waits."""
    return _measured("mean_squared_error", queue, a, b)


def psnr(queue: Queue, a: object, b: object) -> Measure:
    """The peak signal-to-noise ratio in decibels, which is infinite for equal frames. It waits."""
    return _measured("psnr", queue, a, b)


def ssim(queue: Queue, a: object, b: object) -> Measure:
    """The structural similarity as FFmpeg defines it, which is 1 for equal frames. It waits."""
    return _measured("ssim", queue, a, b)


def difference(queue: Queue, a: object, b: object) -> Frame:
    """`abs(a - b)`, sample by sample."""
    first, second = _pair(queue, a, b)
    out = new_frame(queue, first._format, first._origin)
    _native.difference(queue._native, first._picture, second._picture, out._picture)
    return out
