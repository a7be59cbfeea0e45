"""Frames and batches: arrays that know what their pixels are."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Optional, Union, overload

import numpy

from . import _checks, _native
from ._array import Array
from ._device import Device
from ._errors import InvalidArgument, WrongType
from ._queue import Queue

if TYPE_CHECKING:
    from numpy.typing import NDArray

Picture = tuple[_native.Span, _native.Format]


@dataclass(frozen=True)
class FrameFormat:
    """What a frame holds, and all that is needed to show it. The names are those of a chain's `convert`."""

    pixels: str
    width: int
    height: int
    matrix: str = "bt709"
    range: str = "limited"
    siting: str = "left"
    primaries: str = "unspecified"
    transfer: str = "unspecified"
    peak_nits: float = 0.0
    fields: str = "unspecified"
    pixel_aspect: tuple[int, int] = (0, 0)
    mirrored: bool = False
    clockwise_degrees: float | None = None

    def __str__(self) -> str:
        return native_format("format", self).text()


def native_format(name: str, format: object) -> _native.Format:
    given = _checks.instance(name, format, FrameFormat)
    texts = ("pixels", "matrix", "range", "siting", "primaries", "transfer", "fields")
    aspect = _checks.items("pixel_aspect", given.pixel_aspect, "two integers")
    if len(aspect) != 2:
        raise InvalidArgument(f"pixel_aspect must be two integers, but has {len(aspect)}")
    degrees = given.clockwise_degrees
    fields: dict[str, object] = {field: _checks.text(field, getattr(given, field)) for field in texts}
    fields |= {
        "width": _checks.integer("width", given.width),
        "height": _checks.integer("height", given.height),
        "peak_nits": _checks.real("peak_nits", given.peak_nits),
        "pixel_aspect": [_checks.integer("pixel_aspect", side, 0, 2**31 - 1) for side in aspect],
        "mirrored": bool(given.mirrored),
        "clockwise_degrees": None if degrees is None else _checks.real("clockwise_degrees", degrees),
    }
    return _native.Format(fields)


def layout_of(format: _native.Format) -> tuple[tuple[int, ...], "numpy.dtype[Any]"]:
    """The shape and the type of such a frame."""
    first, *others = [tuple(plane) for plane in format.plane_shapes()]
    if not others:
        shape = first
    elif all(other == first for other in others):
        shape = (1 + len(others), *first)
    else:
        shape = (sum(math.prod(plane) for plane in (first, *others)),)
    return shape, numpy.dtype(format.sample_type())


class Origin(NamedTuple):
    """Where a VideoReader found a frame."""

    properties: "_native.Properties"
    has_moved: bool = False  # whether its pixels may have changed places since


def moved(origin: Origin | None) -> Origin | None:
    return origin and Origin(origin.properties, True)


_PACKED = {("uint8", 3): "rgb", ("uint8", 4): "rgba", ("uint16", 3): "rgb48", ("uint16", 4): "rgba64"}
_PLANAR = {"uint8": "rgb_planar", "float16": "rgb_planar_half", "float32": "rgb_planar_float"}
_GREY = {"uint8": "grey", "uint16": "grey16"}


def _usual_format(name: str, shape: tuple[int, ...], dtype: "numpy.dtype[Any]") -> FrameFormat:
    if len(shape) == 3 and (dtype.name, shape[2]) in _PACKED:
        return FrameFormat(_PACKED[dtype.name, shape[2]], shape[1], shape[0])
    if len(shape) == 3 and shape[0] == 3 and dtype.name in _PLANAR:
        return FrameFormat(_PLANAR[dtype.name], shape[2], shape[1])
    if len(shape) == 2 and dtype.name in _GREY:
        return FrameFormat(_GREY[dtype.name], shape[1], shape[0], range="full")
    raise InvalidArgument(
        f"{name} has the shape {shape} and elements of {dtype}, which is no picture; give integers as (height, width) or "
        "(height, width, 3 or 4), floats as (3, height, width), or a rondo.Frame with a FrameFormat"
    )


def _shown_like(format: FrameFormat, model: FrameFormat) -> FrameFormat:
    """`format`, with what it leaves unspecified taken from `model`.

    A writer would otherwise go by the tags of the model's file, which a chain may have made false.
    """
    if format.clockwise_degrees is None and not format.mirrored:
        format = replace(format, clockwise_degrees=model.clockwise_degrees, mirrored=model.mirrored)
    if tuple(format.pixel_aspect) == (0, 0):
        format = replace(format, pixel_aspect=model.pixel_aspect)
    if format.fields == "unspecified":
        format = replace(format, fields=model.fields if format.height == model.height else "progressive")
    if (format.primaries, format.transfer) == ("unspecified", "unspecified") and model.pixels[:3] in ("rgb", "bgr"):
        format = replace(format, primaries=model.primaries, transfer=model.transfer, peak_nits=model.peak_nits)
    return format


class Frame(Array):
    """A picture on the device, from a VideoReader, a Chain or an Array.

    Its shape is (height, width, channels) for packed RGB, (height, width) for grey, (planes, height, width) for planes
    of one size, and flat for subsampled YUV; see `planes`. Without a `format`, an array's shape says which it is.
    `like` gives it the time, the tags and the orientation of another frame and, for an equal shape and type, its format.
    """

    __slots__ = ("_format", "_origin")

    def __init__(self, array: Array, format: FrameFormat | None = None, *, like: Optional["Frame"] = None) -> None:
        if not isinstance(array, Array):
            raise _checks.wrong_type("array", array, "a rondo.Array (see Queue.to_device)")
        model = None if like is None else _checks.instance("like", like, Frame)
        if format is None and model is not None and (model.shape, model.dtype) == (array.shape, array.dtype):
            native = model._format
        else:
            given = _usual_format("array", array.shape, array.dtype) if format is None else format
            native = native_format("format", given)
            if model is not None:
                native = native_format("format", _shown_like(given, model.format))
        shape, dtype = layout_of(native)
        if array.dtype != dtype:
            raise WrongType(f"array has elements of {array.dtype}, but {native.text()} has {dtype}")
        if array.size != math.prod(shape) or (array.ndim == len(shape) and array.shape != shape):
            raise InvalidArgument(f"array has the shape {array.shape}, but {native.text()} has {shape}")
        self._set(array._span, shape, dtype, array.device, native, None if model is None else moved(model._origin))
        self._is_slot = array._is_slot

    def _set(
        self,
        span: _native.Span,
        shape: tuple[int, ...],
        dtype: "numpy.dtype[Any]",
        device: Device,
        format: _native.Format,
        origin: Origin | None,
    ) -> "Frame":
        super().__init__(span, shape, dtype, device)
        self._format = format
        self._origin = origin
        return self

    @property
    def format(self) -> FrameFormat:
        return FrameFormat(**self._format.fields())

    @property
    def seconds(self) -> float | None:
        """When it is shown, from the start of its video; None if it is from none."""
        return None if self._origin is None else self._origin.properties.seconds()

    @property
    def index(self) -> int | None:
        """Its number in its video."""
        return None if self._origin is None else self._origin.properties.number()

    @property
    def planes(self) -> list[Array]:
        """Each plane, in the same memory."""
        flat = self.reshape(self.size)
        found = []
        for shape in self._format.plane_shapes():
            found.append(flat[: math.prod(shape)].reshape(shape))
            flat = flat[math.prod(shape) :]
        return found

    def copy(self) -> "Frame":
        return frame_over(super().copy(), self._format, self._origin)

    def __repr__(self) -> str:
        place = "" if self._origin is None else f" {self.index} at {self.seconds:.3f} s,"
        return f"<rondo.Frame{place} {self._format.text()} on {self._device.info.backend}>"

    @property
    def _picture(self) -> Picture:
        return self._span, self._format


def frame_over(array: Array, format: _native.Format, origin: Origin | None) -> Frame:
    """`array` has the format's shape and type."""
    frame = Frame.__new__(Frame)._set(array._span, array._shape, array._dtype, array._device, format, origin)
    frame._is_slot = array._is_slot
    return frame


def new_frame(queue: Queue, format: _native.Format, origin: Origin | None) -> Frame:
    return frame_over(queue.empty(*layout_of(format)), format, origin)


class Batch(Array):
    """Frames of one shape in one array, whose first side counts them. Indexing and looping give Frames."""

    __slots__ = ("_formats", "_origins")

    def __init__(self, array: Array, formats: Sequence[_native.Format], origins: Sequence[Origin | None]) -> None:
        super().__init__(array._span, array._shape, array._dtype, array._device, array._is_slot)
        self._formats = formats
        self._origins = origins

    @property
    def seconds(self) -> "NDArray[numpy.float64]":
        """Each frame's time; NaN for one that is from no video."""
        return numpy.array([math.nan if one is None else one.properties.seconds() for one in self._origins], "float64")

    @property
    def indices(self) -> "NDArray[numpy.int64]":
        """Each frame's number in its video; -1 for one that is from none."""
        return numpy.array([-1 if one is None else one.properties.number() for one in self._origins], "int64")

    def copy(self) -> "Batch":
        return Batch(super().copy(), self._formats, self._origins)

    @overload  # type: ignore[override]
    def __getitem__(self, index: int) -> Frame: ...

    @overload
    def __getitem__(self, index: slice) -> "Batch": ...

    def __getitem__(self, index: int | slice) -> Union[Frame, "Batch"]:
        part = super().__getitem__(index)
        if isinstance(index, slice):
            return Batch(part, self._formats[index], self._origins[index])
        row = self._row(index)
        return frame_over(part, self._formats[row], self._origins[row])

    def __iter__(self) -> Iterator[Frame]:
        return (self[row] for row in range(len(self)))

    def __repr__(self) -> str:
        kind = f" x {self._formats[0].text()}" if self._formats else ""
        return f"<rondo.Batch of {len(self)}{kind} on {self._device.info.backend}>"


def _usual_frame(name: str, array: Array) -> Frame:
    if isinstance(array, Frame):
        return array
    return Frame(array, _usual_format(name, array.shape, array.dtype))


def one_frame(queue: Queue, name: str, value: object, *, writable: bool = False) -> Frame:
    """A Frame, or any array that has a picture's shape."""
    return _usual_frame(name, queue._output(name, value) if writable else queue._input(name, value))


def frame_list(queue: Queue, name: str, value: object, *, writable: bool = False) -> tuple[list[Frame], bool]:
    """The frames of a batch, a list, an array of four dimensions or one picture; and whether it was one picture."""
    if isinstance(value, (list, tuple)):
        return [one_frame(queue, f"{name}[{i}]", one, writable=writable) for i, one in enumerate(value)], False
    array = queue._output(name, value) if writable else queue._input(name, value)
    if isinstance(array, Batch) or array.ndim == 4:
        return [_usual_frame(name, array[row]) for row in range(len(array))], False
    return [_usual_frame(name, array)], True


def pictures_of(frames: Sequence[Frame]) -> list[Picture]:
    return [frame._picture for frame in frames]
