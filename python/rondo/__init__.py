"""Compute for video, on CUDA and OpenCL: from a file to a batch on the device, and kernels of your own.

    video = rondo.VideoReader("clip.mp4", chain="upright,letterbox=640x640,convert=rgb_planar_float")
    for batch in video.batches(16):
        images = torch.from_dlpack(batch)

Importing it opens no device.
"""

from . import _native, lz4
from ._array import REGION, Array
from ._chain import Chain, Stage, StageOption, stages
from ._device import Counters, Device, DeviceInfo, devices
from ._drawing import Font, draw_boxes, draw_lines, draw_masks, draw_text
from ._errors import (
    Cancelled,
    CompileError,
    CorruptData,
    DeviceError,
    Error,
    FileError,
    InvalidArgument,
    OutOfMemory,
    OutOfRange,
    Unsupported,
    WrongType,
)
from ._frame import Batch, Frame, FrameFormat
from ._measures import Measure, difference, mean_squared_error, psnr, ssim
from ._metadata import Losses, StreamInfo, VideoMetadata
from ._motion import OpticalFlow, SceneBoundary, Window, denoise, scenes, windows
from ._op import Op
from ._program import Kernel, Local, Program
from ._queue import Event, Queue, Replay, ReplayCounters
from ._reader import VideoReader
from ._rearranging import partition, select_flagged, select_if, sort, tabulate, transform, unique
from ._reductions import (
    argmax,
    argmin,
    dot,
    exclusive_scan,
    histogram,
    inclusive_scan,
    maximum,
    minimum,
    reduce,
    segmented_reduce,
    spmv,
    sum,
)
from ._regions import Detections, Region, from_boxes, suppress_overlaps, to_boxes
from ._streaming import HostPool, Ring, allocate_host
from ._writer import VideoWriter

__version__ = _native.version

__all__ = [
    "Array", "Batch", "Cancelled", "Chain", "CompileError", "CorruptData", "Counters", "Detections", "Device",
    "DeviceError", "DeviceInfo", "Error", "Event", "FileError", "Font", "Frame", "FrameFormat", "HostPool",
    "InvalidArgument", "Kernel", "Local", "Losses", "Measure", "Op", "OpticalFlow", "OutOfMemory", "OutOfRange",
    "Program", "Queue", "REGION", "Region", "Replay", "ReplayCounters", "Ring", "SceneBoundary", "Stage", "StageOption",
    "StreamInfo", "Unsupported", "VideoMetadata", "VideoReader", "VideoWriter", "Window", "WrongType", "allocate_host",
    "argmax", "argmin", "denoise", "devices", "difference", "dot", "draw_boxes", "draw_lines", "draw_masks",
    "draw_text", "exclusive_scan", "from_boxes", "histogram", "inclusive_scan", "lz4", "maximum", "mean_squared_error",
    "minimum", "partition", "psnr", "reduce", "scenes", "segmented_reduce", "select_flagged", "select_if", "sort",
    "spmv", "ssim", "stages", "sum", "suppress_overlaps", "tabulate", "to_boxes", "transform", "unique", "windows",
]  # fmt: skip

# Tracebacks, help and pickles then show the public names.
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __name__
