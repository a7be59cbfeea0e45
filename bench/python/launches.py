"""Usage: launches.py PACKAGE_FOLDER WHO SOURCE LAUNCHES ITEMS

For each line of standard input, launches an empty kernel with four arguments that often, waits, and prints how often.
"""

import sys

folder, who, source, *numbers = sys.argv[1:]
launches, items = map(int, numbers)
sys.path.append(folder)


def with_rondo():
    import rondo

    queue = rondo.Queue(who)
    kernel = rondo.Program(queue.device, source).kernel("empty")
    given, made = queue.empty(items), queue.empty(items)

    def run():
        for _ in range(launches):
            queue.launch(kernel, items, given, made, items, 0.5)
        queue.finish()

    return run


def with_cupy():
    import cupy

    cupy.cuda.Stream(non_blocking=True).use()
    kernel = cupy.RawKernel(source, "empty")
    given, made = cupy.empty(items, "float32"), cupy.empty(items, "float32")
    grid, block, count, factor = (1,), (items,), cupy.int32(items), cupy.float32(0.5)

    def run():
        for _ in range(launches):
            kernel(grid, block, (given, made, count, factor))
        cupy.cuda.get_current_stream().synchronize()

    return run


try:
    work = with_cupy() if who == "cupy" else with_rondo()
except ModuleNotFoundError:
    work = None
for _ in sys.stdin:
    if work:
        work()
    print(launches if work else -1, flush=True)
