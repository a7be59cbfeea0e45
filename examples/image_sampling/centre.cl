// Each kernel reads the centre of its image, where the filter weighs all the texels around it alike.

kernel void centre_1d(read_only image1d_t image, sampler_t sampler, global float4* out) {
    *out = read_imagef(image, sampler, 0.5f);
}

kernel void centre_2d(read_only image2d_t image, sampler_t sampler, global float4* out) {
    *out = read_imagef(image, sampler, (float2)(0.5f));
}

kernel void centre_3d(read_only image3d_t image, sampler_t sampler, global float4* out) {
    *out = read_imagef(image, sampler, (float4)(0.5f, 0.5f, 0.5f, 0.0f));
}
