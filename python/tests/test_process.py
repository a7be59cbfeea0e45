"""Signals, threads, the end of the process, and other processes."""

import gc
import io
import os
import signal
import threading
import time

import numpy
import pytest
from support import FRAMES, KERNELS, run_python, steps_for

import rondo


@pytest.fixture
def interrupt():
    """Calls a function, during which another Python thread presses Ctrl-C. So the function must release the GIL."""

    def during(function):
        timer = threading.Timer(0.03, os.kill, [os.getpid(), signal.SIGINT])
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            function()
        timer.join()

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield during
    signal.signal(signal.SIGINT, previous)


def test_every_wait_for_the_device_answers_ctrl_c(queue, program, interrupt):
    x, picture = queue.zeros(16, "int32"), queue.zeros((16, 16), "uint8")
    ring, pool = rondo.Ring(queue, 1, 4, spare=1), rondo.HostPool(queue.device, 4, max_frames=1)
    held = pool.acquire()
    waits = [
        queue.finish,
        x.numpy,
        lambda: queue.mark().wait(),
        lambda: queue.to_device(b"1"),
        lambda: rondo.sum(queue, x),
        lambda: rondo.psnr(queue, picture, picture),
        queue.device.trim,
    ]
    for wait in waits:
        wait()
    queue.launch(program.kernel("slow_fill"), 1, x.view("uint32"), 16, 1, steps_for(queue.device, 1.5))
    done = queue.mark()
    for wait in [*waits, pool.acquire, lambda: [ring.push(held) for _ in range(9)]]:
        interrupt(wait)
    assert not done.ready()
    assert rondo.sum(queue, x) == 16


def test_a_stalled_source_answers_ctrl_c_and_then_goes_on(clip, device, clip_frames, interrupt):
    class Stalling(io.BytesIO):
        may_go_on = threading.Event()

        def read(self, count):
            self.may_go_on.wait()
            return super().read(count)

    video = rondo.VideoReader(Stalling(clip.read_bytes()), device=device)
    interrupt(lambda: len(video))
    Stalling.may_go_on.set()
    assert video.metadata.codec == "h264"
    Stalling.may_go_on.clear()
    for wait in (lambda: video[50], lambda: list(video), lambda: video.key_frames()):
        interrupt(wait)
    Stalling.may_go_on.set()
    numpy.testing.assert_array_equal(video[50], clip_frames[50])


def test_closing_ends_a_wait_in_another_thread(files, device, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    video = rondo.VideoReader(tmp_path / "pipe", device=device)
    threading.Timer(0.05, video.close).start()
    with pytest.raises(rondo.Cancelled):
        next(iter(video))


def test_a_writer_to_a_stalled_pipe_answers_ctrl_c(clip, device, interrupt):
    reading, writing = os.pipe()
    frame = rondo.VideoReader(clip, rgb=False, device=device)[0]
    writer = rondo.VideoWriter(f"/proc/self/fd/{writing}", container="yuv4mpegpipe", fps=25, device=device)
    interrupt(lambda: [writer.write(frame) for _ in range(10**6)])
    drain = threading.Thread(target=lambda: all(iter(lambda: os.read(reading, 65536), b"")))
    drain.start()
    writer.discard()
    os.close(writing)
    drain.join()
    os.close(reading)


def test_objects_may_be_dropped_in_any_order(clip, device, program, clip_frames, random):
    for _ in range(8):
        queue = rondo.Queue(device)
        video = rondo.VideoReader(io.BytesIO(clip.read_bytes()), device=device)
        loop = video.batches(4)
        batch, ring, pool = next(loop), rondo.Ring(queue, 2, 16, "uint32"), rondo.HostPool(device, 16, "uint32")
        ring.push(pool.acquire())
        queue.launch(program.kernel("slow_fill"), 1, ring[0], 16, 3, steps_for(device, 0.002))
        frame, slot = batch[1], ring[0]
        held = [queue, video, loop, batch, ring, pool, pool.acquire(), batch.__dlpack__(), queue.mark()]
        del queue, video, loop, batch, ring, pool
        while held:
            held.pop(random.integers(len(held)))
        gc.collect(0)
        numpy.testing.assert_array_equal(frame, clip_frames[1])
        assert set(slot.numpy()) == {3}


def test_dropped_readers_leave_no_thread_and_no_open_file(clip, device):
    def in_use():
        return len(os.listdir("/proc/self/task")) + len(os.listdir("/proc/self/fd"))

    next(iter(rondo.VideoReader(clip, device=device)))
    before = in_use()
    for _ in range(10):
        next(iter(rondo.VideoReader(clip, device=device)))
    deadline = time.monotonic() + 30
    while in_use() > before + 4 and time.monotonic() < deadline:
        time.sleep(0.02)
    assert in_use() <= before + 4


def test_python_exits_with_everything_under_way(clip, device, tmp_path):
    script = f"""
        import io, itertools, os, sys, threading, numpy, rondo
        data = open(sys.argv[1], "rb").read()
        queue = rondo.Queue()
        slow_fill = rondo.Program(queue.device, {KERNELS!r}).kernel("slow_fill")

        class Stalled(io.BytesIO):
            def read(self, count):
                threading.Event().wait()

        def for_ever(work):
            threading.Thread(target=lambda: [work() for _ in itertools.count()], daemon=True).start()

        loop = rondo.VideoReader(io.BytesIO(data), rgb=False).batches(2)
        batch = next(loop)
        capsule = batch.__dlpack__()
        writer = rondo.VideoWriter("out.mp4")
        writer.write(batch)
        for_ever(lambda: len(rondo.VideoReader(Stalled(data))))
        os.dup2(os.pipe()[0], 0)
        sys.stdin = open(0)
        for_ever(lambda: list(rondo.VideoReader(sys.stdin.buffer)))
        for_ever(lambda: list(rondo.VideoReader(io.BytesIO(data), rgb=False)))
        for_ever(lambda: rondo.Replay(queue).run(lambda: queue.zeros(9).numpy()))
        threading.Event().wait(0.1)
        x = queue.empty(1, "uint32")
        queue.launch(slow_fill, 1, x, 1, 1, {steps_for(device, 0.2)})
        queue.download(x, rondo.allocate_host(queue.device, 1, "uint32"))
        print("end")
    """
    assert run_python(device, tmp_path, script, clip) == "end\n"
    assert [path.name for path in tmp_path.iterdir()] == ["script.py"]


def test_workers_get_their_frames_or_are_told_what_to_do(clip, device, clip_frames, tmp_path):
    script = """
        import multiprocessing, sys, rondo

        def total(number, given=None):
            try:
                return (given or video)[number].numpy().sum()
            except rondo.DeviceError as error:
                return "advice" if 'multiprocessing_context="spawn"' in str(error) else error

        def in_worker(method, *arguments):
            with multiprocessing.get_context(method).Pool(1) as pool:
                print(pool.apply(total, arguments))

        if __name__ == "__main__":
            video = rondo.VideoReader(sys.argv[1], rondo.Chain().upright())
            in_worker("fork", 5)
            print(len(video))
            in_worker("spawn", 5, video)
            in_worker("fork", 5)
            in_worker("fork", 5, video)
            print(total(5))
    """
    total = str(clip_frames[5].sum())
    assert run_python(device, tmp_path, script, clip).split() == [total, f"{FRAMES}", total, "advice", "advice", total]


def test_a_data_loader_reads_in_spawned_workers(clip, device, clip_frames, tmp_path):
    pytest.importorskip("torch")
    script = """
        import sys, numpy, rondo, torch

        class Frames(torch.utils.data.Dataset):
            def __init__(self, path):
                self.video = rondo.VideoReader(path)

            def __len__(self):
                return len(self.video)

            def __getitem__(self, number):
                return numpy.asarray(self.video[number])

        if __name__ == "__main__":
            loader = torch.utils.data.DataLoader(Frames(sys.argv[1]), 8, num_workers=2, multiprocessing_context="spawn")
            numpy.save("frames.npy", torch.cat(list(loader)))
    """
    run_python(device, tmp_path, script, clip)
    numpy.testing.assert_array_equal(numpy.load(tmp_path / "frames.npy"), clip_frames)
