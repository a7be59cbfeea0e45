"""Regions: boxes in frames, as a detector gives them."""

import functools
import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from . import _checks, _native
from ._array import REGION, Array
from ._device import Device
from ._errors import InvalidArgument, WrongType
from ._program import Kernel, Program
from ._queue import Queue, check_elements, checked_queue

if TYPE_CHECKING:
    from numpy.typing import NDArray

_KERNEL_TYPES = {"int64": "long", "uint64": "ulong", "int32": "int", "uint32": "uint"}


class Region(NamedTuple):
    """A box in one of a call's frames, in that frame's pixels: pixel `i` spans `i` to `i + 1`."""

    frame: int
    x: float
    y: float
    width: float
    height: float


def records_on_host(name: str, records: Any) -> "NDArray[Any]":
    """Of a frame's number and four floats each."""
    if isinstance(records, numpy.ndarray):
        if records.dtype != REGION:
            raise WrongType(f"{name} has elements of {records.dtype}, but must have rondo.REGION; see from_boxes")
        return numpy.array(records, order="C").reshape(-1)
    if hasattr(records, "__dlpack__"):
        raise _checks.wrong_type(name, records, "regions (see rondo.from_boxes)")
    rows = [_checks.items(name, row, "a list of tuples") for row in _checks.items(name, records, "a list of tuples")]
    if any(len(row) != len(Region._fields) for row in rows):
        raise InvalidArgument(f"each of {name} must be a frame's number and four coordinates")
    try:
        return numpy.array(
            [(_checks.integer(name, row[0], 0, 2**32 - 1), *map(float, row[1:])) for row in rows], REGION
        )
    except (TypeError, ValueError, OverflowError) as error:
        raise WrongType(f"{name} must hold numbers: {error}") from None


def native_regions(queue: Queue, name: str, regions: object, count: object = None) -> tuple[_native.Regions, int]:
    """And how many they are, whatever `count` says."""
    limit = None if count is None else queue._own("count", count, ["uint64"])._span
    if isinstance(regions, Array):
        return _native.Regions(queue._own(name, regions, ["region"])._span, limit), regions.size
    host = records_on_host(name, regions)
    return _native.Regions(host, limit), host.size


def regions_on_device(queue: Queue, regions: object) -> Array:
    given = regions if isinstance(regions, Array) else records_on_host("regions", regions)
    return queue._input("regions", given, ["region"])


def class_numbers(queue: Queue, classes: object, count: int) -> Array:
    """As `uint32`, from any integers."""
    if isinstance(classes, (list, tuple)):
        classes = numpy.array([_checks.integer("classes", one, 0, 2**32 - 1) for one in classes], "uint32")
    array = queue._input("classes", classes, _KERNEL_TYPES)
    if array.size != count:
        raise InvalidArgument(f"classes has {array.size} elements, but must have {count}")
    if array.dtype.itemsize == 4:
        return array.view("uint32")
    narrow = queue.empty(array.shape, "uint32")
    _native.transform(queue._native, narrow._span, _native.Operator(b"x", b""), [array._span])
    return narrow


@functools.cache
def _kernel(device: Device, name: str, frame_type: str = "long") -> Kernel:
    return Program(device, Path(__file__).with_name("regions.cl"), defines={"FRAME": frame_type}).kernel(name)


def from_boxes(queue: Queue, boxes: object, frames: object = 0) -> Array:
    """Regions on the device, from `float32` boxes of the shape (n, 4): left, top, right and bottom, as torchvision's.

    `frames` is the place of their frame in a batch: one number, or an array with one for each box. It does not wait.
    """
    corners = checked_queue(queue)._input("boxes", boxes, ["float32"])
    if corners.ndim != 2 or corners.shape[1] != 4:
        raise InvalidArgument(f"boxes has the shape {corners.shape}, but must have (n, 4)")
    if isinstance(frames, (int, numpy.integer)):
        numbers, frame, frame_type = None, _checks.integer("frames", frames, 0, 2**32 - 1), "long"
    else:
        numbers, frame = queue._input("frames", frames), 0
        check_elements("frames", numbers.dtype, _KERNEL_TYPES)
        frame_type = _KERNEL_TYPES[numbers.dtype.name]
        if numbers.size != len(corners):
            raise InvalidArgument(f"frames has {numbers.size} elements, but there are {len(corners)} boxes")
    regions = queue.empty(len(corners), REGION)
    queue.launch(_kernel(queue.device, "to_regions", frame_type), len(corners), corners, numbers, frame, regions)
    return regions


def to_boxes(queue: Queue, regions: object) -> Array:
    """The corners of regions, as `from_boxes` takes them."""
    array = regions_on_device(checked_queue(queue), regions)
    boxes = queue.empty((array.size, 4), "float32")
    queue.launch(_kernel(queue.device, "to_boxes"), array.size, array, boxes)
    return boxes


@dataclass(frozen=True)
class Detections:
    """The boxes that were kept, the best first. Only the first `count[0]` of each array mean anything."""

    count: Array
    indices: Array
    regions: Array
    scores: Array
    classes: Array | None


def suppress_overlaps(
    queue: Queue,
    regions: object,
    scores: object,
    classes: object = None,
    *,
    overlap: float = 0.5,
    least_score: float = -math.inf,
    most: int | None = None,
    count: Array | None = None,
) -> Detections:
    """Non-maximum suppression within each class of each frame, as torchvision's `batched_nms`. It does not wait.

    A box goes if its score is below `least_score`, or its intersection over union with a better one is above `overlap`.
    At most `most` are kept. With `count`, only the first `count[0]` boxes take part.
    """
    boxes = regions_on_device(checked_queue(queue), regions)
    values = queue._input("scores", scores, ["float32"])
    if values.size != boxes.size:
        raise InvalidArgument(f"scores has {values.size} elements, but there are {boxes.size} regions")
    kinds = None if classes is None else class_numbers(queue, classes, boxes.size)
    room = boxes.size if most is None else min(_checks.integer("most", most), boxes.size)
    kept = Detections(
        queue.empty(1, "uint64"),
        queue.zeros(room, "uint32"),
        queue.zeros(room, REGION),
        queue.zeros(room, "float32"),
        None if kinds is None else queue.zeros(room, "uint32"),
    )
    outputs = [kept.count, kept.indices, kept.regions, kept.scores, kept.classes]
    _native.suppress_overlaps(
        queue._native,
        native_regions(queue, "regions", boxes, count)[0],
        values._span,
        None if kinds is None else kinds._span,
        [array._span for array in outputs if array is not None],
        _checks.real("overlap", overlap),
        _checks.real("least_score", least_score),
    )
    return kept
