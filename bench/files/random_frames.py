"""Usage: random_frames.py PEER VIDEO NUMBER...

For each line of standard input, opens the video, gets those frames as RGB, and prints how many it got.
"""

import sys


def with_torchcodec(path, numbers, threads):
    from torchcodec.decoders import VideoDecoder

    decoder = VideoDecoder(path, seek_mode="exact", num_ffmpeg_threads=threads)
    return len(decoder.get_frames_at(numbers).data)


def with_opencv(path, numbers):
    import cv2

    capture = cv2.VideoCapture(path)
    count = 0
    for number in sorted(numbers):
        capture.set(cv2.CAP_PROP_POS_FRAMES, number)
        count += capture.read()[0]
    return count


PEERS = {
    "torchcodec": lambda path, numbers: with_torchcodec(path, numbers, threads=1),
    "torchcodec-threads": lambda path, numbers: with_torchcodec(path, numbers, threads=0),
    "opencv": with_opencv,
}

peer, video, *wanted = sys.argv[1:]
for _ in sys.stdin:
    try:
        print(PEERS[peer](video, [int(number) for number in wanted]), flush=True)
    except ModuleNotFoundError:
        print(-1, flush=True)
