kernel void identity(global const float* angles, global float* out) {
    const size_t i = get_global_id(0);
    const float cosine = cos(angles[i]);
    const float sine = sin(angles[i]);
    out[i] = cosine * cosine + sine * sine;
}
