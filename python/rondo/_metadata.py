"""What a video says of itself, and what it has lost."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any


def decoded(text: bytes) -> str:
    return text.decode("utf-8", "replace")


@dataclass(frozen=True)
class StreamInfo:
    index: int
    kind: str  # "video", "audio", "subtitle", "cover art", "attachment", "data" or "unknown"
    codec: str
    language: str
    width: int
    height: int
    sample_rate: int
    channels: int


@dataclass(frozen=True)
class VideoMetadata:
    """What a source states when it is opened. The size is that of the stored frames, before any turn or chain.

    For exact values in place of the stated ones, use `len(video)` and `video.duration`.
    """

    container: str
    codec: str
    width: int
    height: int
    fps: Fraction | None
    stated_seconds: float | None
    stated_frames: int | None
    is_seekable: bool
    is_live: bool
    tags: dict[str, str]
    streams: list[StreamInfo]


def metadata_from(fields: dict[str, Any]) -> VideoMetadata:
    streams = [
        StreamInfo(index, kind, codec, decoded(language), *rest)
        for index, kind, codec, language, *rest in fields["streams"]
    ]
    video = next(stream for stream in streams if stream.index == fields["video_stream"])
    return VideoMetadata(
        container=fields["container"],
        codec=video.codec,
        width=video.width,
        height=video.height,
        fps=Fraction(*fields["frame_rate"]) if min(fields["frame_rate"]) > 0 else None,
        stated_seconds=fields["stated_seconds"],
        stated_frames=fields["expected_frames"] or None,
        is_seekable=fields["is_seekable"],
        is_live=fields["is_live"],
        tags={decoded(key): decoded(value) for key, value in fields["tags"].items()},
        streams=streams,
    )


@dataclass(frozen=True)
class Losses:
    """What a source did not give whole. It is false if that is nothing."""

    missing_frames: int = 0
    damaged_frames: int = 0
    damaged_packets: int = 0
    dropped_frames: int = 0  # in live mode
    reconnections: int = 0
    damage: str = ""

    def __bool__(self) -> bool:
        return self != Losses()
