"""Chains: stages that turn one frame into another, fused into as few kernels as possible."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy

from . import _checks, _native
from ._array import REGION, Array
from ._errors import Error, InvalidArgument, WrongType
from ._frame import (
    Batch,
    Frame,
    FrameFormat,
    frame_list,
    layout_of,
    moved,
    native_format,
    pictures_of,
)
from ._op import OpLike, is_number, native_op, scalar
from ._queue import Queue, check_elements, checked_queue
from ._regions import native_regions

if TYPE_CHECKING:
    from numpy.typing import NDArray


class StageOption(NamedTuple):
    name: str
    default: str  # as it would be written; empty if a value must be given
    help: str


class Stage(NamedTuple):
    name: str
    help: str
    options: list[StageOption]


def stages() -> list[Stage]:
    """Every stage of a chain's text, with its options. A Chain's methods take the same options as keywords."""
    return [Stage(name, help, [StageOption(*one) for one in options]) for name, help, options in _native.stages()]


def _written(name: str, value: Any) -> str:
    """An option's value in a chain's text, where quotes keep it one value."""
    if isinstance(value, (bool, numpy.bool_)):
        return "true" if value else "false"
    if isinstance(value, (int, numpy.integer)):
        return str(value)
    if is_number(value):
        return repr(float(value))
    if isinstance(value, str):
        return "'" + value.replace("'", "'\"'\"'") + "'"
    numbers = _checks.items(name, value, "a number, a str or a list of numbers")
    return "/".join(repr(_checks.real(name, number)) for number in numbers)


def _size(width: int, height: int) -> str:
    return f"{_checks.integer('width', width)}x{_checks.integer('height', height)}"


class Chain:
    """Stages, from text or from its methods. It never changes, belongs to no device, and can be pickled.

        Chain("upright,letterbox=640x640,convert=rgb_planar_float")
        Chain().upright().letterbox(640, 640, fill=(0.45, 0.45, 0.45)).convert("rgb_planar_float")

    `stages()` lists the options. Text can name a file to read and hold kernel code, so trust it as you would a program.
    """

    __slots__ = ("_native",)

    def __init__(self, text: str = "") -> None:
        self._native = _native.Chain().followed_by(_checks.text("text", text))

    def then(self, text: str) -> "Chain":
        """This chain, and then the stages of a text."""
        return _chain_of(self._native.followed_by(_checks.text("text", text)))

    def crop(self, width: int, height: int, *, x: int = 0, y: int = 0) -> "Chain":
        """Keeps a part, which may start at any pixel."""
        return self._stage("crop", size=_size(width, height), x=x, y=y)

    def resize(self, width: int, height: int, **options: object) -> "Chain":
        """A side of 0 keeps the shape. Options: filter, antialias, edges."""
        return self._stage("resize", size=_size(width, height), **options)

    def letterbox(self, width: int, height: int, **options: object) -> "Chain":
        """Resizes to fit, and fills the rest. Options: filter, antialias, edges, fill, centred."""
        return self._stage("letterbox", size=_size(width, height), **options)

    def pad(self, width: int, height: int, **options: object) -> "Chain":
        """Puts the picture into a larger one. Options: x, y, fill."""
        return self._stage("pad", size=_size(width, height), **options)

    def upright(self) -> "Chain":
        """Applies the frame's orientation."""
        return self._stage("upright")

    def turn(self, quarters: int) -> "Chain":
        """Quarter turns clockwise."""
        return self._stage("turn", quarters=quarters)

    def flip_horizontally(self) -> "Chain":
        return self._stage("flip_horizontally")

    def flip_vertically(self) -> "Chain":
        return self._stage("flip_vertically")

    def convert(self, pixels: str, **options: object) -> "Chain":
        """Changes the pixel format. Options: matrix, range, siting, primaries, transfer, peak_nits."""
        return self._stage("convert", pixels=pixels, **options)

    def normalise(self, mean: Sequence[float], deviation: Sequence[float]) -> "Chain":
        """`(value - mean) / deviation` for R, G and B, where white is 1. It comes after the conversion to RGB."""
        return self._stage("normalise", mean=mean, deviation=deviation)

    def blur(self, sigma: float, **options: object) -> "Chain":
        """A Gaussian. Option: radius."""
        return self._stage("blur", sigma=sigma, **options)

    def sharpen(self, amount: float = 1, **options: object) -> "Chain":
        """An unsharp mask. Option: sigma."""
        return self._stage("sharpen", amount=amount, **options)

    def pixelate(self, size: int = 16) -> "Chain":
        """Gives each square its mean colour."""
        return self._stage("pixelate", size=size)

    def adjust(self, **options: float) -> "Chain":
        """Options: brightness, contrast, saturation, gamma."""
        return self._stage("adjust", **options)

    def lut(self, file: _checks.Path, **options: object) -> "Chain":
        """Takes R, G and B through the table of a .cube file, which is read now. Options: primaries, transfer."""
        return self._stage("lut", file=os.fsdecode(_checks.path("file", file)), **options)

    def map(self, op: OpLike) -> "Chain":
        """Replaces each pixel by the `float4` that `op` gives of `x`, `position` and `frame_size`."""
        return _chain_of(self._native.map(native_op("op", op, None)))

    def with_parameters(self, **values: object) -> "Chain":
        """The same chain with other numbers for the parameters of its `map` stages. Nothing is compiled again."""
        native = self._native
        for name, value in values.items():
            native = native.with_value(name, scalar(name, value))
        return _chain_of(native)

    def warp(self, width: int, height: int, matrix: object, **options: Any) -> "Chain":
        """An affine or perspective warp by OpenCV's 2x3 or 3x3 matrix. Options: filter, border, fill, fill_alpha.

        An Array holds 3x3 `float32` for each region, or each frame of a batch, and is read at every run.
        """
        if isinstance(matrix, Array):
            return self._sampling("matrix", matrix, width, height, {}, **options)
        try:
            numbers = numpy.asarray(matrix, "float64").reshape(-1)
        except (TypeError, ValueError, OverflowError):
            raise _checks.wrong_type("matrix", matrix, "2x3 or 3x3 numbers") from None
        return self._stage("warp", size=_size(width, height), matrix=_checks.reals("matrix", numbers, 6, 9), **options)

    def remap(self, coordinates: Array, *, relative: bool = False, **options: Any) -> "Chain":
        """`coordinates`, (height, width, 2) of `float32`, say where each pixel comes from, and are read at every run.

        With `relative`, they are displacements, as OpticalFlow gives them. The options are those of `warp`.
        """
        shape = _checks.instance("coordinates", coordinates, Array).shape
        if len(shape) != 3 or shape[2] != 2:
            raise InvalidArgument(f"coordinates has the shape {shape}, but must have (height, width, 2)")
        return self._sampling("coordinates", coordinates, shape[1], shape[0], {"relative": bool(relative)}, **options)

    def overlay(self, frame: Array, *, x: int = 0, y: int = 0, opacity: float = 1) -> "Chain":
        """Lays a frame over the picture, by its alpha. It is read at every run."""
        picture = frame if isinstance(frame, Frame) else Frame(_checks.instance("frame", frame, Array))
        corner = _checks.integer("x", x, -_checks.LARGEST), _checks.integer("y", y, -_checks.LARGEST)
        return _chain_of(self._native.overlay(picture._picture, *corner, _checks.real("opacity", opacity)))

    def output_format(self, format: FrameFormat) -> FrameFormat:
        """What it makes of such a frame."""
        return FrameFormat(**self._native.output_format(native_format("format", format), False).fields())

    def mapping(self, format: FrameFormat) -> "NDArray[numpy.float64]":
        """The 3x3 matrix that takes a place (x, y, 1) of such a frame to its place in the result."""
        return numpy.array(self._native.matrix(native_format("format", format))).reshape(3, 3)

    @overload
    def run(self, queue: Queue, frames: Frame, *, out: Array | None = None) -> Frame: ...

    @overload
    def run(
        self,
        queue: Queue,
        frames: Batch | Sequence[Array],
        regions: object = None,
        *,
        count: Array | None = None,
        out: Array | None = None,
    ) -> Batch: ...

    @overload
    def run(
        self,
        queue: Queue,
        frames: object,
        regions: object = None,
        *,
        count: Array | None = None,
        out: Array | None = None,
    ) -> Any: ...

    def run(
        self,
        queue: Queue,
        frames: object,
        regions: object = None,
        *,
        count: Array | None = None,
        out: Array | None = None,
    ) -> Frame | Batch:
        """Queues the work. One picture gives a Frame; a Batch, a list or an array of four dimensions gives a Batch.

        With `regions`, each is a crop in front of the chain, and the Batch has a frame for each. With `count` too, only
        the first `count[0]` are made, and the rest are zeros, or stay as they are in `out`.
        """
        inputs, is_one = frame_list(checked_queue(queue), "frames", frames)
        if not inputs:
            raise InvalidArgument("frames is empty, so the result has no shape")
        formats = [self._native.output_format(frame._format, regions is not None) for frame in inputs]
        shape, dtype = layout_of(formats[0])
        if regions is not None:
            boxes, size = native_regions(queue, "regions", regions, count)
            if out is None and count is not None:
                out = queue.zeros((size, *shape), dtype)
            tensor = queue._result(out, (size, *shape), dtype).reshape(size, *shape)
            self._native.run_on_regions(queue._native, pictures_of(inputs), boxes, tensor._span)
            return Batch(tensor, formats[:1] * size, [None] * size)
        if count is not None:
            raise InvalidArgument("count is given without regions")
        for place, format in enumerate(formats[1:], 1):
            if layout_of(format) != (shape, dtype):
                raise InvalidArgument(f"frames[{place}] gives {format.text()}, but the first gives {formats[0].text()}")

        origins = [moved(frame._origin) for frame in inputs]
        whole = shape if is_one else (len(inputs), *shape)
        array = queue._result(out, whole, dtype).reshape(len(inputs), *shape)
        batch = Batch(array, formats, origins)
        self._native.run(queue._native, pictures_of(inputs), pictures_of(list(batch)))
        return batch[0] if is_one else batch

    def run_in_place(self, queue: Queue, frames: object, regions: object, *, count: Array | None = None) -> None:
        """Changes the pixels within the regions. The chain must keep the format and move nothing, as `blur` does."""
        canvases, _ = frame_list(checked_queue(queue), "frames", frames, writable=True)
        boxes, _ = native_regions(queue, "regions", regions, count)
        self._native.run_in_place(queue._native, pictures_of(canvases), boxes)

    def map_to_input(self, queue: Queue, frames: object, regions: object) -> Array:
        """Where regions that were found in the chain's results for `frames` lie in those frames. It does not wait."""
        inputs, _ = frame_list(checked_queue(queue), "frames", frames)
        boxes, size = native_regions(queue, "regions", regions)
        mapped = queue.empty(size, REGION)
        self._native.map_to_input(queue._native, pictures_of(inputs), boxes, mapped._span)
        return mapped

    def __str__(self) -> str:
        """Text that gives the same chain. One that holds an Array has none."""
        return os.fsdecode(self._native.text())

    def __reduce__(self) -> tuple[Any, ...]:
        return Chain, (str(self),)

    def __repr__(self) -> str:
        try:
            return f"rondo.Chain({str(self)!r})"
        except Error:
            return "<rondo.Chain that holds device memory>"

    def _stage(self, name: str, /, **options: object) -> "Chain":
        for key in options:
            if not key.isidentifier():
                raise InvalidArgument(f"{name} has no option {key!r}")
        given = "".join(f":{key}={_written(key, value)}" for key, value in options.items() if value is not None)
        return self.then(name + given)

    def _sampling(
        self,
        name: str,
        array: Array,
        width: int,
        height: int,
        own: dict[str, object],
        /,
        filter: str = "bilinear",
        border: str = "filled",
        fill: Sequence[float] = (0, 0, 0),
        fill_alpha: float = 0,
        **unknown: object,
    ) -> "Chain":
        if unknown:
            raise WrongType(f"there is no option {', '.join(unknown)}; there are filter, border, fill and fill_alpha")
        check_elements(name, array.dtype, ["float32"])
        options = own | {
            "width": _checks.integer("width", width),
            "height": _checks.integer("height", height),
            "filter": _checks.text("filter", filter),
            "border": _checks.text("border", border),
            "fill": _checks.reals("fill", fill, 3),
            "fill_alpha": _checks.real("fill_alpha", fill_alpha),
        }
        return _chain_of(self._native.sampling_through(array._span, options))


def _chain_of(native: _native.Chain) -> Chain:
    chain = Chain.__new__(Chain)
    chain._native = native
    return chain
