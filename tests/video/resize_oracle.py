"""Usage: resize_oracle.py LIBRARY.METHOD WxH WxH...

Resizes the file `in`, which is packed RGB of the first size, to each of the others, onto standard output.
"""

import sys

import numpy as np


def resized(picture, size, library, method):
    if library == "cv2":
        import cv2

        return cv2.resize(picture, size, interpolation=getattr(cv2, method))
    if library == "PIL":
        from PIL import Image

        return np.asarray(Image.fromarray(picture).resize(size, Image.Resampling[method]))
    import torch
    from torchvision.transforms import InterpolationMode, functional

    planes = torch.from_numpy(picture).permute(2, 0, 1)
    return functional.resize(planes, size[::-1], InterpolationMode[method], antialias=True).permute(1, 2, 0).numpy()


(width, height), *sizes = (tuple(map(int, text.split("x"))) for text in sys.argv[2:])
source = np.fromfile("in", np.uint8).reshape(height, width, 3)
for new_size in sizes:
    sys.stdout.buffer.write(resized(source, new_size, *sys.argv[1].split(".")).tobytes())
