// The twin of grade.cl.

#define RADIUS 2

struct Look {
    float space_sigma;
    float colour_sigma;
    float sharpness;
    float exposure;
    float saturation;
    float vignette;
};

__constant__ float dither[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

template <class Function>
__device__ float3 each(float3 a, Function function) {
    return {function(a.x), function(a.y), function(a.z)};
}

__device__ float3 scale_add(float3 a, float factor, float3 b) {
    return {a.x * factor + b.x, a.y * factor + b.y, a.z * factor + b.z};
}

__device__ float dot(float3 a, float3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

__device__ float to_linear(float value) {
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

__device__ float from_linear(float value) {
    return value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1.0f / 2.4f) - 0.055f;
}

__device__ float luma(float3 colour) {
    return dot(colour, {0.2126f, 0.7152f, 0.0722f});
}

__device__ float3 load(const uchar4* frame, int x, int y, int2 size) {
    const uchar4 pixel = frame[min(max(y, 0), size.y - 1) * size.x + min(max(x, 0), size.x - 1)];
    return {pixel.x / 255.0f, pixel.y / 255.0f, pixel.z / 255.0f};
}

__device__ float3 denoise(const uchar4* frame, int x, int y, int2 size, Look look) {
    const float3 centre = load(frame, x, y, size);
    float3 sum{};
    float total = 0.0f;
    for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
        for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
            const float3 colour = load(frame, x + dx, y + dy, size);
            const float3 difference = scale_add(centre, -1.0f, colour);
            const float far = (dx * dx + dy * dy) / look.space_sigma;
            const float unlike = dot(difference, difference) / look.colour_sigma;
            const float weight = expf(-far - unlike);
            sum = scale_add(colour, weight, sum);
            total += weight;
        }
    }
    return each(sum, [=](float value) { return value / total; });
}

__device__ float edge(const uchar4* frame, int x, int y, int2 size) {
    float sum = 4.0f * luma(load(frame, x, y, size));
    sum -= luma(load(frame, x - 1, y, size));
    sum -= luma(load(frame, x + 1, y, size));
    sum -= luma(load(frame, x, y - 1, size));
    sum -= luma(load(frame, x, y + 1, size));
    return sum;
}

__device__ float tone_map(float value) {
    return value * (value * 2.51f + 0.03f) / (value * (value * 2.43f + 0.59f) + 0.14f);
}

__device__ float shade(int x, int y, int2 size, float strength) {
    const float from_centre = hypotf(float(x) / size.x - 0.5f, float(y) / size.y - 0.5f);
    const float t = __saturatef((from_centre - 0.3f) / 0.5f);
    return 1.0f - strength * t * t * (3.0f - 2.0f * t);
}

__device__ float grain(unsigned seed) {
    seed = (seed ^ SALT) * 0x9E3779B1u;
    seed = (seed << 13 | seed >> 19) * 0x85EBCA6Bu;
    return (seed >> 8) / 16777216.0f - 0.5f;
}

extern "C" __global__ void grade(const uchar4* in, uchar4* out, int2 size, Look look) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= size.x || y >= size.y) return;
    const int index = y * size.x + x;

    const float sharpening = look.sharpness * edge(in, x, y, size);
    const float gain = exp2f(look.exposure) * shade(x, y, size, look.vignette);
    const float noise = dither[y & 3][x & 3] / 16.0f + grain(index);

    float3 colour = denoise(in, x, y, size, look);
    colour = each(colour, [=](float value) { return to_linear(__saturatef(value + sharpening)) * gain; });
    const float grey = luma(colour);
    colour = each(colour, [=](float value) {
        const float mapped = __saturatef(tone_map(grey + (value - grey) * look.saturation));
        return fminf(fmaxf(from_linear(mapped) * 255.0f + noise, 0.0f), 255.0f);
    });
    out[index] = make_uchar4(colour.x, colour.y, colour.z, in[index].w);
}
