// A kernel of 100 lines, whose build is timed: it denoises, sharpens and grades an RGBA frame. grade.cu is its twin.
// SALT makes each build one that no cache has seen.

#define RADIUS 2

typedef struct {
    float space_sigma;
    float colour_sigma;
    float sharpness;
    float exposure;
    float saturation;
    float vignette;
} Look;

constant float dither[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

float to_linear(float value) {
    return value <= 0.04045f ? value / 12.92f : pow((value + 0.055f) / 1.055f, 2.4f);
}

float from_linear(float value) {
    return value <= 0.0031308f ? value * 12.92f : 1.055f * pow(value, 1.0f / 2.4f) - 0.055f;
}

float luma(float3 colour) {
    return dot(colour, (float3)(0.2126f, 0.7152f, 0.0722f));
}

float3 load(global const uchar4* frame, int2 at, int2 size) {
    at = clamp(at, (int2)(0), size - 1);
    return convert_float3(frame[at.y * size.x + at.x].xyz) / 255.0f;
}

float3 denoise(global const uchar4* frame, int2 at, int2 size, Look look) {
    const float3 centre = load(frame, at, size);
    float3 sum = (float3)(0.0f);
    float total = 0.0f;
    for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
        for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
            const float3 colour = load(frame, at + (int2)(dx, dy), size);
            const float3 difference = colour - centre;
            const float far = (dx * dx + dy * dy) / look.space_sigma;
            const float unlike = dot(difference, difference) / look.colour_sigma;
            const float weight = exp(-far - unlike);
            sum += colour * weight;
            total += weight;
        }
    }
    return sum / total;
}

float edge(global const uchar4* frame, int2 at, int2 size) {
    float sum = 4.0f * luma(load(frame, at, size));
    sum -= luma(load(frame, at + (int2)(-1, 0), size));
    sum -= luma(load(frame, at + (int2)(1, 0), size));
    sum -= luma(load(frame, at + (int2)(0, -1), size));
    sum -= luma(load(frame, at + (int2)(0, 1), size));
    return sum;
}

float3 tone_map(float3 colour) {
    const float3 above = colour * (colour * 2.51f + 0.03f);
    const float3 below = colour * (colour * 2.43f + 0.59f) + 0.14f;
    return above / below;
}

float shade(int2 at, int2 size, float strength) {
    const float2 from_centre = convert_float2(at) / convert_float2(size) - 0.5f;
    return 1.0f - strength * smoothstep(0.3f, 0.8f, length(from_centre));
}

float grain(uint seed) {
    seed = (seed ^ SALT) * 0x9E3779B1u;
    seed = rotate(seed, 13u) * 0x85EBCA6Bu;
    return (seed >> 8) / 16777216.0f - 0.5f;
}

kernel void grade(global const uchar4* in, global uchar4* out, int2 size, Look look) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= size.x || at.y >= size.y) return;
    const int index = at.y * size.x + at.x;

    float3 colour = denoise(in, at, size, look);
    colour += look.sharpness * edge(in, at, size);
    colour = clamp(colour, 0.0f, 1.0f);

    colour = (float3)(to_linear(colour.x), to_linear(colour.y), to_linear(colour.z));
    colour *= exp2(look.exposure) * shade(at, size, look.vignette);
    colour = mix((float3)(luma(colour)), colour, look.saturation);
    colour = clamp(tone_map(colour), 0.0f, 1.0f);
    colour = (float3)(from_linear(colour.x), from_linear(colour.y), from_linear(colour.z));

    const float noise = dither[at.y & 3][at.x & 3] / 16.0f + grain(index);
    colour = colour * 255.0f + noise;

    uchar4 pixel = in[index];
    pixel.xyz = convert_uchar3_sat(colour);
    out[index] = pixel;
}
