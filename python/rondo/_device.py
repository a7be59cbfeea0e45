"""Devices, and what they have done."""

from dataclasses import dataclass
from typing import Any, Union

from . import _checks, _native


@dataclass(frozen=True)
class DeviceInfo:
    """A device and its limits. Sizes of memory count bytes."""

    backend: str
    index: int
    name: str
    vendor: str
    driver: str
    type: str
    compute_units: int
    total_memory: int
    max_allocation: int
    local_memory: int
    max_group_size: int
    has_double: bool


@dataclass(frozen=True)
class Counters:
    """What a device has been asked to do since it was first opened."""

    device_allocations: int
    host_allocations: int
    host_copied_bytes: int
    pageable_bytes: int
    uploaded_bytes: int
    downloaded_bytes: int
    launches: int
    compilations: int


def devices() -> list[DeviceInfo]:
    """Every device of every back end, CUDA's first."""
    return [DeviceInfo(**fields) for fields in _native.devices()]


DeviceChoice = Union["Device", DeviceInfo, str, int, None]


class Device:
    """An open device, from `Device.open`. It stays open until the process ends."""

    __slots__ = ("_native", "_cuda_ordinal", "info")

    def __init__(self, native: _native.Device) -> None:
        if not isinstance(native, _native.Device):
            raise _checks.wrong_type("the argument of Device()", native, "from Device.open()")
        self._native = native
        self._cuda_ordinal = native.cuda_ordinal()
        self.info = DeviceInfo(**native.info())

    @staticmethod
    def open(device: DeviceChoice = None) -> "Device":
        """Opens a back end's device ("cuda" or "opencl"), or one of `devices()`, also by its index.

        By default, `RONDO_BACKEND` and `RONDO_DEVICE` choose, or else the first GPU.
        """
        if isinstance(device, Device):
            return device
        choice = portable_choice(device)
        if isinstance(choice, int):
            return Device(_native.Device.open(b"", choice))
        return Device(_native.Device.open(_checks.text("device", choice), None))

    @property
    def counters(self) -> Counters:
        return Counters(**self._native.counters())

    @property
    def free_memory(self) -> int:
        """The bytes that can still be allocated. On OpenCL, it is the total less Rondo's own."""
        return self._native.free_memory()

    def trim(self) -> None:
        """Waits for the work queued so far, and gives the memory of dropped arrays back to the driver."""
        self._native.trim()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and other.info.index == self.info.index

    def __hash__(self) -> int:
        return self.info.index

    def __reduce__(self) -> tuple[Any, ...]:
        return Device.open, (self.info.index,)

    def __repr__(self) -> str:
        return f"<rondo.Device {self.info.index}: {self.info.name} ({self.info.backend})>"


def portable_choice(device: DeviceChoice) -> str | int:
    """What `Device.open` takes for the same device, without opening it."""
    if isinstance(device, Device):
        return device.info.index
    if isinstance(device, DeviceInfo):
        return _checks.integer("device", device.index)
    if device is None or isinstance(device, str):
        return device or "auto"
    if not isinstance(device, int):
        raise _checks.wrong_type("device", device, 'a rondo.Device, "cuda", "opencl" or an index')
    return _checks.integer("device", device)
