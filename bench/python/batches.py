"""Usage: batches.py PACKAGE_FOLDER WHO VIDEO DECODER CHAIN

For each line of standard input, opens the video, makes it into PyTorch's batches of normalised 224x224 floats, and prints
how many frames they had.
"""

import itertools
import sys

folder, who, path, decoder, chain = sys.argv[1:]
sys.path.append(folder)
BATCH, SIZE, MEAN, DEVIATION = 16, [224, 224], [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


def with_rondo(torch):
    import rondo

    with rondo.VideoReader(path, chain, device=who, nvdec=decoder == "nvdec") as video:
        for batch in video.batches(BATCH):
            yield torch.from_dlpack(batch)


def with_opencv(torch):
    import cv2
    from torchvision.transforms.v2 import functional

    device = "cuda" if torch.cuda.is_available() else "cpu"
    capture = cv2.VideoCapture(path)
    frames = itertools.takewhile(lambda frame: frame is not None, (capture.read()[1] for _ in itertools.count()))
    while batch := [torch.from_numpy(frame).to(device) for frame in itertools.islice(frames, BATCH)]:
        images = functional.resize(torch.stack(batch).permute(0, 3, 1, 2), SIZE).flip(1)
        yield functional.normalize(images / 255, MEAN, DEVIATION, inplace=True)


def with_torchcodec(torch):
    from torchcodec.decoders import VideoDecoder
    from torchcodec.transforms import Resize

    threads = 0 if who == "torchcodec-threads" else 1
    video = VideoDecoder(path, transforms=[Resize(SIZE)], num_ffmpeg_threads=threads)
    mean, deviation = (255 * torch.tensor(values).view(3, 1, 1) for values in (MEAN, DEVIATION))
    for first in range(0, len(video), BATCH):
        yield video[first : first + BATCH].float().sub_(mean).div_(deviation)


def count_frames():
    import torch

    count = 0
    for images in {"opencv": with_opencv, "torchcodec": with_torchcodec}.get(who.partition("-")[0], with_rondo)(torch):
        assert list(images.shape[1:]) == [3, *SIZE] and images.dtype == torch.float32
        count += len(images)
    if images.is_cuda:
        torch.cuda.synchronize()
    return count


for _ in sys.stdin:
    try:
        print(count_frames(), flush=True)
    except ModuleNotFoundError:
        print(-1, flush=True)
