// Moves the frames ahead onto the present frame, in tiles of 8x8 samples that cover its plane and the border.

// Vectors are rounded to this many bits, so that a picture at rest is copied as it is.
#define PHASE_BITS 6
// The second frame ahead counts as much as the first, until their difference is this multiple of what noise
// gives. The difference of their means counts extra.
#define SECOND_CHANCE 0.8f
#define SECOND_PENALTY 3.0f
#define SECOND_MEAN_SHARE 2.0f

// Reads a tile from between the samples. Gives how far that is from whole samples along each axis, from 0 to 1.
INLINE float2 read_moved(global const float* samples, Plane plane, int2 corner, float2 vector, float8* rows) {
    const float2 scaled =
        (float2)(within(vector.x, -4096.0f, 4096.0f), within(vector.y, -4096.0f, 4096.0f)) * (1 << PHASE_BITS);
    const int2 fine = (int2)(nearest(scaled.x), nearest(scaled.y));
    const int2 phase = fine & ((1 << PHASE_BITS) - 1);
    const int2 whole = corner + (fine >> PHASE_BITS);
    const int2 last = (((int2)(plane.width, plane.height) + 7) & ~7) + BORDER - 8;
    const bool has_room = SMALLER(whole.x, whole.y) >= TAPS_BEFORE - BORDER && whole.x < last.x - TAPS_BEFORE &&
                          whole.y < last.y - TAPS_BEFORE;
    if (!has_room || (phase.x | phase.y) == 0) {
        const int2 near = whole + (phase >> (PHASE_BITS - 1));
        global const float* const first =
            AT(samples, plane, within_int(near.x, -BORDER, last.x), within_int(near.y, -BORDER, last.y));
        UNROLLED for (int i = 0; i < 8; ++i) rows[i] = load8(first + (long)i * plane.pitch);
        return 0.0f;
    }
    const float2 part = (float2)(phase.x, phase.y) * (1.0f / (1 << PHASE_BITS));
    interpolate(AT(samples, plane, whole.x, whole.y), plane.pitch, part, rows);
    return 4.0f * part * (1.0f - part);
}

// The mean of the records of the blocks around a place.
INLINE float8 recall(global const float8* records, Plane means, float2 place) {
    const int i = within_int(nearest(0.25f * within(place.x, 0.0f, 65536.0f)), 0, means.width - 1);
    const int j = within_int(nearest(0.25f * within(place.y, 0.0f, 65536.0f)), 0, means.height - 1);
    global const float8* const own = records + (long)j * means.width + i;
    const int left = -SMALLER(i, 1), right = SMALLER(means.width - 1 - i, 1);
    const int up = -SMALLER(j, 1) * means.width, down = SMALLER(means.height - 1 - j, 1) * means.width;
    return ((own[up + left] + own[up + right]) + (own[down + left] + own[down + right]) + *own) * 0.2f;
}

// Blends `second` into `next` as far as they match. Gives the variance that is left.
INLINE float blend_ahead(float8* next, const float8* second, float per_noise) {
    float8 sum = 0.0f, squares = 0.0f;
    UNROLLED for (int i = 0; i < 8; ++i) {
        sum += second[i] - next[i];
        squares = fma(second[i] - next[i], second[i] - next[i], squares);
    }
    const float4 sums = sums_of(sum, squares, sum, squares);
    const float excess =
        fma(fma(sums.x * (SECOND_MEAN_SHARE / 64), sums.x, sums.y), per_noise * (1.0f / 128), -SECOND_CHANCE);
    const float share = rough_inverse(fma(LARGER(excess, 0.0f), SECOND_PENALTY, 2.0f));
    UNROLLED for (int i = 0; i < 8; ++i) next[i] = fma(second[i] - next[i], (float8)(share), next[i]);
    return 1.0f - share;
}

INLINE void store_tile(const float8* rows, global float* samples, Plane plane, int2 corner) {
    UNROLLED for (int i = 0; i < 8; ++i) * (global float8*)AT(samples, plane, corner.x, corner.y + i) = rows[i];
}

INLINE int tiles_along(int samples) {
    return (samples + 7) / 8 + 2;
}

// Each tile gets two notes. The first is the record of where it was in the past. The second has how far the frames
// ahead were from whole samples, and then their variance.
kernel void align_ahead(global const float* restrict next, global const float* restrict second, Plane plane,
                        global const float* restrict nodes, Grid grid, References references,
                        global const int* restrict sigmas, global const float8* restrict records, Plane means,
                        global float* restrict aligned_ahead, global float8* restrict notes) {
    const int j = get_global_id(1);
    if (j >= tiles_along(plane.height)) return;
    const float per_noise = inverse(noise_of(sigmas, references.component));
    FOR_EACH_COLUMN(i, tiles_along(plane.width)) {
        const int2 corner = (int2)(8 * i - BORDER, 8 * j - BORDER);
        float8 record = (float8)((float4)(1.0f), (float4)(0.0f));
        if (references.first == PAST) {
            const float2 vector = motion_at(nodes, grid, references, PAST, corner + 4);
            record = recall(records, means, (float2)(corner.x + 4, corner.y + 4) + vector);
        }
        float8 note = 0.0f;
        float8 ahead[8];
        ROLLED for (int reference = NEXT; reference < references.end; ++reference) {
            float8 rows[8];
            const float2 between = read_moved(reference == NEXT ? next : second, plane, corner,
                                              motion_at(nodes, grid, references, reference, corner + 4), rows);
            if (reference == NEXT) {
                UNROLLED for (int k = 0; k < 8; ++k) ahead[k] = rows[k];
                note.s012 = (float3)(between, 1.0f);
            } else {
                note.s2 = blend_ahead(ahead, rows, per_noise);
                note.s01 = fma(note.s01 - between, (float2)(note.s2), between);
            }
        }
        if (references.end > NEXT) store_tile(ahead, aligned_ahead, plane, corner);
        global float8* const own = notes + 2 * ((long)j * tiles_along(plane.width) + i);
        own[0] = record;
        own[1] = note;
    }
}
