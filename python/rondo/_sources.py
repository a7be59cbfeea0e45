"""What a VideoReader reads from."""

import os
import re
from typing import Any

from . import _checks, _native
from ._errors import InvalidArgument, Unsupported, WrongType, file_error
from ._file_objects import Cursor, SharedFile, Stream, check_binary

_SCHEME = re.compile(r"([A-Za-z0-9+]+:)//")


def check_files_supported() -> None:
    if not _native.has_files:
        raise Unsupported("this Rondo was built without FFmpeg; install its development packages, and build again")


def is_url(name: object) -> bool:
    """Only a str can be one, and only if no folder has the scheme's name."""
    scheme = _SCHEME.match(name) if isinstance(name, str) else None
    return scheme is not None and not os.path.lexists(scheme[1])


def url_for_display(url: str) -> str:
    """Without the password and the query, which may hold a key."""
    return re.sub(r"//[^/]*@", "//", re.split("[?#]", url)[0])


class Source:
    """A path, a URL, bytes or a file object, checked as far as that needs no device."""

    def __init__(self, source: Any) -> None:
        self._value: bytes | memoryview | SharedFile | Stream
        if is_url(source):
            self.kind, self._value, self.name = "url", _checks.text("source", source), url_for_display(source)
        elif isinstance(source, (str, os.PathLike)):
            self.kind, self._value, self.name = "path", _checks.path("source", source), os.fsdecode(source)
            try:
                os.stat(self._value)
            except OSError as error:
                raise file_error(error.errno or 0, f"VideoReader: cannot open {self.name}: {error.strerror}") from None
        elif hasattr(source, "read"):
            check_binary("source", source, "read")
            can_seek = source.seekable() if hasattr(source, "seekable") else hasattr(source, "seek")
            self.kind, self.name = "file" if can_seek else "stream", f"a {type(source).__name__}"
            self._value = SharedFile(source) if can_seek else Stream(source)
        else:
            try:
                view = memoryview(source)
            except TypeError:
                raise _checks.wrong_type("source", source, "a path, a URL, bytes or a file object") from None
            if view.itemsize != 1:
                raise WrongType(f"source has elements of {view.itemsize} bytes, but must be a file's bytes")
            if not view.c_contiguous:
                raise InvalidArgument(f"source has the strides {view.strides}, but its bytes must be packed")
            self.kind, self._value, self.name = "memory", view, f"{view.nbytes} bytes"

    def for_one_opening(self) -> object:
        return Cursor(self._value) if isinstance(self._value, SharedFile) else self._value

    def __getstate__(self) -> dict[str, Any]:
        if isinstance(self._value, (SharedFile, Stream)):
            raise WrongType("a VideoReader of a file object cannot be pickled; give it a path, a URL or bytes")
        return vars(self) | {"_value": bytes(self._value)}
