// After those of `position_at`, `numbers` has the overlay's left, top, width, height and pitch, and its opacity.
// `planes` has its four components, in the picture's colours. A chroma sample takes the mean of the pixels that it
// covers.

// Sets the overlay's alpha for each lane, and its colours times that. Gives false if no lane has any of it.
INLINE bool read_overlay(const Run* run, NUMBERS numbers, global const float* planes, float8* weighed) {
    NUMBERS const own = numbers + POSITION_NUMBERS;
    const int across = run->grid == 1 ? 1 << OUT_SHIFT_X : 1;
    const int down = run->grid == 1 ? 1 << OUT_SHIFT_Y : 1;
    const float2 corner = (float2)(own[0], own[1]);
    const float2 size = (float2)(own[2], own[3]);
    // No pixel of a run is further than this from its first.
    const float reach = (float)(8 * across);
    const float2 first = position_at(numbers, 0, run->column * across, run->row * down) - corner;
    if ((first.y < -reach) | (first.y > size.y + reach) | (first.x < -reach) | (first.x > size.x + reach)) return false;

    const ulong plane = (ulong)own[4] * (ulong)own[3];
    float lanes[MOST_CHANNELS][8];
    UNROLLED_ON_GPU for (int i = 0; i < 8; ++i) {
        float4 sum = (float4)(0.0f);
        ROLLED for (int k = 0; i < run->length && k < across * down; ++k) {
            const float2 place =
                position_at(numbers, 0, (run->column + i) * across + k % across, run->row * down + k / across);
            // The last chroma sample may cover pixels that the picture lacks.
            const float2 at = clamp(place, (float2)(0.5f), (float2)(numbers[0], numbers[1]) - 0.5f) - corner;
            if ((at.x < 0.0f) | (at.y < 0.0f) | (at.x >= size.x) | (at.y >= size.y)) continue;
            global const float* const pixel = planes + (ulong)(uint)at.y * (uint)own[4] + (uint)at.x;
            const float alpha = clamp(pixel[3 * plane], 0.0f, 1.0f);
            sum = fma((float4)(pixel[0], pixel[plane], pixel[2 * plane], 1.0f), (float4)(alpha), sum);
        }
        sum *= own[5] * (across * down == 4 ? 0.25f : across * down == 2 ? 0.5f : 1.0f);
        lanes[0][i] = sum.x;
        lanes[1][i] = sum.y;
        lanes[2][i] = sum.z;
        lanes[3][i] = sum.w;
    }
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) weighed[c] = vload8(0, lanes[c]);
    return true;
}

INLINE void overlay(Run* run, NUMBERS numbers, global const float* planes) {
    float8 weighed[MOST_CHANNELS];
    if (!read_overlay(run, numbers, planes, weighed)) return;
    UNROLLED for (int c = 0; c < ALPHA; ++c) run->x[c] = fma(1.0f - weighed[ALPHA], run->x[c], weighed[c]);
}

INLINE void overlay_on_alpha(Run* run, NUMBERS numbers, global const float* planes) {
    float8 weighed[MOST_CHANNELS];
    if (!read_overlay(run, numbers, planes, weighed)) return;
    const int8 shows = weighed[ALPHA] > 0x1p-30f;
    const float8 below = (1.0f - weighed[ALPHA]) * saturated(run->x[ALPHA]);
    const float8 per_alpha = reciprocal(weighed[ALPHA] + below);
    UNROLLED for (int c = 0; c < ALPHA; ++c)
        run->x[c] = shows ? fma(below, run->x[c], weighed[c]) * per_alpha : run->x[c];
    run->x[ALPHA] = shows ? weighed[ALPHA] + below : run->x[ALPHA];
}
