import gc
import sys

import numpy
import pytest
from numpy.testing import assert_array_equal
from support import FRAMES, steps_for

import rondo


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def moved_bytes(device):
    counters = device.counters
    return counters.uploaded_bytes + counters.downloaded_bytes + counters.host_copied_bytes


def be_slow(torch):
    """Keeps the current stream busy for a few tenths of a second."""
    torch.cuda._sleep(600_000_000)


class Producer:
    """Has DLPack and nothing else."""

    def __init__(self, array, **options):
        self.array, self.options = array, options

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options | self.options)

    def __dlpack_device__(self):
        return 1, 0


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float16", "complex64"])
def test_numpy_gives_and_takes(queue, dtype):
    host = numpy.arange(24).astype(dtype).reshape(2, 3, 4)
    back = numpy.from_dlpack(Producer(queue.to_device(Producer(host))[1], dl_device=(1, 0)))
    assert back.dtype == host.dtype
    assert_array_equal(back, host[1])


def test_the_capsule_is_the_kind_that_the_consumer_knows(queue):
    x = queue.zeros(3)
    assert '"dltensor"' in repr(x.__dlpack__()) and '"dltensor"' in repr(x.__dlpack__(max_version=(0, 8)))
    assert '"dltensor_versioned"' in repr(x.__dlpack__(max_version=(1, 3)))
    with pytest.raises(BufferError, match="copy"):
        x.__dlpack__(dl_device=(1, 0), copy=False)
    with pytest.raises(BufferError, match="dl_device"):
        x.__dlpack__(dl_device=(10, 0))
    with pytest.raises(BufferError, match="to_boxes"):
        queue.empty(1, rondo.REGION).__dlpack__()


def test_one_program_serves_pytorch_on_every_device(queue, torch):
    x = queue.to_device(torch.arange(12, dtype=torch.int32).reshape(3, 4).flip(0))
    rondo.sort(queue, x)
    downloaded = queue.device.counters.downloaded_bytes
    tensor = torch.from_dlpack(x)
    assert tensor.is_cuda == (queue.device.info.backend == "cuda")
    assert queue.device.counters.downloaded_bytes - downloaded == (0 if tensor.is_cuda else x.nbytes)
    assert tensor.flatten().tolist() == list(range(12))
    assert rondo.sum(queue, tensor.cuda() if torch.cuda.is_available() else tensor) == 66


def test_pytorch_shares_memory_both_ways(cuda, queue, torch):
    tensor = torch.zeros(5, 4, device="cuda")
    moved = moved_bytes(queue.device)
    x = queue.to_device(tensor[1:], copy=False)
    queue.fill(x, 2)
    again = torch.from_dlpack(x)
    assert again.data_ptr() == tensor[1:].data_ptr() and tensor.sum().item() == 32
    assert moved_bytes(queue.device) == moved

    allocated = torch.cuda.memory_allocated()
    del tensor, again, x
    queue.finish()
    assert torch.cuda.memory_allocated() < allocated


def test_tensors_that_cannot_be_shared_are_named(cuda, queue, torch):
    tensor = torch.zeros(4, 4, device="cuda")
    with pytest.raises(rondo.InvalidArgument, match="^x has the strides"):
        rondo.sum(queue, tensor.T)
    with pytest.raises(rondo.WrongType, match="^array has elements of torch.bfloat16"):
        queue.to_device(tensor.bfloat16())
    with pytest.raises(rondo.InvalidArgument, match="^array cannot be shared.*detach"):
        queue.to_device(tensor.requires_grad_())
    assert queue.to_device(torch.zeros(0, 4, device="cuda")).shape == (0, 4)


@pytest.mark.parametrize("library", ["cupy", "jax.numpy"])
def test_cupy_and_jax_share_memory_both_ways(cuda, queue, program, library):
    module = pytest.importorskip(library)
    given = module.arange(64, dtype="uint32")
    out = queue.empty(64, "uint32")
    moved = moved_bytes(queue.device)
    x = queue.to_device(given, copy=False)
    queue.launch(program.kernel("slow_fill"), 1, out, 64, 0, steps_for(queue.device, 0.1))
    queue.launch(program.kernel("add"), 64, x, x, out)
    assert module.from_dlpack(out).tolist() == list(range(0, 128, 2))
    assert moved_bytes(queue.device) == moved


def test_a_slow_producer_and_a_slow_consumer_are_ordered_without_waiting(cuda, queue, program, torch):
    producer, consumer = torch.cuda.Stream(), torch.cuda.Stream()
    add, slow_fill = program.kernel("add"), program.kernel("slow_fill")
    # The first round loads the kernels, which makes the host wait.
    for value in (1, 21):
        given, seen = (
            torch.zeros(64, dtype=torch.int32, device="cuda"),
            torch.zeros(64, dtype=torch.int32, device="cuda"),
        )
        torch.cuda.synchronize()
        with torch.cuda.stream(producer):
            be_slow(torch)
            given.fill_(value)
            x = queue.to_device(given).view("uint32")
        doubled = queue.empty(64, "uint32")
        queue.launch(slow_fill, 1, doubled, 64, 0, steps_for(queue.device, 0.05))
        queue.launch(add, 64, x, x, doubled)
        with torch.cuda.stream(consumer):
            taken = torch.from_dlpack(doubled.view("int32"))
            be_slow(torch)
            seen.copy_(taken)
        # The consumer lets go while its work is still queued, and the memory gets a new use at once.
        address = taken.data_ptr()
        del taken, doubled
        reused = queue.empty(64, "uint32")
        queue.fill(reused, 7)
        assert torch.from_dlpack(reused).data_ptr() == address
        has_waited = producer.query()
        torch.cuda.synchronize()
        assert seen.tolist() == [2 * value] * 64
        del reused
    assert not has_waited


@pytest.mark.parametrize("stream, is_ordered", [(None, True), (1, True), (2, True), (-1, False)])
def test_the_default_streams_follow_the_work(cuda, queue, program, stream, is_ordered):
    cupy = pytest.importorskip("cupy")
    x = queue.zeros(1, "uint32")
    queue.launch(program.kernel("slow_fill"), 1, x, 1, 5, steps_for(queue.device, 0.3))
    done = queue.mark()
    x.__dlpack__(stream=stream)
    (cupy.cuda.Stream.ptds if stream == 2 else cupy.cuda.Stream.null).synchronize()
    assert done.ready() == is_ordered


def test_what_a_consumer_writes_is_seen_by_the_next_use(cuda, queue, torch):
    x = queue.zeros(8)
    with torch.cuda.stream(torch.cuda.Stream()):
        tensor = torch.from_dlpack(x)
        be_slow(torch)
        tensor += 3
    assert set(x.numpy()) == {3}


def test_a_slow_consumer_gets_every_batch_unchanged(cuda, clip, clip_frames, torch):
    copies = []
    with torch.cuda.stream(torch.cuda.Stream()):
        for batch in rondo.VideoReader(clip, device="cuda").batches(2):
            images = torch.from_dlpack(batch)
            torch.cuda._sleep(30_000_000)
            copies.append(images.clone())
        assert len(copies) == FRAMES // 2
        assert_array_equal(torch.cat(copies).cpu(), clip_frames)


def test_a_slot_of_a_ring_is_handed_over_as_a_copy(queue, torch):
    ring = rondo.Ring(queue, 1, 4, spare=0)
    queue.fill(ring.advance(), 1)
    tensor = torch.from_dlpack(ring[0])
    queue.fill(ring.advance(), 2)
    queue.finish()
    assert tensor.tolist() == [1] * 4


def test_dlpack_leaves_a_replay_its_graphs(cuda, queue, program, torch):
    step, scale = rondo.Replay(queue), program.kernel("scale")
    for _ in range(4):
        x = queue.to_device(torch.ones(8, device="cuda"))
        step.run(lambda x: [queue.launch(scale, 8, x, 2.0) for _ in range(3)], x)
        assert torch.from_dlpack(x).tolist() == [8] * 8
    assert step.counters.graph_launches >= 2


def test_a_capsule_that_nobody_takes_frees_its_memory(queue):
    host = numpy.zeros(1000)
    references = sys.getrefcount(host)
    for _ in range(2):
        allocations = queue.device.counters.device_allocations
        queue.to_device(Producer(host)).__dlpack__(max_version=(1, 0))
        gc.collect()
    assert queue.device.counters.device_allocations == allocations
    assert sys.getrefcount(host) == references
