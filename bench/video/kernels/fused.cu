// Two of the chains as a CUDA programmer would fuse them by hand, for aligned NV12 of BT.709 and limited range.

struct Nv12 {
    const unsigned char* __restrict__ luma;
    const unsigned char* __restrict__ chroma;
    int pitch;
    int width;
    int height;
};

__device__ inline float3 to_rgb(float y, float u, float v) {
    y = (y - 16) * (1.0f / 219);
    u = (u - 128) * (1.0f / 224);
    v = (v - 128) * (1.0f / 224);
    return {__saturatef(y + 1.5748f * v), __saturatef(y - 0.187324f * u - 0.468124f * v), __saturatef(y + 1.8556f * u)};
}

struct Taps {
    int low;
    int high;
    float share;

    __device__ Taps(float place, int count) {
        const float whole = floorf(place);
        low = max(static_cast<int>(whole), 0);
        high = min(static_cast<int>(whole) + 1, count - 1);
        share = place - whole;
    }

    __device__ float mix(float a, float b) const { return a + share * (b - a); }
};

// Bilinear with no anti-aliasing, and chroma from its own sites.
extern "C" __global__ void __launch_bounds__(256) tensor(Nv12 in, float* __restrict__ out, int width, int height, float2 scale, float3 factor, float3 offset) {
    const int x = blockIdx.x * 32 + threadIdx.x;
    const int y = blockIdx.y * 8 + threadIdx.y;
    if (x >= width || y >= height) return;
    const float place_x = (x + 0.5f) * scale.x - 0.5f;
    const float place_y = (y + 0.5f) * scale.y - 0.5f;

    const Taps across(place_x, in.width);
    const Taps down(place_y, in.height);
    const unsigned char* const upper = in.luma + down.low * in.pitch;
    const unsigned char* const lower = in.luma + down.high * in.pitch;
    const float luma = down.mix(across.mix(upper[across.low], upper[across.high]), across.mix(lower[across.low], lower[across.high]));

    const Taps pair(place_x * 0.5f, in.width / 2);
    const Taps rows(place_y * 0.5f - 0.25f, in.height / 2);
    const auto* const above = reinterpret_cast<const uchar2*>(in.chroma + rows.low * in.pitch);
    const auto* const below = reinterpret_cast<const uchar2*>(in.chroma + rows.high * in.pitch);
    const uchar2 a = above[pair.low], b = above[pair.high], c = below[pair.low], d = below[pair.high];
    const float3 rgb = to_rgb(luma, rows.mix(pair.mix(a.x, b.x), pair.mix(c.x, d.x)), rows.mix(pair.mix(a.y, b.y), pair.mix(c.y, d.y)));

    float* const first = out + y * width + x;
    first[0] = rgb.x * factor.x + offset.x;
    first[width * height] = rgb.y * factor.y + offset.y;
    first[2 * width * height] = rgb.z * factor.z + offset.z;
}

// With chroma repeated. A thread makes 4x2 pixels.
extern "C" __global__ void __launch_bounds__(256) rgb(Nv12 in, unsigned char* __restrict__ out, int pitch) {
    const int x = (blockIdx.x * 32 + threadIdx.x) * 4;
    const int y = (blockIdx.y * 8 + threadIdx.y) * 2;
    if (x >= in.width || y >= in.height) return;
    const unsigned chroma = *reinterpret_cast<const unsigned*>(in.chroma + y / 2 * in.pitch + x);
#pragma unroll
    for (int row = y; row < y + 2; ++row) {
        const unsigned luma = *reinterpret_cast<const unsigned*>(in.luma + row * in.pitch + x);
        unsigned words[3] = {};
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            const unsigned pair = chroma >> 16 * (i / 2);
            const float3 colour = to_rgb(luma >> 8 * i & 255, pair & 255, pair >> 8 & 255);
            const float channels[] = {colour.x, colour.y, colour.z};
#pragma unroll
            for (int c = 0; c < 3; ++c) {
                const int at = 3 * i + c;
                words[at / 4] |= (__float_as_uint(channels[c] * 255 + 8388608.0f) & 255) << 8 * (at % 4);
            }
        }
        *reinterpret_cast<uint3*>(out + row * pitch + 3 * x) = {words[0], words[1], words[2]};
    }
}
