"""Writing videos."""

import os
import threading
import warnings
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Optional

from . import _checks, _native
from ._array import Array
from ._device import Device, DeviceChoice
from ._errors import Cancelled, InvalidArgument
from ._frame import frame_list
from ._metadata import decoded
from ._queue import Queue
from ._reader import VideoReader
from ._sources import check_files_supported, is_url, url_for_display


def _frame_rate(fps: object) -> tuple[int, int]:
    rate = _checks.real("fps", fps)
    if not 1e-3 <= rate <= 1e6:
        raise InvalidArgument(f"fps is {rate}, but must be from 0.001 to 1,000,000")
    return Fraction(rate).limit_denominator(1001).as_integer_ratio()


class VideoWriter:
    """Encodes frames into a video, pictures or a NumPy file, by default one that ordinary players open.

        with VideoWriter("out.mp4", carry_over=video) as writer:
            for frame in video:
                writer.write(frame)

    The file gets its name when the `with` block ends, or in `close`. After an exception, the path stays as it was.

    target: a path, whose extension chooses the container, or a URL.
    fps: the frames' rate. Without it, those of a VideoReader keep their times, and others come at 25 a second.
        A frame that goes back in its video, or comes again, follows the one before.
    carry_over: a VideoReader, whose next loop brings the sound, subtitles and chapters of the frames that are written.
    device: what `Device.open` takes; by default that of `carry_over`.
    numbered: whether the `%d` or `%0Nd` in a picture's name stands for its number.
    encoder, pixel_format, container and their options: FFmpeg's names.
    """

    _native: Optional["_native.Writer"] = None

    def __init__(
        self,
        target: _checks.Path,
        *,
        fps: float | Fraction | None = None,
        carry_over: VideoReader | None = None,
        device: DeviceChoice = None,
        encoder: str = "",
        encoder_options: Mapping[str, object] | None = None,
        pixel_format: str = "",
        container: str = "",
        container_options: Mapping[str, object] | None = None,
        numbered: bool = False,
    ) -> None:
        check_files_supported()
        options = {
            "is_url": is_url(target),
            "encoder": _checks.text("encoder", encoder),
            "encoder_options": _checks.texts_by_name("encoder_options", encoder_options),
            "pixel_format": _checks.text("pixel_format", pixel_format),
            "container": _checks.text("container", container),
            "container_options": _checks.texts_by_name("container_options", container_options),
            "numbered": bool(numbered),
        }
        name = _checks.text("target", target) if options["is_url"] else _checks.path("target", target)
        self._rate = None if fps is None else _frame_rate(fps)
        self._name = url_for_display(str(target)) if options["is_url"] else os.fsdecode(target)
        self.path = None if options["is_url"] else Path(os.fsdecode(name))
        """Where the file is, or will be. One that lacks something goes beside a file that has its name."""
        self.notes: list[str] = []
        """After `close`, a sentence for each thing that the file does not hold as it was given."""

        source = None if carry_over is None else _checks.instance("carry_over", carry_over, VideoReader)
        self._queue = Queue(source.device if device is None and source is not None else Device.open(device))
        self._lock = threading.RLock()
        self._frames = 0
        writer = _native.Writer(self._queue.device._native, name, options)
        self._carried = None if source is None else source._reader_for_a_writer()
        if self._carried is not None:
            writer.carry_over(self._carried)
        self._native = writer

    def write(self, frames: object) -> None:
        """Takes a Frame or a Batch, or arrays of any library that have their shapes. They may be changed on return.

        The download and the encoder run beside the program, so a later call may raise their failure.
        """
        with self._lock:
            if self._native is None:
                raise Cancelled(f"the VideoWriter of {self._name} is closed")
            first = frames[0] if isinstance(frames, (list, tuple)) and frames else frames
            if self._frames == 0 and isinstance(first, Array) and first.device != self._queue.device:
                self._queue = Queue(first.device)
            for frame in frame_list(self._queue, "frames", frames)[0]:
                properties, has_moved = frame._origin or (None, False)
                self._native.write(self._queue._native, frame._picture, properties, self._rate, has_moved)
                self._frames += 1
            if not isinstance(frames, Array):
                self._queue._mark().wait()  # Another library's later work on them cannot be held back.

    def close(self) -> None:
        """Completes the file, and puts it in place. If `carry_over` was damaged, it does as `rescue`, with a warning."""
        self._finish(is_complete=True)

    def rescue(self) -> None:
        """Completes a file that lacks something. It replaces no file, but goes beside it as NAME.rescued.EXTENSION."""
        self._finish(is_complete=False)

    def discard(self) -> None:
        """Drops what has been written, and leaves the path as it was."""
        writer, self._native = self._native, None
        if writer is not None:
            writer.discard()
        self._carried = None

    def __enter__(self) -> "VideoWriter":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.close() if error is None else self.discard()

    def __del__(self) -> None:
        if self._native is not None and self._frames > 0:
            warnings.warn(f"{self._name} was not written, since its VideoWriter was never closed", RuntimeWarning)

    def __repr__(self) -> str:
        return f"<rondo.VideoWriter of {self._name}, {self._frames} frames{', closed' if self._native is None else ''}>"

    def _finish(self, is_complete: bool) -> None:
        with self._lock:
            if self._native is None:
                return
            try:
                path, losses, notes = self._native.finish(is_complete)
            finally:
                self.discard()
            self.notes = [decoded(note) for note in notes]
            if self.path is not None:
                self.path = Path(os.fsdecode(path))
            if losses and is_complete:
                warnings.warn(f"{self.path or self._name} is not complete: {decoded(losses)}", RuntimeWarning, 3)
