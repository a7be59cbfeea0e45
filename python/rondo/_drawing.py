"""Drawing straight onto frames. No call waits.

A colour is R, G, B and perhaps alpha, from 0 to 1. With a `palette`, each shape gets the colour of its class; without
`classes`, a shape's class is its index.
"""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from . import _checks, _native
from ._array import Array
from ._errors import InvalidArgument
from ._frame import frame_list, one_frame, pictures_of
from ._queue import Queue, checked_queue
from ._regions import class_numbers, native_regions

Colour = Sequence[float]
GREEN = (0, 1, 0)


class Font:
    """A typeface with an em of `size` pixels: a file's, or the system's sans-serif. Keep it from frame to frame."""

    def __init__(self, size: int, file: _checks.Path | None = None) -> None:
        self._size = _checks.integer("size", size)
        self._file = b"" if file is None else _checks.path("file", file)
        self._native = _native.Font.open(self._size, self._file)

    def measure(self, text: str) -> tuple[int, int]:
        """The width and height of the text's box."""
        return self._native.measure(_checks.text("text", text))

    def __reduce__(self) -> tuple[Any, ...]:
        return Font, (self._size, os.fsdecode(self._file) or None)

    def __repr__(self) -> str:
        return f"rondo.Font({self._size}{f', {os.fsdecode(self._file)!r}' if self._file else ''})"


def _rgba(name: str, colour: object) -> list[float]:
    values = _checks.reals(name, colour, 3, 4)
    if not all(0 <= value <= 1 for value in values):
        raise InvalidArgument(f"{name} is {tuple(values)}, but its parts must be from 0 to 1; divide bytes by 255")
    return (values + [1.0])[:4]


def _paint(queue: Queue, colour: Colour, palette: object, classes: object, count: int) -> dict[str, object]:
    return {
        "colour": _rgba("colour", colour),
        "palette": [_rgba("palette", one) for one in _checks.items("palette", palette, "a list of colours")],
        "classes": None if classes is None else class_numbers(queue, classes, count)._span,
    }


def draw_boxes(
    queue: Queue,
    frames: object,
    regions: object,
    *,
    colour: Colour = GREEN,
    thickness: float = 2,
    fill_opacity: float = 0,
    palette: Iterable[Colour] = (),
    classes: object = None,
    labels: Iterable[str] = (),
    font: Font | None = None,
    count: Array | None = None,
) -> None:
    """Outlines each region, or the first `count[0]`. `labels` has a text for each class.

    A colour is R, G, B and perhaps alpha, from 0 to 1. With a `palette`, each box gets the colour of its class; without
    `classes`, a box's class is its index.
    """
    canvases, _ = frame_list(checked_queue(queue), "frames", frames, writable=True)
    boxes, size = native_regions(queue, "regions", regions, count)
    options = _paint(queue, colour, palette, classes, size) | {
        "thickness": _checks.real("thickness", thickness),
        "fill_opacity": _checks.real("fill_opacity", fill_opacity),
        "labels": [_checks.text("labels", label) for label in _checks.items("labels", labels, "a list of texts")],
        "font": None if font is None else _checks.instance("font", font, Font)._native,
    }
    _native.draw_boxes(queue._native, pictures_of(canvases), boxes, options)


def draw_lines(
    queue: Queue,
    frames: object,
    lines: object,
    *,
    colour: Colour = GREEN,
    thickness: float = 2,
    palette: Iterable[Colour] = (),
    classes: object = None,
) -> None:
    """Each line is (frame, from_x, from_y, to_x, to_y), in a list or with the layout of `REGION`. See `draw_boxes`."""
    canvases, _ = frame_list(checked_queue(queue), "frames", frames, writable=True)
    shapes, size = native_regions(queue, "lines", lines)
    options = _paint(queue, colour, palette, classes, size) | {"thickness": _checks.real("thickness", thickness)}
    _native.draw_lines(queue._native, pictures_of(canvases), shapes, options)


def draw_masks(
    queue: Queue,
    frames: object,
    regions: object,
    masks: object,
    *,
    colour: Colour = (*GREEN, 0.5),
    threshold: float = 0.5,
    palette: Iterable[Colour] = (),
    classes: object = None,
    count: Array | None = None,
) -> None:
    """Stretches each of `masks`, (n, height, width), over its region, and paints where it is above `threshold`."""
    canvases, _ = frame_list(checked_queue(queue), "frames", frames, writable=True)
    boxes, size = native_regions(queue, "regions", regions, count)
    values = queue._input("masks", masks, ("float32", "uint8"))
    if values.ndim != 3 or len(values) != size:
        raise InvalidArgument(f"masks has the shape {values.shape}, but must have ({size}, height, width)")
    options = _paint(queue, colour, palette, classes, size) | {
        "threshold": _checks.real("threshold", threshold),
        "height": values.shape[1],
        "width": values.shape[2],
    }
    _native.draw_masks(queue._native, pictures_of(canvases), boxes, values._span, options)


def draw_text(
    queue: Queue,
    frame: Array,
    font: Font,
    text: str,
    *,
    x: int = 0,
    y: int = 0,
    colour: Colour = (1, 1, 1),
    background: Colour = (0, 0, 0, 0),
) -> None:
    """Draws text of any script and several lines, whose box has its top left corner at `x`, `y`."""
    canvas = one_frame(checked_queue(queue), "frame", frame, writable=True)
    options = {
        "x": _checks.integer("x", x, -_checks.LARGEST),
        "y": _checks.integer("y", y, -_checks.LARGEST),
        "colour": _rgba("colour", colour),
        "background": _rgba("background", background),
    }
    typeface = _checks.instance("font", font, Font)._native
    _native.draw_text(queue._native, canvas._picture, typeface, _checks.text("text", text), options)
