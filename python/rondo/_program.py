"""Kernels in OpenCL C."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy

from . import _checks, _native
from ._device import Device
from ._errors import InvalidArgument, WrongType

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


@dataclass(frozen=True)
class Local:
    """The argument for a `local` pointer: `count` elements for each work-group."""

    count: int
    dtype: "DTypeLike" = "uint8"


class Kernel:
    """A kernel of a Program, for `Queue.launch`."""

    __slots__ = ("_native", "_parameters", "name")

    def __init__(self, native: _native.Kernel, name: str) -> None:
        self._native = native
        self._parameters = native.parameters()
        self.name = name

    @property
    def max_group_size(self) -> int:
        """The most work-items that a group of it is sure to run with."""
        return self._native.max_group_size()

    def __repr__(self) -> str:
        return f"<rondo.Kernel {self._native.signature()}>"

    def _argument(self, index: int, value: Any) -> _native.Argument | int | float | None:
        """For all but arrays and plain numbers, which the native launch takes itself."""
        if index >= len(self._parameters):
            return None  # The launch refuses their number.
        parameter, is_value, scalar, lanes = self._parameters[index]
        name = f'the argument "{parameter}" of kernel "{self.name}"'
        if isinstance(value, Local):
            count = _checks.integer(name, value.count)
            return _native.Argument.local(_checks.byte_count(name, (count,), _checks.dtype(name, value.dtype)))
        if not is_value:
            raise _checks.wrong_type(name, value, "a rondo.Array (see Queue.to_device), a rondo.Local or None")
        if isinstance(value, (int, numpy.integer, numpy.bool_)):
            number = _checks.integer(name, int(value), -(2**63), 2**64 - 1)
            return number if number <= _checks.LARGEST else _native.Argument.unsigned(number)
        if isinstance(value, (float, numpy.floating)):
            return float(value)
        if lanes > 1 and isinstance(value, (tuple, list, numpy.ndarray)):
            return _native.Argument.value(_vector_bytes(name, value, numpy.dtype(scalar), lanes))
        if scalar == "bytes" and isinstance(value, (bytes, numpy.void)):
            return _native.Argument.value(value if isinstance(value, bytes) else value.tobytes())
        wanted = f"{lanes} numbers" if lanes > 1 else "bytes, or a NumPy record" if scalar == "bytes" else "a number"
        raise _checks.wrong_type(name, value, wanted)


def number_bytes(name: str, value: Any, dtype: "numpy.dtype[Any]") -> bytes:
    """One element. A number may be rounded, but no further changed."""
    if dtype.kind in "iu":
        limits = numpy.iinfo(dtype)
        is_whole = isinstance(value, (float, numpy.floating)) and float(value).is_integer()
        value = _checks.integer(name, int(value) if is_whole else value, limits.min, limits.max)
    elif dtype.kind == "f" and not (isinstance(value, (float, numpy.floating)) and math.isnan(value)):
        value = _checks.real(name, value)
        if float(numpy.finfo(dtype).max) < abs(value) < math.inf:
            raise InvalidArgument(f"{name} is {value}, which is too large for {dtype}")
    try:
        return numpy.array(value, dtype).reshape(()).tobytes()
    except (TypeError, ValueError, OverflowError):
        raise WrongType(f"{name} is {value!r}, which is not one element of {dtype}") from None


def _vector_bytes(name: str, values: Any, dtype: "numpy.dtype[Any]", lanes: int) -> bytes:
    numbers = _checks.items(name, values, f"{lanes} numbers")
    if len(numbers) != lanes:
        raise InvalidArgument(f"{name} must be {lanes} numbers, but has {len(numbers)}")
    padding = [0] if lanes == 3 else []
    return b"".join(number_bytes(name, number, dtype) for number in numbers + padding)


class Program:
    """OpenCL C, built for one device. The same build again comes from memory, or from the disk cache.

    `source` is text, or a `pathlib.Path`. `defines` are macros, `headers` are texts by the name that includes them, and
    `flags` is OpenCL's usual option string.
    """

    __slots__ = ("_native", "device")

    def __init__(
        self,
        device: Device,
        source: _checks.Path,
        *,
        defines: Mapping[str, object] | None = None,
        include_paths: Iterable[_checks.Path] = (),
        headers: Mapping[str, str] | None = None,
        flags: str = "",
    ) -> None:
        self.device = _checks.instance("device", device, Device)
        is_path = hasattr(source, "__fspath__")
        folders = _checks.items("include_paths", include_paths, "a list of paths")
        options = {
            "is_path": is_path,
            "defines": _checks.texts_by_name("defines", defines),
            "include_paths": [_checks.path("include_paths", folder) for folder in folders],
            "headers": _checks.texts_by_name("headers", headers),
            "flags": _checks.text("flags", flags),
        }
        text = _checks.path("source", source) if is_path else _checks.text("source", source)
        self._native = _native.Program.build(device._native, text, options)

    @property
    def kernel_names(self) -> list[str]:
        return self._native.kernel_names()

    def kernel(self, name: str) -> Kernel:
        return Kernel(self._native.kernel(_checks.text("name", name)), name)

    def __repr__(self) -> str:
        return f"<rondo.Program of {', '.join(self.kernel_names) or 'no kernels'} on {self.device.info.backend}>"
