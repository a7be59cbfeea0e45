"""Prints the time and the mean brightness of every frame of a folder of videos, as CSV, worked out on a Dask cluster.

Each video is split at key frames, so no frame is decoded twice. The workers need Rondo, and the folder under the same
path. Each uses its own device, whichever that is; this program opens none.
"""

import argparse
import csv
import itertools
import sys
from pathlib import Path

import numpy
from distributed import Client

import rondo

EXTENSIONS = {".avi", ".mkv", ".mov", ".mp4", ".ts", ".webm"}


def pieces(video: rondo.VideoReader, least_frames: int) -> list[range]:
    starts = [0]
    for key_frame in video.key_frames():
        if key_frame - starts[-1] >= least_frames:
            starts.append(key_frame)
    return [range(start, stop) for start, stop in itertools.pairwise([*starts, len(video)])]


def brightness(video: rondo.VideoReader, piece: range) -> list[tuple[int, float, float]]:
    queue = rondo.Queue(video.device)
    rows: list[tuple[int, float, float]] = []
    for batch in video.batches(32, start=piece.start, stop=piece.stop):
        samples = batch[0].size
        sums = rondo.segmented_reduce(queue, batch, numpy.arange(len(batch) + 1) * samples, dtype="uint64")
        rows += zip(batch.indices.tolist(), batch.seconds.tolist(), (sums.numpy() / samples).tolist())
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scheduler", help="such as tcp://HOST:8786 (default: a cluster on this machine)")
    parser.add_argument("--frames", type=int, default=500, help="the fewest in a task (default: %(default)s)")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    paths = sorted(path for path in options.folder.iterdir() if path.suffix.lower() in EXTENSIONS)

    with Client(options.scheduler) if options.scheduler else Client(dashboard_address=None) as client:
        # A reader travels as its path and its options, and opens where it is used.
        videos = [rondo.VideoReader(path) for path in paths]
        splits = client.gather([client.submit(pieces, video, options.frames, pure=False) for video in videos])
        tasks = [
            (path, client.submit(brightness, video, piece, pure=False))
            for path, video, split in zip(paths, videos, splits)
            for piece in split
        ]
        table = csv.writer(sys.stdout)
        table.writerow(["video", "frame", "seconds", "brightness"])
        for path, task in tasks:
            table.writerows(
                (path.name, frame, f"{seconds:.6f}", f"{mean:.3f}") for frame, seconds, mean in task.result()
            )


if __name__ == "__main__":
    main()
