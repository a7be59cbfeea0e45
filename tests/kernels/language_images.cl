// Reading and writing images.

constant sampler_t nearest_in_border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

// A colour that some formats must round or saturate, into texel (2, 1).
#define ROUND_TRIP(suffix, colour)                                                           \
    kernel void write_##suffix(write_only image2d_t image) {                                 \
        write_image##suffix(image, (int2)(2, 1), colour);                                    \
    }                                                                                        \
    kernel void read_##suffix(read_only image2d_t image, global float4* out) {               \
        out[0] = convert_float4(read_image##suffix(image, (int2)(2, 1)));                    \
        out[1] = convert_float4(read_image##suffix(image, nearest_in_border, (int2)(3, 1))); \
    }

ROUND_TRIP(f, ((float4)(0.25f, -0.75f, 2, 0.125f)))
ROUND_TRIP(i, ((int4)(-5, 200, -40000, 7)))
ROUND_TRIP(ui, ((uint4)(5, 300, 70000, 7)))

kernel void sample_row(read_only image2d_t image, sampler_t sampler, global const float* xs, global float* out) {
    const size_t i = get_global_id(0);
    out[i] = read_imagef(image, sampler, (float2)(xs[i], 0.5f)).x;
}

kernel void number_layers(write_only image2d_array_t image) {
    const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imagef(image, at, (float4)(100 * at.z + 10 * at.y + at.x));
}

kernel void pick_layers(read_only image2d_array_t image, global float* out) {
    out[0] = read_imagef(image, nearest_in_border, (float4)(1.5f, 0.5f, 1.6f, 0)).x;
    out[1] = read_imagef(image, nearest_in_border, (float4)(0.5f, 1.5f, -3, 0)).x;
    out[2] = read_imagef(image, (int4)(2, 1, 3, 0)).x;
    out[3] = 100 * get_image_array_size(image) + 10 * get_image_dim(image).y + get_image_width(image);
}
