"""Python's file objects, as the native module's threads call them."""

import errno
import io
import os
import select
import threading
from typing import Any

from . import _checks
from ._errors import WrongType, file_error

_POLL_MILLISECONDS = 50


def check_binary(name: str, file: object, method: str) -> None:
    if isinstance(file, io.TextIOBase):
        raise WrongType(f'{name} is open for text; open it in a binary mode, with "b"')
    if not callable(getattr(file, method, None)):
        raise _checks.wrong_type(name, file, f"a file object with {method}()")


class Stream:
    """A file object that is read or written from where it stands."""

    def __init__(self, file: Any) -> None:
        self._file = file

    def read(self, count: int) -> bytes:
        is_plain = type(self._file) is io.BufferedReader and isinstance(self._file.raw, io.FileIO)
        data = self._read_what_has_come(count) if is_plain else self._file.read(count)
        if not isinstance(data, (bytes, bytearray, memoryview)):
            raise _checks.wrong_type("what the file object's read() gives", data, "bytes")
        if len(data := bytes(data)) > count:
            raise file_error(errno.EIO, f"the file object's read({count}) gave {len(data)} bytes")
        return data

    def _read_what_has_come(self, count: int) -> bytes:
        """A thread that waits in a pipe's `read` holds its lock, which blocks `close` and aborts Python's exit."""
        arrival = select.poll()
        arrival.register(self._file, select.POLLIN)
        while not arrival.poll(_POLL_MILLISECONDS) and not self._file.closed:
            pass
        data: bytes = self._file.read1(count)
        return data

    def write(self, data: bytes) -> None:
        # Only a raw file may take a part.
        while isinstance(self._file, io.RawIOBase) and len(data) > 0:
            written = self._file.write(data)
            if not written:
                raise file_error(errno.EAGAIN, "the file object's write() took nothing; it must block")
            data = data[written:]
        if data:
            self._file.write(data)


class SharedFile:
    """A file object that can seek. Each of its cursors has a place of its own in what follows its present position."""

    def __init__(self, file: Any) -> None:
        self.file = file
        self.start: int = file.tell()
        self.lock = threading.Lock()


class Cursor(Stream):
    def __init__(self, shared: SharedFile) -> None:
        super().__init__(shared.file)
        self._shared = shared
        self._position = 0

    def read(self, count: int) -> bytes:
        with self._shared.lock:
            self._file.seek(self._shared.start + self._position)
            data = super().read(count)
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int) -> int:
        if whence == os.SEEK_END:
            with self._shared.lock:
                self._file.seek(0, os.SEEK_END)
                offset += _checks.integer("what the file object's tell() gives", self._file.tell()) - self._shared.start
        self._position = offset
        return offset
