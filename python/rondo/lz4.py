"""LZ4 frames, made and read on the device. The same input gives the same bytes on every device."""

from typing import BinaryIO

from . import _checks, _native
from ._array import Array
from ._device import Device
from ._file_objects import Stream, check_binary
from ._queue import Queue, checked_queue

__all__ = ["compress", "compress_stream", "decompress", "decompress_stream"]


def compress(queue: Queue, data: object, *, block_checksums: bool = False, content_checksum: bool = False) -> Array:
    """The bytes of an array as one frame, in `uint8`. It waits. The content's checksum is computed on the host."""
    array = checked_queue(queue)._input("data", data)
    out = queue.empty(_native.lz4_bound(array.nbytes), "uint8")
    size = _native.lz4_compress(queue._native, array._span, out._span, bool(block_checksums), bool(content_checksum))
    return queue.to_device(out[:size], copy=True)  # so that it holds no more memory than it needs


def decompress(queue: Queue, data: object) -> Array:
    """The content of all the frames of `data`, in `uint8`. It waits, and raises CorruptData for damage."""
    array = checked_queue(queue)._input("data", data)
    out = queue.empty(_native.lz4_decompress(queue._native, array._span, None), "uint8")
    return out[: _native.lz4_decompress(queue._native, array._span, out._span)]


def _convert(device: Device, source: BinaryIO, sink: BinaryIO, compresses: bool) -> int:
    _checks.instance("device", device, Device)
    check_binary("source", source, "read")
    check_binary("sink", sink, "write")
    return _native.lz4_stream(device._native, Stream(source), Stream(sink), compresses)


def compress_stream(device: Device, source: BinaryIO, sink: BinaryIO) -> int:
    """Writes a file object of any size to another as one frame, with checksums, and gives the bytes written."""
    return _convert(device, source, sink, True)


def decompress_stream(device: Device, source: BinaryIO, sink: BinaryIO) -> int:
    """Writes the content of all the frames of a file object to another, and gives its size."""
    return _convert(device, source, sink, False)
