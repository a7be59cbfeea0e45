import functools
import hashlib
import http.server
import io
import os
import pickle
import threading
import urllib.parse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import FPS, FRAMES, HEIGHT, TO_TENSOR, WIDTH, big, decoded, ffmpeg, pattern, probe, stacked

import rondo

CLIPS = sorted(path for path in Path(os.environ.get("RONDO_CLIPS_DIR", "/none")).glob("*.*") if path.suffix != ".md")


@pytest.fixture
def video(clip, device):
    with rondo.VideoReader(clip, device=device) as reader:
        yield reader


@pytest.fixture(scope="module")
def transport_stream(clip):
    return ffmpeg("-i", clip, "-an", "-c", "copy", "-f", "mpegts", "-")


class Pipe:
    """Has `read` alone."""

    def __init__(self, data):
        self.read = io.BytesIO(data).read


def test_frames_are_those_that_ffmpeg_decodes(clip, device, clip_frames):
    planes = stacked(rondo.VideoReader(clip, rgb=False, device=device))
    assert_array_equal(planes, decoded(clip, "yuv420p", WIDTH * HEIGHT * 3 // 2))
    # FFmpeg repeats chroma where Rondo interpolates it, which shows at edges.
    assert numpy.median(abs(clip_frames.astype(int) - decoded(clip, "rgb24", HEIGHT, WIDTH, 3))) <= 1


def test_a_video_describes_itself(video):
    found = video.metadata
    assert (found.codec, found.width, found.height, found.fps, found.tags["title"]) == ("h264", 64, 48, FPS, "Grüße")
    assert [stream.kind for stream in found.streams] == ["video", "audio"]
    assert (len(video), video.key_frames()) == (FRAMES, list(range(0, FRAMES, 12)))
    assert video.duration == pytest.approx(FRAMES / FPS)
    assert "7 at 0.280 s, 64x48 rgb" in repr(video[7]) and not video.losses


def test_any_order_of_access_gives_the_frames_of_a_loop(video, clip_frames, random):
    for _ in range(12):
        number = int(random.integers(-FRAMES, FRAMES))
        assert_array_equal(video[number], clip_frames[number])
        numbers = random.integers(-FRAMES, FRAMES, random.integers(0, 6))
        assert_array_equal(video[numbers], clip_frames[numbers])
        assert_array_equal(video[numbers.tolist()].indices, numbers % FRAMES)
        part = slice(*random.integers(-70, 70, 2).tolist(), int(random.choice([-7, -1, 1, 3, 20])))
        assert_array_equal(video[part], clip_frames[part])
    for beyond in (FRAMES, FRAMES + 100, -FRAMES - 1, [0, FRAMES]):
        with pytest.raises(IndexError, match=f"has {FRAMES} frames"):
            video[beyond]
    assert_array_equal(video[FRAMES - 1], clip_frames[-1])


def test_a_time_gives_the_frame_that_is_showing(video):
    assert (video.at(1.01).index, video.at(0.04).index, video.index_at(99)) == (25, 1, FRAMES)
    assert_allclose(video.at([2.399, 0, 0.5]).seconds, [2.36, 0, 0.48])
    for outside in (-0.1, 2.4, [1, 3]):
        with pytest.raises(IndexError, match="^seconds"):
            video.at(outside)


def test_batches_cover_a_range_and_stay_as_they_were_given(video, clip_frames, random):
    for _ in range(8):
        start, stop, size, step = (int(random.integers(*ends)) for ends in [(0, 70), (0, 90), (1, 20), (1, 25)])
        numbers = range(FRAMES)[start:stop:step]
        batches = list(video.batches(size, start=start, stop=stop, step=step))
        assert [batch.indices.tolist() for batch in batches] == [
            list(numbers[i : i + size]) for i in range(0, len(numbers), size)
        ]
        for batch in batches:
            assert_array_equal(batch, clip_frames[batch.indices])
    assert [len(batch) for batch in video.batches(25, drop_last=True)] == [25, 25]


def test_a_chain_gives_tensors_and_a_loop_allocates_nothing(clip, device, clip_frames):
    video = rondo.VideoReader(clip, TO_TENSOR, device=device)
    halved = clip_frames.reshape(FRAMES, 24, 2, 32, 2, 3).mean((2, 4)).transpose(0, 3, 1, 2) / 255
    allocations = device.counters.device_allocations
    for batch in video.batches(1):
        assert (batch.shape, batch.dtype) == ((1, 3, 24, 32), numpy.float32)
        assert abs(batch.numpy() - halved[batch.indices]).mean() < 0.05
    assert device.counters.device_allocations - allocations < 12


def test_loops_and_threads_do_not_disturb_each_other(video, clip_frames):
    for early, late in zip(video, video.frames(50)):
        assert_array_equal(stacked([early, late, video[30]]), clip_frames[[late.index - 50, early.index + 50, 30]])
    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(stacked(pool.map(video.__getitem__, range(0, FRAMES, 5))), clip_frames[::5])


def test_bytes_and_file_objects_are_sources(clip, device, clip_frames):
    in_an_archive = io.BytesIO(b"header" + clip.read_bytes())
    in_an_archive.seek(6)
    with open(clip, "rb") as file:
        for source in (clip.read_bytes(), numpy.fromfile(clip, "uint8"), file, in_an_archive):
            with rondo.VideoReader(source, device=device) as video:
                assert_array_equal(video[[40, 3]], clip_frames[[40, 3]])
                assert_array_equal(stacked(video), clip_frames)


def test_a_url_is_a_source_and_its_secrets_are_not_shown(tmp_path, transport_stream, device, clip_frames):
    (tmp_path / "a b.ts").write_bytes(transport_stream)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            url = f"http://me:secret@127.0.0.1:{server.server_port}/{urllib.parse.quote('a b.ts')}?key=secret"
            video = rondo.VideoReader(url, device=device)
            assert_array_equal(stacked(video), clip_frames)
            assert "secret" not in repr(video)
        finally:
            server.shutdown()


def test_a_pipe_is_read_once_and_loses_no_frame_between_loops(transport_stream, device, clip_frames):
    video = rondo.VideoReader(Pipe(transport_stream), device=device)
    for refused in (len, lambda reader: reader[0], lambda reader: reader.at(1)):
        with pytest.raises(rondo.Unsupported, match="looped over"):
            refused(video)
    first = next(video.batches(7))
    assert_array_equal(stacked([*first, *list(video)]), clip_frames)


def test_what_a_file_object_raises_is_passed_on(clip, device):
    class Failing(io.BytesIO):
        def read(self, count):
            raise LookupError("the bucket is gone")

    with pytest.raises(LookupError, match="bucket"):
        len(rondo.VideoReader(Failing(clip.read_bytes()), device=device))


def test_sources_that_are_no_videos_are_errors(files, device, tmp_path):
    with pytest.raises(FileNotFoundError, match="none.mp4") as raised:
        rondo.VideoReader(tmp_path / "none.mp4")
    assert isinstance(pickle.loads(pickle.dumps(raised.value)), rondo.FileError)
    odd_name = Path(os.fsdecode(bytes(tmp_path) + b"/\xff.mp4"))
    odd_name.write_bytes(b"words")
    for source in (b"", odd_name):
        with pytest.raises(rondo.CorruptData):
            len(rondo.VideoReader(source, device=device))
    with pytest.raises(rondo.WrongType, match="binary"):
        rondo.VideoReader(io.StringIO())


def test_a_cut_off_file_gives_its_frames_and_then_says_so(clip, device, clip_frames, tmp_path):
    ffmpeg("-i", clip, "-an", "-c", "copy", "-movflags", "faststart", tmp_path / "whole.mp4")
    data = (tmp_path / "whole.mp4").read_bytes()
    video, batches = rondo.VideoReader(data[: len(data) * 2 // 3], device=device), []
    with pytest.raises(rondo.CorruptData, match="cut off"):
        batches.extend(video.batches(FRAMES))
    assert len(batches) == 1 and "cut off" in video.losses.damage
    assert_array_equal(batches[0][:12], clip_frames[:12])


@pytest.fixture
def damaged(clip):
    """The packet of frame 13 is overwritten."""
    fields = probe(clip, "packet=pts_time,size,pos")
    size, position = (int(field) for field in fields[fields.index("0.520000") + 1 :][:2])
    data = bytearray(clip.read_bytes())
    data[position : position + size] = b"\xff" * size
    return bytes(data)


def test_a_part_says_that_it_is_damaged_and_the_losses_stay(damaged, device):
    with rondo.VideoReader(damaged, device=device) as video:
        with pytest.raises(rondo.CorruptData, match="damaged"):
            list(video.frames(stop=24))
    assert video.losses.damage


def test_windows_give_every_frame_before_a_failure(clip, queue):
    def failing():
        yield from rondo.VideoReader(clip, device=queue.device).frames(stop=5)
        raise KeyError

    seen = []
    with pytest.raises(KeyError):
        seen.extend(window[0].index for window in rondo.windows(queue, failing(), after=2))
    assert seen == [0, 1, 2, 3, 4]


def test_threads_share_the_frames_of_a_source_that_is_read_once(clip, device):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    video = rondo.VideoReader(Pipe(ffmpeg("-i", clip, "-an", "-c", "copy", "-f", "matroska", "-")), device=device)
    with ThreadPoolExecutor(2) as pool:
        parts = list(pool.map(lambda _: [frame.index for frame in video], range(2)))
    assert sorted(parts[0] + parts[1]) == list(range(FRAMES))


def test_a_change_of_size_ends_a_batch(files, device):
    parts = [ffmpeg(*pattern(5, size), "-c:v", "libx264", "-f", "h264", "-") for size in ("64x48", "96x64")]
    video = rondo.VideoReader(b"".join(parts), device=device)
    assert [batch.shape for batch in video.batches(4)] == [
        (4, 48, 64, 3),
        (1, 48, 64, 3),
        (4, 64, 96, 3),
        (1, 64, 96, 3),
    ]
    with pytest.raises(rondo.InvalidArgument, match="frame 7 is 96x64.*letterbox"):
        video[[0, 7]]


def test_deinterlaced_frames_are_the_same_however_they_are_reached(files, device):
    plain = ffmpeg(*pattern(4), "-f", "mpeg2video", "-")
    woven = ffmpeg(
        *pattern(12), "-vf", "tinterlace=interleave_top", "-flags", "+ildct", "-r", FPS, "-f", "mpeg2video", "-"
    )
    data = plain + woven + plain + woven
    video = rondo.VideoReader(data, device=device)
    frames = stacked(video)
    assert {frame.format.fields for frame in video} == {"progressive"}
    assert_array_equal(stacked(video[i] for i in reversed(range(len(video))))[::-1], frames)
    assert_array_equal(video[list(range(0, len(video), 2))], frames[::2])
    as_stored = rondo.VideoReader(data, rgb=False, deinterlace=False, device=device)[6]
    assert as_stored.format.fields == "top_first"


def test_a_reader_is_pickled_as_its_source_and_options(clip, video, clip_frames):
    for original in (video, rondo.VideoReader(bytearray(clip.read_bytes()), device=video.device)):
        assert len(original) == FRAMES
        assert_array_equal(pickle.loads(pickle.dumps(original))[9], clip_frames[9])
    with pytest.raises(rondo.WrongType, match="file object"):
        pickle.dumps(rondo.VideoReader(io.BytesIO()))


def test_closing_ends_the_loops_and_spares_the_frames(video, clip_frames):
    loop = iter(video)
    frame = next(loop)
    video.close()
    for refused in (lambda: next(loop), lambda: video[0]):
        with pytest.raises(rondo.Cancelled, match="closed"):
            refused()
    assert_array_equal(frame, clip_frames[0])


def test_nvdec_decodes_unless_it_is_refused(cuda, clip, device):
    for nvdec in (None, False):
        uploaded = device.counters.uploaded_bytes
        assert sum(map(len, rondo.VideoReader(clip, nvdec=nvdec, device=device).batches(16))) == FRAMES
        assert (device.counters.uploaded_bytes - uploaded < WIDTH * HEIGHT) == (nvdec is None)


@big
@pytest.mark.parametrize("path", CLIPS, ids=lambda path: path.name)
def test_every_frame_of_a_real_clip_is_that_of_a_loop(files, device, path, random):
    def digests(frames):
        return [(frame.index, frame.seconds, hashlib.sha1(frame.numpy()).digest()) for frame in frames]

    video = rondo.VideoReader(path, device=device)
    expected = digests(video)
    assert [index for index, *_ in expected] == list(range(len(video)))
    order = random.permutation(len(video))
    assert digests(video[i] for i in order) == [expected[i] for i in order]
    assert digests(video[order[:16]]) == [expected[i] for i in order[:16]]
    planar = rondo.VideoReader(path, rgb=False, device=device)
    assert digests(planar[[2, 0]]) == digests(planar[2::-2])
