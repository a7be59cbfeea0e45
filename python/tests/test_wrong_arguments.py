"""Each argument of each call, in turn, gets things that make no sense there."""

import inspect
import io

import numpy
import pytest

import rondo


def calls(queue, program, folder):
    x, grey = queue.zeros(4, "int32"), queue.zeros((8, 8), "uint8")
    regions, chain = [(0, 0, 0, 1, 1)], rondo.Chain()
    on_x, on_pair = {"queue": queue, "x": x}, {"queue": queue, "a": grey, "b": grey}
    on_regions = {"queue": queue, "frames": grey, "regions": regions}
    reductions = rondo.sum, rondo.minimum, rondo.maximum, rondo.argmin, rondo.argmax, rondo.unique
    yield from ((call, on_x) for call in (*reductions, rondo.inclusive_scan, rondo.exclusive_scan))
    yield from ((call, on_pair) for call in (rondo.psnr, rondo.ssim, rondo.mean_squared_error, rondo.difference))
    yield from ((call, {"queue": queue, "frames": []}) for call in (rondo.windows, rondo.denoise, rondo.scenes))
    yield from ((call, on_regions) for call in (rondo.draw_boxes, chain.run_in_place, chain.map_to_input))
    yield from ((call, {"queue": queue, "data": x}) for call in (rondo.lz4.compress, rondo.lz4.decompress))
    yield from ((call, {"device": queue.device, "shape": 4}) for call in (rondo.allocate_host, rondo.HostPool))
    yield from {
        rondo.Queue: {},
        rondo.Chain: {},
        rondo.OpticalFlow: {},
        rondo.Replay: {"queue": queue},
        rondo.Program: {"device": queue.device, "source": ""},
        rondo.Ring: {"queue": queue, "depth": 1, "shape": 4},
        rondo.Frame: {"array": grey},
        rondo.Font: {"size": 9},
        queue.empty: {"shape": 4},
        queue.to_device: {"array": x},
        queue.fill: {"array": x, "value": 0},
        queue.copy: {"source": x, "target": x},
        queue.upload: {"host": numpy.zeros(4, "int32"), "array": x},
        queue.download: {"array": x, "host": numpy.zeros(4, "int32")},
        queue.wait: {"event": queue.mark()},
        queue.launch: {"kernel": program.kernel("scale"), "size": 0},
        rondo.sort: {"queue": queue, "keys": x},
        rondo.dot: on_x | {"y": x},
        rondo.reduce: on_x | {"combine": "a + b"},
        rondo.select_if: on_x | {"test": "x"},
        rondo.select_flagged: on_x | {"flags": x},
        rondo.histogram: on_x | {"bins": 2},
        rondo.segmented_reduce: on_x | {"offsets": x},
        rondo.tabulate: {"queue": queue, "op": "x", "shape": 4},
        rondo.spmv: {"queue": queue, "row_offsets": x, "columns": x, "values": x.view("f4"), "x": x.view("f4")},
        rondo.from_boxes: {"queue": queue, "boxes": queue.zeros((1, 4))},
        rondo.suppress_overlaps: {"queue": queue, "regions": regions, "scores": queue.zeros(1)},
        rondo.draw_masks: on_regions | {"masks": queue.zeros((1, 2, 2))},
        rondo.draw_lines: {"queue": queue, "frames": grey, "lines": regions},
        rondo.lz4.compress_stream: {"device": queue.device, "source": io.BytesIO(), "sink": io.BytesIO()},
        chain.run: {"queue": queue, "frames": grey},
        chain.crop: {"width": 1, "height": 1},
        chain.normalise: {"mean": (0, 0, 0), "deviation": (1, 1, 1)},
        chain.warp: {"width": 1, "height": 1, "matrix": numpy.eye(3)},
        chain.overlay: {"frame": grey},
        chain.output_format: {"format": rondo.FrameFormat("rgb", 1, 1)},
    }.items()
    if rondo._native.has_files:
        yield rondo.VideoReader, {"source": b""}
        yield rondo.VideoWriter, {"target": folder / "out.mp4"}


def test_a_wrong_type_is_a_rondo_error_that_names_the_argument(queue, program, tmp_path):
    tried = 0
    for call, arguments in calls(queue, program, tmp_path):
        for name, parameter in inspect.signature(call).parameters.items():
            is_flag = isinstance(parameter.default, bool) or name in ("copy", "nvdec")
            if is_flag or parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                continue
            for nonsense in (object(), rondo.Device.open, numpy.array([None, {}])):
                with pytest.raises(rondo.InvalidArgument, match=rf"\b{name}\b"):
                    result = call(**arguments | {name: nonsense})
                    if inspect.isgenerator(result):
                        list(result)
                    pytest.fail(f"{call.__qualname__} took {name}={nonsense!r}")
                tried += 1
    assert tried > 500


def test_wrong_shapes_types_and_strides_are_named(queue):
    x, host = queue.zeros((2, 4), "int32"), numpy.zeros((2, 4), "int32")
    for named, refused in {
        "keys has elements of float16": lambda: rondo.sort(queue, x.view("float16")),
        "values has the shape": lambda: rondo.sort(queue, x, x[0]),
        "y has elements of float32": lambda: rondo.dot(queue, x, x.view("float32")),
        "out has the shape": lambda: rondo.inclusive_scan(queue, x, out=x[0]),
        "host has the strides": lambda: queue.upload(host.T, x),
        "host is read-only": lambda: queue.download(x, numpy.frombuffer(bytes(32), "int32")),
        "host is on a device": lambda: queue.upload(x, x),
        "the dtype of array is >i4": lambda: queue.to_device(host.astype(">i4")),
        "value is 2147483648": lambda: queue.fill(x, 2**31),
        "shape is": lambda: queue.empty((2**40, 2**40)),
        "index has a step": lambda: x[::2],
        "index is 2": lambda: x[2],
        "frames has the shape": lambda: rondo.Chain().run(queue, x),
        "boxes has the shape": lambda: rondo.from_boxes(queue, queue.zeros((4, 5))),
        "colour is": lambda: rondo.draw_boxes(queue, x.view("uint8"), [], colour=(255, 0, 0)),
    }.items():
        with pytest.raises(rondo.InvalidArgument, match=f"^{named}"):
            refused()


def test_an_object_that_was_never_initialised_only_raises(queue):
    for kind in (rondo.Queue, rondo.Array, rondo.Frame, rondo.Batch, rondo.Chain, rondo.Kernel):
        hollow = kind.__new__(kind)
        for use in (repr, queue.to_device, lambda one: queue.launch(one, 1, one)):
            with pytest.raises((AttributeError, rondo.Error)):
                use(hollow)
