kernel void read_texels(read_only image2d_t image, global uchar* out) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    vstore4(convert_uchar4(read_imageui(image, at)), at.y * get_global_size(0) + at.x, out);
}
