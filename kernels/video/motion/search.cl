// The search for motion, from coarse to fine. At each level, patches are matched, and then models are fitted to the
// matches. With HAS_LONG_TAPS, a patch is read with six taps along each axis, not two: slower, but more exact.
#include "planes.cl"

#include "interpolate.cl"
#include "nodes.cl"

// motion_search.hpp explains the members of these two.
typedef struct {
    int stride_bits;
    int rivals;
    int steps;
    int radius;
    int gap;
    int rounds;
    float same_start;
    float falloff;
    float rest;
} SearchPass;

typedef struct {
    float rival_handicap;
    float doubtful_firmness;
    float most_firmness;
    float disagreement;
    float slope_decay;
} SearchWeights;

// Makes a pyramid's next level, with the filter 1 3 3 1 along each axis.
kernel void halve(global const float* fine, Plane fine_plane, global float* coarse, Plane plane) {
    const int y = get_global_id(1);
    if (y >= plane.height) return;
    FOR_EACH_COLUMN(column, (plane.width + 7) / 8) {
        float8 rows[4];
        UNROLLED for (int i = 0; i < 4; ++i) {
            global const float* const first = AT(fine, fine_plane, 16 * column, 2 * y - 1 + i);
            const float8 left = load_aligned8(first);
            const float8 right = load_aligned8(first + 8);
            const float8 even = (float8)(left.even, right.even);
            const float8 odd = (float8)(left.odd, right.odd);
            // Past the last whole run there may be no sample, and none is needed.
            const float last = 16 * column + 15 <= fine_plane.width ? first[16] : 0.0f;
            const float8 outer = (float8)(first[-1], odd.s012, odd.s3456) + (float8)(even.s123, even.s4567, last);
            rows[i] = fma(even + odd, (float8)(3.0f), outer);
        }
        store_mirrored(fma(rows[1] + rows[2], (float8)(3.0f), rows[0] + rows[3]) * (1.0f / 64), coarse, plane,
                       8 * column, y);
    }
}

#include "flow_match.cl"

#include "flow_fit.cl"
