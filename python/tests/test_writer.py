import struct

import numpy
import pytest
from numpy.testing import assert_array_equal
from support import FRAMES, HEIGHT, WIDTH, decoded, ffmpeg, probe

import rondo


@pytest.fixture
def video(clip, device):
    return rondo.VideoReader(clip, rgb=False, device=device)


def test_a_part_of_a_video_keeps_its_pixels_and_its_sound(video, clip, tmp_path):
    path = tmp_path / "out 100%.mkv"
    with rondo.VideoWriter(path, carry_over=video, encoder="ffv1") as writer:
        for batch in video.batches(8, start=25, stop=50):
            writer.write(batch)
        assert not path.exists()
        video.close()
    samples = WIDTH * HEIGHT * 3 // 2
    assert writer.path == path
    assert_array_equal(decoded(path, "yuv420p", samples), decoded(clip, "yuv420p", samples)[25:50])
    assert len(ffmpeg("-i", path, "-ar", 1000, "-f", "u8", "-")) == pytest.approx(1000, abs=50)


def test_arrays_become_a_video_that_players_take(device, clip_frames, tmp_path):
    path = tmp_path / "out.mp4"
    with rondo.VideoWriter(path, fps=30000 / 1001, device=device, encoder_options={"crf": 10}) as writer:
        writer.write(clip_frames[0])
        writer.write(clip_frames[1:])
    assert probe(path, "stream=codec_name,pix_fmt,r_frame_rate,nb_frames") == [
        "h264",
        "yuv420p",
        "30000/1001",
        f"{FRAMES}",
    ]
    assert numpy.median(abs(decoded(path, "rgb24", HEIGHT, WIDTH, 3).astype(int) - clip_frames)) <= 3


def test_a_result_takes_the_time_of_its_frame(video, queue, tmp_path):
    with rondo.VideoWriter(tmp_path / "out.mp4") as writer:
        for frame in video[[0, 1, 10]]:
            writer.write(rondo.Frame(queue.to_device(255 - frame.numpy()), like=frame))
    assert probe(tmp_path / "out.mp4", "packet=pts_time") == ["0.000000", "0.040000", "0.400000"]


@pytest.mark.parametrize("numbers", [list(range(24, -1, -1)), [3] * 5, [0, 0, 0, 1, 2, 3]])
def test_reversed_and_repeated_frames_follow_one_another(video, tmp_path, numbers):
    with rondo.VideoWriter(tmp_path / "out.mkv", encoder="ffv1") as writer:
        writer.write(video[numbers])
    times = [float(time) for time in probe(tmp_path / "out.mkv", "packet=pts_time")]
    assert numpy.diff(times) == pytest.approx([0.04] * (len(numbers) - 1))


def test_fields_are_written_at_twice_the_rate(video, queue, tmp_path):
    with rondo.VideoWriter(tmp_path / "out.mkv", encoder="ffv1") as writer:
        for window in rondo.windows(queue, video.frames(stop=3)):
            writer.write(window.fields())
    times = [float(time) for time in probe(tmp_path / "out.mkv", "packet=pts_time")]
    assert times == pytest.approx(numpy.arange(6) * 0.02)


def test_a_result_of_another_size_is_not_turned_twice(clip, device, queue, tmp_path):
    path = tmp_path / "turned.mp4"
    data = bytearray(clip.read_bytes())
    upright, turned = (struct.pack(">5i", *row) for row in ([65536, 0, 0, 0, 65536], [0, 65536, 0, -65536, 0]))
    start = data.index(upright, data.index(b"tkhd"))
    data[start : start + len(turned)] = turned
    frame = rondo.VideoReader(data, device=device)[0]
    assert frame.shape == (WIDTH, HEIGHT, 3)
    with rondo.VideoWriter(path) as writer:
        writer.write(rondo.Frame(queue.to_device(frame.numpy().repeat(2, 0).repeat(2, 1)), like=frame))
    assert probe(path, "stream=width,height:stream_side_data=rotation") == [f"{2 * HEIGHT}", f"{2 * WIDTH}"]


def test_a_failure_leaves_an_existing_file_as_it_was(video, tmp_path):
    path = tmp_path / "out.mp4"
    path.write_bytes(b"precious")
    with pytest.raises(KeyError), rondo.VideoWriter(path) as writer:
        writer.write(video[0])
        raise KeyError
    with pytest.raises(rondo.Cancelled):
        writer.write(video[0])
    with pytest.raises(rondo.InvalidArgument, match="no frame"):
        rondo.VideoWriter(path).close()
    assert list(tmp_path.iterdir()) == [path]

    writer = rondo.VideoWriter(path)
    writer.write(video[:3])
    writer.rescue()
    assert path.read_bytes() == b"precious" and probe(tmp_path / "out.rescued.mp4", "stream=nb_frames") == ["3"]
    assert writer.path.name == "out.rescued.mp4"


def test_a_writer_that_is_never_closed_says_so(video, tmp_path):
    writer = rondo.VideoWriter(tmp_path / "out.mp4")
    writer.write(video[0])
    with pytest.warns(RuntimeWarning, match="never closed"):
        del writer


def test_a_path_that_cannot_be_written_fails_at_once(files, tmp_path):
    with pytest.raises(FileNotFoundError, match="none"):
        rondo.VideoWriter(tmp_path / "none" / "out.mp4")
