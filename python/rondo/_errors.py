"""Rondo's exceptions. Each is also the built-in one that Python code expects in its place."""

import errno
import os


class Error(Exception):
    """The base of all that Rondo raises. A message names the action, the numbers and the remedy."""


class InvalidArgument(Error, ValueError):
    """The call was refused, and changed nothing."""


class WrongType(InvalidArgument, TypeError):
    """An argument, or its elements, have a type that the call does not take."""


class OutOfRange(InvalidArgument, IndexError):
    """There is nothing at that index."""


class OutOfMemory(Error, MemoryError):
    """Memory of the size asked for cannot be had. The device still works."""


class CompileError(Error):
    """A kernel or an operator did not build. The message cites the line."""


class Unsupported(Error):
    """The device, the source or this build of Rondo lacks what was asked for."""


class CorruptData(Error):
    """Input breaks the rules of its format."""


class FileError(Error, OSError):
    """A file or a stream cannot be opened, read or written. `errno` has the cause."""


class DeviceError(Error):
    """The driver or the device failed."""


class Cancelled(Error):
    """The reader or the writer has been closed."""


class MissingFile(FileError, FileNotFoundError):
    pass


class TimedOut(FileError, TimeoutError):
    pass


class CannotShare(InvalidArgument, BufferError):
    pass


class HasNoLength(Unsupported, TypeError):
    """`list` and its like ask for a length, and go on only after a TypeError."""


_AFTER_A_FORK = (
    '. Start Python\'s workers anew: DataLoader(..., multiprocessing_context="spawn"), or '
    'multiprocessing.get_context("spawn")'
)


def file_error(code: int, message: str) -> FileError:
    kinds: dict[int, type[FileError]] = {errno.ENOENT: MissingFile, errno.ETIMEDOUT: TimedOut}
    return kinds.get(code, FileError)(code, message)


def from_native(name: str, text: bytes, code: int, is_forked: bool) -> Error:
    message = os.fsdecode(text)
    if name == "FileError":
        return file_error(code, message)
    if name == "DeviceError" and is_forked and "fork" in message:
        message += _AFTER_A_FORK
    kind: type[Error] = globals()[name]
    return kind(message)
