import dataclasses
import pickle

import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import big

import rondo

CROP = rondo.Chain().resize(8, 6, filter="nearest")


@pytest.fixture
def pictures(random):
    return random.integers(0, 256, (2, 24, 32, 3), "uint8")


def test_methods_and_text_give_the_same_chain():
    chain = rondo.Chain().upright().letterbox(640, 640, fill=(0.5, 0.5, 0.5), centred=False).convert("rgb_planar_half")
    text = "upright,letterbox=640x640:fill=0.5/0.5/0.5:centred=false,convert=rgb_planar_half"
    assert str(chain) == str(rondo.Chain(text)) == str(pickle.loads(pickle.dumps(chain))) == text
    source = rondo.FrameFormat("nv12", 1280, 720)
    assert (chain.output_format(source).pixels, chain.output_format(source).height) == ("rgb_planar_half", 640)
    assert_allclose(chain.mapping(source) @ [1280, 720, 1], [640, 360, 1])
    with pytest.raises(rondo.InvalidArgument, match='the nearest is "filter"'):
        rondo.Chain().resize(1, 1, filtre="area")
    with pytest.raises(rondo.InvalidArgument, match="blur=2"):
        rondo.Chain().convert("rgb,blur=2")


def test_every_stage_of_the_text_has_a_method_or_is_a_setting():
    assert {stage.name for stage in rondo.stages()} - set(dir(rondo.Chain)) == {"chroma_filter", "regions"}


def test_a_table_is_found_whatever_its_name_and_the_folder(tmp_path, monkeypatch):
    name = "a, b='c\":d.cube"
    (tmp_path / name).write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
    monkeypatch.chdir(tmp_path)
    chain = rondo.Chain().lut(name)
    monkeypatch.chdir("/")
    assert str(pickle.loads(pickle.dumps(chain))) == str(chain)


def test_a_chain_takes_a_picture_and_changes_its_parameters(queue, pictures):
    chain = rondo.Chain().flip_horizontally().map(rondo.Op("x * gain", gain=1.0))
    frame = chain.run(queue, pictures[0])
    assert isinstance(frame, rondo.Frame) and (frame.format.pixels, frame.seconds) == ("rgb", None)
    assert_array_equal(frame, pictures[0, :, ::-1])
    compilations = queue.device.counters.compilations
    assert not chain.with_parameters(gain=0.0).run(queue, pictures[1], out=frame).numpy().any()
    assert not frame.numpy().any() and queue.device.counters.compilations == compilations


def test_a_frame_has_the_shape_of_its_format(queue):
    frame = rondo.Frame(queue.zeros(5 * 3 + 2 * 3 * 2, "uint8"), rondo.FrameFormat("nv12", 5, 3, clockwise_degrees=90))
    assert [plane.shape for plane in frame.planes] == [(3, 5), (2, 3, 2)]
    assert frame.copy().format == rondo.FrameFormat("nv12", 5, 3, clockwise_degrees=90)
    with pytest.raises(rondo.InvalidArgument, match="^array has the shape"):
        rondo.Frame(queue.zeros((4, 6, 3), "uint8"), rondo.FrameFormat("rgb", 4, 6))
    with pytest.raises(rondo.InvalidArgument, match="^matrix is 'bt2021'"):
        rondo.Frame(frame, dataclasses.replace(frame.format, matrix="bt2021"))


def test_boxes_become_regions_and_are_cut_out(queue, pictures):
    boxes = numpy.array([[3, 2, 11, 8], [20, 10, 28, 16]], "float32")
    regions = rondo.from_boxes(queue, boxes, numpy.array([1, 0]))
    assert regions.numpy().tolist() == [(1, 3, 2, 8, 6), (0, 20, 10, 8, 6)]
    assert_array_equal(rondo.to_boxes(queue, regions), boxes)
    expected = numpy.stack([pictures[1, 2:8, 3:11], pictures[0, 10:16, 20:28]])
    assert_array_equal(CROP.run(queue, pictures, regions), expected)
    assert_array_equal(CROP.run(queue, pictures, [rondo.Region(1, 3, 2, 8, 6)]), expected[:1])
    first_alone = CROP.run(queue, pictures, regions, count=queue.to_device(numpy.ones(1, "uint64")))
    assert_array_equal(first_alone, [expected[0], 0 * expected[1]])
    assert CROP.run(queue, pictures, []).shape == (0, 6, 8, 3)
    assert CROP.map_to_input(queue, pictures, [(0, 1, 1, 2, 3)]).numpy().tolist() == [(0, 4, 4, 8, 12)]


def test_a_box_is_drawn_in_its_frame(queue):
    canvas = queue.zeros((2, 12, 16, 3), "uint8")
    rondo.draw_boxes(queue, canvas, [(1, 2, 3, 8, 6)], thickness=1, palette=[(0, 0, 1), (1, 0, 0)], classes=[1])
    expected = numpy.zeros(canvas.shape, "uint8")
    expected[1, 3:9, 2:10, 0] = 255
    expected[1, 4:8, 3:9] = 0
    assert_array_equal(canvas, expected)


@big
def test_lines_masks_and_text_are_drawn(queue):
    canvas = queue.zeros((40, 60, 3), "uint8")
    rondo.draw_lines(queue, canvas, [(0, 5, 30.5, 50, 30.5)], colour=(1, 0, 0), thickness=1)
    rondo.draw_masks(queue, canvas, [(0, 40, 0, 8, 8)], numpy.ones((1, 2, 2), bool), colour=(0, 1, 0))
    font = pickle.loads(pickle.dumps(rondo.Font(16)))
    rondo.draw_text(queue, canvas, font, "Hi", x=2, y=1, colour=(0, 0, 1))
    red, green, blue = canvas.numpy().transpose(2, 0, 1)
    assert set(red[30, 6:49]) == {255} and not red[:29].any()
    assert set(green[:8, 40:48].flat) == {255} and green.sum() == 64 * 255
    width, height = font.measure("Hi")
    assert blue.sum() == blue[1 : 1 + height, 2 : 2 + width].sum() > 0


@big
def test_overlaps_are_suppressed_and_hidden(queue, pictures):
    regions = [(0, 0, 0, 8, 8), (0, 1, 0, 8, 8), (0, 1, 0, 8, 8), (0, 16, 8, 8, 8)]
    scores = numpy.array([0.5, 0.9, 0.6, 0.1], "float32")
    kept = rondo.suppress_overlaps(queue, regions, scores, numpy.array([0, 0, 1, 0]), least_score=0.2)
    assert kept.indices.numpy()[: kept.count.numpy()[0]].tolist() == [1, 2]
    frame = queue.to_device(pictures[0])
    rondo.Chain().pixelate(8).run_in_place(queue, frame, regions[3:])
    expected = pictures[0].astype(float)
    expected[8:16, 16:24] = expected[8:16, 16:24].mean((0, 1))
    assert_allclose(frame, expected, atol=0.51)


@big
def test_stages_read_arrays_at_every_run(queue, pictures):
    shifts = queue.zeros((24, 32, 2))
    logo = queue.to_device(numpy.full((2, 2, 3), 255, "uint8"))
    chain = rondo.Chain().remap(shifts, relative=True, border="wrapped").overlay(logo, x=4).flip_vertically()
    rondo.Queue(queue.device).fill(shifts, 1)
    expected = numpy.roll(pictures, (-1, -1), (1, 2))
    expected[:, :2, 4:6] = 255
    assert_array_equal(chain.run(queue, pictures), expected[:, ::-1])
    with pytest.raises(rondo.InvalidArgument):
        pickle.dumps(chain)
    matrix = numpy.array([[1, 0, -3], [0, 1, -2], [0, 0, 1]], "float32")
    for given in (matrix[:2], queue.to_device(matrix)):
        assert_array_equal(rondo.Chain().warp(8, 6, given).run(queue, pictures[0]), pictures[0, 2:8, 3:11])
