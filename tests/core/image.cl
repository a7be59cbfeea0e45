kernel void sample_row(read_only image2d_t image, sampler_t sampler, global const float* at, float y, global float4* out) {
    out[get_global_id(0)] = read_imagef(image, sampler, (float2)(at[get_global_id(0)], y));
}

#define COPY_KERNEL(name, type, suffix, coordinate)                    \
    kernel void name(read_only type from, write_only type to) {        \
        const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0); \
        write_image##suffix(to, coordinate, read_image##suffix(from, coordinate)); \
    }

COPY_KERNEL(copy_float, image2d_t, f, at.xy)
COPY_KERNEL(copy_int, image2d_t, i, at.xy)
COPY_KERNEL(copy_uint, image2d_t, ui, at.xy)
COPY_KERNEL(copy_1d, image1d_t, f, at.x)
COPY_KERNEL(copy_1d_array, image1d_array_t, f, at.xy)
COPY_KERNEL(copy_2d_array, image2d_array_t, f, at)

#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
COPY_KERNEL(copy_3d, image3d_t, f, at)
#endif

kernel void read_first(read_only image2d_t image, global float4* out) {
    *out = read_imagef(image, (int2)(0, 0));
}
