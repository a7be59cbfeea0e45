"""Runs one of torchvision's detectors on a video, and writes the video with its boxes, and with its sound.

On CUDA, the pixels stay on the GPU from NVDEC to the drawing, and so do the boxes.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import torch
import torchvision

import rondo

Network = Callable[[list[torch.Tensor]], list[dict[str, torch.Tensor]]]
FOR_NETWORK = rondo.Chain("upright,letterbox=320x320,convert=rgb_planar_float")


def detect(queue: rondo.Queue, network: Network, batch: rondo.Batch) -> rondo.Array:
    """What the network finds, as regions in the pixels of the batch's own frames."""
    images = torch.from_dlpack(FOR_NETWORK.run(queue, batch))
    with torch.inference_mode():
        found = network(list(images))
    boxes = torch.cat([one["boxes"] for one in found])
    frames = torch.cat([torch.full_like(one["labels"], place) for place, one in enumerate(found)])
    return FOR_NETWORK.map_to_input(queue, batch, rondo.from_boxes(queue, boxes, frames))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()

    video = rondo.VideoReader(options.input, rgb=False)
    queue = rondo.Queue(video.device)
    # torchvision downloads the weights once.
    network = torchvision.models.detection.ssdlite320_mobilenet_v3_large(weights="DEFAULT", score_thresh=0.5)
    network = network.eval().to(torch.from_dlpack(queue.empty(1)).device)
    with rondo.VideoWriter(options.output, carry_over=video) as writer:
        for batch in video.batches(16):
            rondo.draw_boxes(queue, batch, detect(queue, network, batch))
            writer.write(batch)


if __name__ == "__main__":
    main()
