import array
import pickle
import sys

import numpy
import pytest
from numpy.testing import assert_array_equal
from support import steps_for

import rondo


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float16", "float64", "bool", "complex64", "i4,f4"])
@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2), (5, 7)])
def test_arrays_come_back_as_they_went(queue, random, dtype, shape):
    host = random.integers(0, 3, shape).astype(dtype)
    on_device = queue.to_device(host)
    assert (on_device.shape, on_device.dtype, on_device.nbytes) == (host.shape, host.dtype, host.nbytes)
    back = numpy.asarray(on_device)
    assert (back.shape, back.dtype, back.tobytes()) == (host.shape, host.dtype, host.tobytes())


def test_buffers_and_strided_arrays_are_taken(queue):
    assert queue.to_device(b"abc").numpy().tolist() == [97, 98, 99]
    assert queue.to_device(array.array("h", [-1, 2])).numpy().tolist() == [-1, 2]
    strided = numpy.arange(24).reshape(4, 6).T[::-2]
    assert_array_equal(queue.to_device(strided), strided)


def test_rows_shapes_and_views_share_the_memory(queue):
    host = numpy.arange(24, dtype="int32").reshape(4, 6)
    on_device = queue.to_device(host)
    before = on_device.copy()
    queue.fill(on_device[-1], 7)
    queue.copy(on_device[0], on_device.reshape(-1)[6:12])
    expected = numpy.stack([host[0], host[0], host[2], numpy.full(6, 7, "int32")])
    assert_array_equal(on_device, expected)
    assert_array_equal(on_device[1:3].view("uint8"), expected[1:3].view("uint8"))
    assert_array_equal(before, host)
    assert [row.shape for row in on_device] == [(6,)] * 4
    assert "(4, 6) of int32" in repr(on_device)


def test_work_on_two_queues_comes_in_the_order_of_the_calls(device, program):
    first, second = rondo.Queue(device), rondo.Queue(device)
    x, doubled = first.zeros(64, "uint32"), second.zeros(64, "uint32")
    first.launch(program.kernel("slow_fill"), 1, x, 64, 21, steps_for(device, 0.05))
    second.launch(program.kernel("slow_fill"), 1, doubled, 64, 1, steps_for(device, 0.1))
    second.launch(program.kernel("add"), 64, x, x, doubled)
    first.fill(x, 5)
    assert set(doubled.numpy()) == {42} and set(x.numpy()) == {5}


def test_a_dropped_array_is_reused_only_after_its_readers(device, program):
    owner, reader = rondo.Queue(device), rondo.Queue(device)
    x, seen = owner.to_device(numpy.full(64, 4, "uint32")), reader.empty(64, "uint32")
    reader.launch(program.kernel("slow_fill"), 1, seen, 64, 0, steps_for(device, 0.05))
    reader.copy(x, seen)
    allocations = device.counters.device_allocations
    del x
    owner.fill(owner.empty(64, "uint32"), 9)
    assert device.counters.device_allocations == allocations
    assert set(seen.numpy()) == {4}


def test_a_transfer_holds_its_host_array_until_it_has_ended(queue):
    host = rondo.allocate_host(queue.device, (4, 5), "float32", alignment=256)
    host[:] = 3
    references = sys.getrefcount(host)
    on_device, back = queue.empty((4, 5)), rondo.allocate_host(queue.device, 20, "float32")
    pageable = queue.device.counters.pageable_bytes
    queue.upload(host, on_device)
    assert queue.download(on_device, back).wait()
    queue.finish()
    assert host.ctypes.data % 256 == 0 and set(back) == {3}
    assert sys.getrefcount(host) == references
    assert queue.device.counters.pageable_bytes == pageable


def test_a_ring_keeps_the_last_frames_without_allocating(queue, program):
    pool = rondo.HostPool(queue.device, 100, "uint32", max_frames=4)
    ring = rondo.Ring(queue, 2, 100, "uint32")
    sums = queue.empty((30, 100), "uint32")
    before = queue.device.counters
    for number in range(30):
        frame = pool.acquire()
        frame[:] = number
        ring.push(frame)
        queue.launch(program.kernel("add"), 100, ring[0], ring.clamped(1), sums[number])
    after = queue.device.counters
    assert (after.device_allocations, after.host_allocations) == (before.device_allocations, before.host_allocations)
    assert sums.numpy()[:, 99].tolist() == [number + max(number - 1, 0) for number in range(30)]
    queue.fill(ring.advance(), 77)
    assert [slot.numpy()[0] for slot in ring] == [77, 29]


def test_events_time_the_work_between_them(queue, program):
    start = queue.mark()
    queue.launch(program.kernel("slow_fill"), 1, queue.empty(1, "uint32"), 1, 0, steps_for(queue.device, 0.1))
    end = queue.mark()
    assert not end.wait(timeout=0.001)
    assert end.seconds_since(start) > 0.001 and end.ready()


def test_devices_are_values_and_arrays_do_not_travel(queue):
    assert pickle.loads(pickle.dumps(queue.device)) == rondo.Device.open(queue.device.info.index) == queue.device
    with pytest.raises(TypeError, match="numpy.asarray"):
        pickle.dumps(queue.empty(1))
    with pytest.raises(MemoryError):
        queue.empty(2**55)
    queue.device.trim()
    assert 0 < queue.device.free_memory <= queue.device.info.total_memory


def test_an_array_of_another_device_is_named_and_can_be_moved(queue):
    others = [info for info in rondo.devices() if info.index != queue.device.info.index]
    if not others:
        pytest.skip("needs two devices")
    there = rondo.Queue(others[0]).to_device(numpy.arange(5, dtype="int32"))
    with pytest.raises(rondo.InvalidArgument, match="^keys is on"):
        rondo.sort(queue, there)
    assert rondo.sum(queue, queue.to_device(there)) == 10
