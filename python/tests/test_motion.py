import numpy
import pytest
from numpy.testing import assert_array_equal
from support import big, stacked

import rondo


def texture(random, height=96, width=128):
    """Grey, with detail at several scales."""
    layers = [numpy.kron(random.random((height // n, width // n)), numpy.ones((n, n))) for n in (2, 8, 16)]
    return (40 + 60 * sum(layers)).astype("uint8")


def test_windows_repeat_the_frames_at_either_end(queue, random):
    frames = random.integers(0, 256, (5, 8, 8), "uint8")
    results = [(window[-1], window.median()) for window in rondo.windows(queue, frames, before=1, after=1)]
    padded = frames[[0, 0, 1, 2, 3, 4, 4]]
    assert_array_equal(stacked(before for before, _ in results), padded[:5])
    assert_array_equal(stacked(median for _, median in results), [numpy.median(padded[i : i + 3], 0) for i in range(5)])
    stale = list(rondo.windows(queue, frames))[0]
    with pytest.raises(rondo.InvalidArgument):
        stale[0]


def test_the_measures_are_numpys(queue, random):
    a, b = random.integers(0, 256, (2, 16, 16), "uint8")
    error = ((a.astype(float) - b) ** 2).mean()
    assert rondo.mean_squared_error(queue, a, b).components == pytest.approx((error,))
    assert float(rondo.psnr(queue, a, b)) == pytest.approx(10 * numpy.log10(255**2 / error))


@big
def test_flow_finds_a_shift(queue, random):
    picture = texture(random)
    confidence = queue.empty((96, 128))
    vectors = rondo.OpticalFlow().run(queue, picture, numpy.roll(picture, (2, -3), (0, 1)), confidence=confidence)
    assert numpy.median(vectors, (0, 1)) == pytest.approx((-3, 2), abs=0.2)
    assert numpy.median(confidence) > 0.5


@big
def test_denoising_brings_frames_nearer_to_the_clean_one(queue, random):
    clean = texture(random)
    noisy = (clean + random.normal(0, 8, (8, *clean.shape))).clip(0, 255).astype("uint8")
    frames = list(rondo.denoise(queue, noisy))
    assert len(frames) == 8
    assert rondo.psnr(queue, frames[5], clean).overall > rondo.psnr(queue, noisy[5], clean).overall + 3
    assert rondo.ssim(queue, noisy[5], clean).overall < rondo.ssim(queue, frames[5], clean).overall < 1
    assert_array_equal(rondo.difference(queue, noisy[5], clean), abs(noisy[5].astype(int) - clean))


@big
def test_a_cut_is_found(queue, random):
    frames = [texture(random)] * 20 + [texture(random)] * 20
    assert [(found.kind, found.frame) for found in rondo.scenes(queue, frames)] == [("cut", 20)]


@big
def test_a_window_deinterlaces_and_averages(queue, random):
    frames = random.integers(0, 256, (3, 16, 16), "uint8")
    woven = [rondo.Frame(queue.to_device(one), rondo.FrameFormat("grey", 16, 16, fields="top_first")) for one in frames]
    each = rondo.windows(queue, woven, before=1, after=1)
    next(each)
    window = next(each)
    first, second = window.fields()
    assert first.format.fields == "progressive"
    assert_array_equal(first.numpy()[::2], frames[1, ::2])
    assert_array_equal(second.numpy()[1::2], frames[1, 1::2])
    assert abs(window.mean().numpy() - frames.mean(0)).max() < 1
