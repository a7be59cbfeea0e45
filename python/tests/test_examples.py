import csv
import os
import re
import runpy
import shutil
import signal
import subprocess
import sys

import numpy
import pytest
from support import FRAMES, ROOT, big, environment_for, ffmpeg, pattern, probe, run_python

import rondo

EXAMPLES = ROOT / "examples" / "python"


def test_a_folder_runs_on_dask_although_a_worker_is_killed(clip, device, clip_frames, tmp_path):
    distributed = pytest.importorskip("distributed")
    for name in ("a.mp4", "b.MP4"):
        shutil.copy(clip, tmp_path / name)
    killed = tmp_path / "killed"

    class KillOneWorker(distributed.WorkerPlugin):
        def transition(self, key, start, finish, **details):
            if finish == "memory" and key.startswith("brightness") and not killed.exists():
                killed.touch(exist_ok=False)
                os.kill(os.getpid(), signal.SIGKILL)

    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "dask"}
    cluster = distributed.LocalCluster(n_workers=2, threads_per_worker=1, env=environment_for(device), **options)
    with cluster, distributed.Client(cluster) as client:
        (getattr(client, "register_plugin", None) or client.register_worker_plugin)(KillOneWorker())
        command = [EXAMPLES / "folder_on_dask.py", tmp_path, "--scheduler", cluster.scheduler_address, "--frames", "20"]
        output = subprocess.run([sys.executable, *command], check=True, stdout=subprocess.PIPE, text=True, timeout=240)
    rows = list(csv.DictReader(output.stdout.splitlines()))
    assert killed.exists()
    assert [(row["video"], int(row["frame"])) for row in rows] == [
        (n, i) for n in ("a.mp4", "b.MP4") for i in range(FRAMES)
    ]
    assert [float(row["brightness"]) for row in rows] == pytest.approx([*clip_frames.mean((1, 2, 3))] * 2, abs=1e-3)


def test_a_networks_boxes_come_back_as_regions(files, queue, tmp_path):
    torch, torchvision = pytest.importorskip("torch"), pytest.importorskip("torchvision")
    detect = runpy.run_path(str(EXAMPLES / "detect.py"))["detect"]
    ffmpeg(*pattern(8, "640x360"), "-pix_fmt", "yuv420p", tmp_path / "in.mp4")
    torch.manual_seed(0)
    # Untrained, it still proposes boxes.
    network = torchvision.models.detection.ssdlite320_mobilenet_v3_large(weights_backbone=None, detections_per_img=5)
    network = network.eval().to(torch.from_dlpack(queue.empty(1)).device)
    proposed = []

    def noting(images):
        proposed.extend(network(images))
        return proposed

    before = queue.device.counters
    (batch,) = rondo.VideoReader(tmp_path / "in.mp4", rgb=False, device=queue.device).batches(8)
    regions = detect(queue, noting, batch)
    crops = torch.from_dlpack(rondo.Chain("resize=32x32,convert=rgb_planar_float").run(queue, batch, regions))
    assert crops.shape == (40, 3, 32, 32) and crops.std() > 0
    after = queue.device.counters
    if queue.device.info.backend == "cuda":
        assert crops.is_cuda
        assert (after.downloaded_bytes, after.host_copied_bytes) == (before.downloaded_bytes, before.host_copied_bytes)
        assert after.uploaded_bytes - before.uploaded_bytes < batch[0].nbytes / 10  # the chains' tables

    # The letterbox halves the frames, and puts 70 rows above them.
    boxes = torch.cat([one["boxes"] for one in proposed]).cpu().numpy()
    numpy.testing.assert_allclose(rondo.to_boxes(queue, regions), (boxes - [0, 70, 0, 70]) * 2, atol=0.01)
    assert regions.numpy()["frame"].tolist() == [frame for frame in range(8) for _ in range(5)]


@big
def test_the_manuals_lines_run(clip, device, tmp_path):
    pytest.importorskip("torch")
    ffmpeg("-stream_loop", 16, "-i", clip, "-c", "copy", tmp_path / "clip.mp4")
    for page in ("README.md", "docs/python.md"):
        samples = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
        assert samples
        run_python(device, tmp_path, "\n".join(samples))
    assert probe(tmp_path / "out.mp4", "stream=codec_name", "a") == ["aac"]
