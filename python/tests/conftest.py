import shutil

import numpy
import pytest
from support import FRAMES, HEIGHT, KERNELS, WIDTH, ffmpeg, pattern, stacked

import rondo


@pytest.fixture(scope="session", params=rondo.devices(), ids=lambda info: f"{info.backend}{info.index}")
def device(request):
    return rondo.Device.open(request.param)


@pytest.fixture
def queue(device):
    with rondo.Queue(device) as made:
        yield made


@pytest.fixture
def cuda(device):
    if device.info.backend != "cuda":
        pytest.skip("needs CUDA")


@pytest.fixture(scope="session")
def program(device):
    return rondo.Program(device, KERNELS)


@pytest.fixture
def random():
    return numpy.random.default_rng(19)


@pytest.fixture(scope="session")
def files():
    if not rondo._native.has_files or not shutil.which("ffmpeg"):
        pytest.skip("needs FFmpeg")


@pytest.fixture(scope="session")
def clip(files, tmp_path_factory):
    """H.264 with B-frames, a key frame in every 12, and sound."""
    path = tmp_path_factory.mktemp("clip") / "a clip, 100%.mp4"
    video = "-c:v", "libx264", "-pix_fmt", "yuv420p", "-x264-params", "keyint=12:scenecut=0:bframes=2"
    ffmpeg(*pattern(FRAMES), "-f", "lavfi", "-i", "sine=duration=2.4", *video, "-metadata", "title=Grüße", path)
    return path


@pytest.fixture(scope="session")
def clip_frames(clip, device):
    """By a plain loop."""
    frames = stacked(rondo.VideoReader(clip, device=device))
    assert frames.shape == (FRAMES, HEIGHT, WIDTH, 3)
    return frames
