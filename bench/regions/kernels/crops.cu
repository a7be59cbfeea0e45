// Boxes of NV12 to normalised planar floats, as a CUDA programmer would fuse it by hand: bilinear within each box, with
// chroma from its own sites. The frames are packed, of BT.709 and limited range, and follow each other in memory.

struct Box {
    unsigned frame;
    float x, y, width, height;
};

struct Pair {
    int low;
    int high;
    float share;

    __device__ Pair(float place, int lowest, int highest) {
        const float whole = floorf(place);
        low = max(static_cast<int>(whole), lowest);
        high = min(static_cast<int>(whole) + 1, highest);
        share = place - whole;
    }

    __device__ float mix(float a, float b) const { return a + share * (b - a); }
};

extern "C" __global__ void __launch_bounds__(256) crops(const unsigned char* __restrict__ frames, int pitch, int rows, const Box* __restrict__ boxes, float* __restrict__ out, int width, int height, float2 per_size, float3 factor, float3 offset) {
    const int x = blockIdx.x * 32 + threadIdx.x;
    const int y = blockIdx.y * 8 + threadIdx.y;
    if (x >= width || y >= height) return;
    const Box box = boxes[blockIdx.z];
    const float place_x = box.x + (x + 0.5f) * box.width * per_size.x - 0.5f;
    const float place_y = box.y + (y + 0.5f) * box.height * per_size.y - 0.5f;
    const int left = box.x;
    const int top = box.y;
    const int right = __float2int_ru(box.x + box.width) - 1;
    const int bottom = __float2int_ru(box.y + box.height) - 1;

    const unsigned char* const luma = frames + static_cast<size_t>(box.frame) * (pitch * rows * 3 / 2);
    const Pair across(place_x, left, right);
    const Pair down(place_y, top, bottom);
    const unsigned char* const upper = luma + down.low * pitch;
    const unsigned char* const lower = luma + down.high * pitch;
    const float grey = (down.mix(across.mix(upper[across.low], upper[across.high]), across.mix(lower[across.low], lower[across.high])) - 16) * (1.0f / 219);

    const Pair pair(place_x * 0.5f, left >> 1, right >> 1);
    const Pair lines(place_y * 0.5f - 0.25f, top >> 1, bottom >> 1);
    const auto* const above = reinterpret_cast<const uchar2*>(luma + (rows + lines.low) * pitch);
    const auto* const below = reinterpret_cast<const uchar2*>(luma + (rows + lines.high) * pitch);
    const uchar2 a = above[pair.low], b = above[pair.high], c = below[pair.low], d = below[pair.high];
    const float u = (lines.mix(pair.mix(a.x, b.x), pair.mix(c.x, d.x)) - 128) * (1.0f / 224);
    const float v = (lines.mix(pair.mix(a.y, b.y), pair.mix(c.y, d.y)) - 128) * (1.0f / 224);

    float* const first = out + (static_cast<size_t>(blockIdx.z) * 3 * height + y) * width + x;
    first[0] = __saturatef(grey + 1.5748f * v) * factor.x + offset.x;
    first[width * height] = __saturatef(grey - 0.187324f * u - 0.468124f * v) * factor.y + offset.y;
    first[2 * width * height] = __saturatef(grey + 1.8556f * u) * factor.z + offset.z;
}
