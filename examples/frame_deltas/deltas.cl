// A disc that moves across a still, grainy background.
kernel void draw(global uchar* frame, int time) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const uint place = y * get_global_size(0) + x;
    const int2 from_centre = (int2)(x - 100 - 9 * time, y - 90 - 4 * time);
    const bool is_in_disc = from_centre.x * from_centre.x + from_centre.y * from_centre.y < 60 * 60;
    frame[place] = is_in_disc ? 200 + from_centre.x / 4 : (x + y) / 8 + (place * place * 0x9E3779B1u >> 28);
}

// Both wrap around, so `add` undoes `subtract` exactly.
kernel void subtract(global const uchar* now, global const uchar* before, global uchar* difference) {
    const size_t i = get_global_id(0);
    difference[i] = now[i] - before[i];
}

kernel void add(global const uchar* difference, global uchar* frame) {
    const size_t i = get_global_id(0);
    frame[i] += difference[i];
}
