"""Work over time: windows of frames, denoising, deinterlacing, optical flow and scenes."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from . import _checks, _native
from ._array import Array
from ._errors import InvalidArgument
from ._frame import Frame, Origin, new_frame, one_frame
from ._queue import Event, Queue, checked_queue

# A loop that never waits would otherwise queue a whole video's work, or wait in the library, deaf to signals.
_FRAMES_AHEAD_OF_THE_DEVICE = 2


class Window:
    """A frame with its neighbours in time, from `windows`. It serves until the loop goes on; what it gives stays.

    `window[0]` is the present frame, and `window[-1]` the one before. At either end, the last frame is repeated.
    """

    __slots__ = ("_native", "_queue", "_lock", "_origin")

    def __init__(self, native: _native.FrameWindow, queue: Queue, lock: threading.Lock, origin: Origin | None) -> None:
        self._native = native
        self._queue = queue
        self._lock = lock
        self._origin = origin

    def mean(self) -> Frame:
        return self._frame("mean")

    def median(self) -> Frame:
        return self._frame("median")

    def deinterlace(self, *, second_field: bool = False) -> Frame:
        """A whole frame of one field. It does best with one frame before and one after."""
        return self._frame("deinterlace", int(bool(second_field)))

    def __getitem__(self, offset: int) -> Frame:
        return self._frame("copy", _checks.integer("offset", offset, -_checks.LARGEST))

    __iter__ = None

    def __repr__(self) -> str:
        return f"<rondo.Window {self._native.number()} of {self._native.format(False).text()}>"

    def _frame(self, name: str, number: int = 0) -> Frame:
        origin = None if name == "copy" and number != 0 else self._origin
        out = new_frame(self._queue, self._native.format(name == "deinterlace"), origin)
        with self._lock:
            self._native.run(name, number, out._picture)
        return out


def _each(frames: Iterable[object]) -> Iterator[object]:
    try:
        return iter(frames)
    except TypeError:
        raise _checks.wrong_type("frames", frames, "a VideoReader, or any iterable of frames") from None


def windows(queue: Queue, frames: Iterable[object], *, before: int = 0, after: int = 0) -> Iterator[Window]:
    """A Window for each of `frames`, in order, with that many frames before and after it, kept on the device."""
    sides = _checks.integer("before", before), _checks.integer("after", after)
    return _windows(queue, _native.FrameRing(checked_queue(queue)._native, *sides), _each(frames))


def _windows(queue: Queue, ring: _native.FrameRing, frames: Iterator[object]) -> Iterator[Window]:
    lock = threading.Lock()
    origins: deque[Origin | None] = deque()
    earlier_work: deque[Event] = deque()

    def push(frame: Frame | None) -> list[Window]:
        with lock:
            ready = ring.push(None if frame is None else frame._picture)
        return [Window(native, queue, lock, origins.popleft()) for native in ready]

    for given in frames:
        frame = one_frame(queue, "frames", given)
        origins.append(frame._origin)
        yield from push(frame)
        earlier_work.append(queue._mark())
        if len(earlier_work) > _FRAMES_AHEAD_OF_THE_DEVICE:
            earlier_work.popleft().wait()
    yield from push(None)


def denoise(queue: Queue, frames: Iterable[object], *, sigma: float | None = None) -> Iterator[Frame]:
    """Each of `frames` with less noise, over time along the picture's motion. They come two frames late.

    `sigma` is the noise's deviation in code values of 8 bits. By default it is estimated for each frame.
    """
    denoiser = _native.Denoiser(None if sigma is None else _checks.real("sigma", sigma))

    def clean(window: Window) -> Frame:
        out = new_frame(queue, window._native.format(False), window._origin)
        denoiser.run(window._native, out._picture)
        return out

    return (clean(window) for window in windows(queue, frames, after=2))


@dataclass(frozen=True)
class SceneBoundary:
    """Where one scene ends and the next begins. Frames are counted from the first that was given."""

    kind: str  # "cut", "fade" or "dissolve"
    frame: int  # the new scene's first
    first: int  # The frames from `first` up to `end` belong to neither scene alone.
    end: int
    score: float  # how unlike the two sides are, up to 1


def scenes(queue: Queue, frames: Iterable[object], *, threshold: float = 0.25) -> Iterator[SceneBoundary]:
    """The cuts, fades and dissolves among `frames`, each once it is settled. Flashes and fast pans are none."""
    detector = _native.SceneDetector(_checks.real("threshold", threshold))

    def boundaries(each: Iterator[Window]) -> Iterator[SceneBoundary]:
        for window in each:
            yield from (SceneBoundary(*found) for found in detector.push(window._native))
        queue.finish()
        yield from (SceneBoundary(*found) for found in detector.push(None))

    return boundaries(windows(queue, frames))


class OpticalFlow:
    """Finds where each pixel of one frame is in another. Keep it from frame to frame, for its memory.

    `quality` is "fast", "balanced" or "best". There is a vector for every `step` pixels each way.
    """

    def __init__(self, quality: str = "balanced", *, step: int = 1) -> None:
        self._native = _native.OpticalFlow(_checks.text("quality", quality), _checks.integer("step", step, 1))
        self._text = f"rondo.OpticalFlow({quality!r}, step={step})"
        self._lock = threading.Lock()

    def run(
        self,
        queue: Queue,
        before: object,
        after: object,
        *,
        out: Array | None = None,
        confidence: Array | None = None,
    ) -> Array:
        """The vectors, as (rows, columns, 2): pixel (x, y) of `before` is at (x, y) plus its vector in `after`.

        `confidence`, of (rows, columns), gets values near 1 where detail was matched, and near 0 elsewhere.
        """
        first, second = one_frame(checked_queue(queue), "before", before), one_frame(queue, "after", after)
        if (first.shape, first.dtype) != (second.shape, second.dtype):
            raise InvalidArgument(f"after is {second._format.text()}, but before is {first._format.text()}")
        grid = self._native.grid(first._format)
        vectors = queue._result(out, (*grid, 2), "float32")
        trust = None if confidence is None else queue._result(confidence, grid, "float32", name="confidence")._span
        with self._lock:
            self._native.run(queue._native, first._picture, second._picture, vectors._span, trust)
        return vectors

    def __repr__(self) -> str:
        return self._text
