// Between a detector's corners (left, top, right, bottom) and regions.
#include <rondo/region.cl>

// `frames` is null for boxes of one frame. A number that no frame can have stays so.
kernel void to_regions(global const float* boxes, global const FRAME* frames, uint frame, global Region* regions) {
    const size_t i = get_global_id(0);
    const float4 box = vload4(i, boxes);
    if (frames) frame = (uint)min((ulong)frames[i], (ulong)UINT_MAX);
    const Region region = {frame, box.s0, box.s1, box.s2 - box.s0, box.s3 - box.s1};
    regions[i] = region;
}

kernel void to_boxes(global const Region* regions, global float* boxes) {
    const size_t i = get_global_id(0);
    const Region region = regions[i];
    vstore4((float4)(region.x, region.y, region.x + region.width, region.y + region.height), i, boxes);
}
