// Inverse search: each node's patch of 8x8 samples starts from the best of several models of the pass before, and
// takes Gauss-Newton steps with its own gradients. A change of brightness does not count.

// A rival start gets half of its handicap at this many squared pixels from the parent's. Every start gets one for each
// pixel of its length, which settles the choice in a pattern that repeats.
#define RIVAL_DISTANCE 0.25f
#define LENGTH_HANDICAP 0.075f
// The variance that even a perfect match is taken to leave.
#define LEAST_RESIDUE 0.008f
// Firmness is in inverse squared pixels. A patch holds to its start with the first while it takes its steps, and with
// the second in the fit, so that flat areas are smooth.
#define DAMPING 2.0f
#define LEAST_FIRMNESS 0.9f
// A step shorter than this, in squared pixels, is the last.
#define SETTLED 0.01f
// A patch that had to move this far from its node, in squared pixels, counts half.
#define DISPLACED 4.0f
// How much of a difference in mean is put down to a change of light.
#define LIGHT_SHARE 0.95f

// What the pass before was.
enum { NO_PASS, SAME_LEVEL, COARSER_LEVEL };

// Where a patch's corner goes, so that it lies in both pictures.
INLINE int2 patch_corner(float2 centre, float2 vector, Plane plane) {
    const int2 whole = (int2)(nearest(vector.x), nearest(vector.y));
    const int2 last = (int2)(LARGER(plane.width - 8, 0), LARGER(plane.height - 8, 0));
    return (int2)(within_int(within_int((int)centre.x - 4, -whole.x, last.x - whole.x), 0, last.x),
                  within_int(within_int((int)centre.y - 4, -whole.y, last.y - whole.y), 0, last.y));
}

// The vector, shortened so that half of the patch stays in the picture.
INLINE float2 reachable(float2 vector, int2 corner, Plane plane) {
    return (float2)(within(vector.x, -4 - corner.x, plane.width - 4 - corner.x),
                    within(vector.y, -4 - corner.y, plane.height - 4 - corner.y));
}

// Reads the patch at a reachable vector from `corner`. Gives the share of the noise's variance that is left in it.
INLINE float read_patch(global const float* samples, Plane plane, int2 corner, float2 vector, float8* rows) {
    const int2 whole = (int2)(nearest(vector.x - 0.5f), nearest(vector.y - 0.5f));
    const float2 part = vector - (float2)(whole.x, whole.y);
    global const float* row = AT(samples, plane, corner.x + whole.x, corner.y + whole.y);
    float8 above = 0.0f;
    UNROLLED for (int i = 0; i <= 8; ++i, row += plane.pitch) {
        const float8 left = load8(row);
        const float8 below = fma(load8(row + 1) - left, (float8)(part.x), left);
        if (i > 0) rows[i - 1] = fma(below - above, (float8)(part.y), above);
        above = below;
    }
    const float2 kept = fma(2.0f * part, part - 1.0f, (float2)(1.0f));
    return kept.x * kept.y;
}

// The same for the steps. On a sharp picture, two taps leave vectors a few hundredths of a pixel off.
INLINE float read_patch_for_step(global const float* samples, Plane plane, int2 corner, float2 vector, float8* rows) {
#if HAS_LONG_TAPS
    const int2 whole = (int2)(nearest(vector.x - 0.5f), nearest(vector.y - 0.5f));
    const float2 part = vector - (float2)(whole.x, whole.y);
    interpolate(AT(samples, plane, corner.x + whole.x, corner.y + whole.y), plane.pitch, part, rows);
    const float2 kept = fma(0.85f * part, part - 1.0f, (float2)(1.0f));
    return kept.x * kept.y;
#else
    return read_patch(samples, plane, corner, vector, rows);
#endif
}

// The variance of a patch's differences, as if interpolation had removed no noise.
INLINE float residue_of(float sum, float squares, float noise_kept) {
    const float variance = fma(sum * (-LIGHT_SHARE / 64), sum, squares) * (1.0f / 64);
    return fma(LARGER(variance, 0.0f), rough_inverse(fma(noise_kept, 0.5f, 0.5f)), LEAST_RESIDUE);
}

INLINE float mismatch(global const float* before, global const float* after, Plane plane, float2 centre,
                      float2 vector) {
    const int2 corner = patch_corner(centre, vector, plane);
    float8 rows[8];
    const float noise_kept = read_patch(after, plane, corner, reachable(vector, corner, plane), rows);
    float8 sum = 0.0f;
    float8 squares = 0.0f;
    UNROLLED for (int i = 0; i < 8; ++i) {
        const float8 difference = rows[i] - load8(AT(before, plane, corner.x, corner.y + i));
        sum += difference;
        squares = fma(difference, difference, squares);
    }
    const float4 sums = sums_of(sum, squares, sum, squares);
    return residue_of(sums.x, sums.y, noise_kept);
}

// From the parent to the nodes whose models are tried after its own.
constant char2 rival_steps[] = {(char2)(0, 0),   (char2)(-2, 0), (char2)(2, 0),  (char2)(0, -2), (char2)(0, 2),
                                (char2)(-4, -4), (char2)(4, 4),  (char2)(4, -4), (char2)(-4, 4), (char2)(-1, -1),
                                (char2)(1, 1),   (char2)(1, -1), (char2)(-1, 1), (char2)(-9, 0), (char2)(9, 0),
                                (char2)(0, -9),  (char2)(0, 9)};
// A level's second pass tries a square of vectors in their place.
#define EXPLORED_REACH 2
#define EXPLORED_GAP 2.0f
#define EXPLORED_HANDICAP 1.25f

INLINE float handicap(float2 vector, float2 usual, float for_rival) {
    const float distance = squared_length(vector - usual);
    const float length = LARGER(vector.x, -vector.x) + LARGER(vector.y, -vector.y);
    return fma(for_rival * distance, rough_inverse(distance + RIVAL_DISTANCE), fma(length, LENGTH_HANDICAP, 1.0f));
}

INLINE float8 choose_start(global const float* before, global const float* after, Plane plane,
                           global const float* nodes, Grid earlier, int earlier_kind, SearchPass pass, float for_rival,
                           int target, float2 centre) {
    if (earlier_kind == NO_PASS) return 0.0f;
    const bool explores = earlier_kind == SAME_LEVEL;
    const int side = 2 * EXPLORED_REACH + 1;
    const float scale = explores ? 1.0f : 2.0f;
    const float2 place = centre * (explores ? 1.0f : 0.5f);
    const int2 parent = (int2)((int)place.x, (int)place.y) >> earlier.stride_bits;

    float8 best = 0.0f;
    float2 usual = 0.0f;
    float least = -1.0f;  // until there is a rival, the parent's need not be known
    ROLLED for (int i = 0; i < (explores ? side * side + 1 : pass.rivals + 1); ++i) {
        float8 model = 0.0f;
        if (explores && i > 0) {
            model.s01 = (float2)((i - 1) % side - EXPLORED_REACH, (i - 1) / side - EXPLORED_REACH) * EXPLORED_GAP;
        } else {
            model = model_at(nodes, earlier, target, parent.x + rival_steps[i].x, parent.y + rival_steps[i].y, place);
            model.s01 = (float2)(within(model.s0 * scale, -plane.width, plane.width),
                                 within(model.s1 * scale, -plane.height, plane.height));
        }
        if (i == 0) {
            best = model;
            usual = model.s01;
            continue;
        }
        if (squared_length(model.s01 - best.s01) < pass.same_start) continue;
        if (least < 0.0f)
            least = mismatch(before, after, plane, centre, best.s01) * handicap(best.s01, usual, for_rival);
        const float cost = mismatch(before, after, plane, centre, model.s01) * handicap(model.s01, usual, for_rival) *
                           (explores ? EXPLORED_HANDICAP : 1.0f);
        if (cost < least) {
            least = cost;
            best = model;
        }
    }
    return best;
}

// Writes a node's start as its model, and what its patch says.
INLINE void match_patch(global const float* before, global const float* after, Plane plane, float2 centre, float8 model,
                        int steps, SearchWeights weights, global float* node, long layer) {
    const int2 corner = patch_corner(centre, model.s01, plane);
    const float2 displacement = (float2)(corner.x + 4, corner.y + 4) - centre;
    const float2 start = moved_model(model, displacement).s01;

    // Gradients are doubled. The patch is bent as the model says, so that only a shift is left to find.
    float8 patch[8], across[8], down[8];
    float8 sum = 0.0f, sum_across = 0.0f, sum_down = 0.0f, squares = 0.0f, xx = 0.0f, xy = 0.0f, yy = 0.0f;
    const float8 columns = (EIGHT_LANES - 3.5f) * -0.5f;
    UNROLLED for (int i = 0; i < 8; ++i) {
        global const float* const row = AT(before, plane, corner.x, corner.y + i);
        across[i] = load8(row + 1) - load8(row - 1);
        down[i] = load8(row + plane.pitch) - load8(row - plane.pitch);
        const float8 bend_x = fma((float8)(model.s4), (float8)((i - 3.5f) * -0.5f), columns * model.s2);
        const float8 bend_y = fma((float8)(model.s5), (float8)((i - 3.5f) * -0.5f), columns * model.s3);
        patch[i] = fma(across[i], bend_x, fma(down[i], bend_y, load8(row)));
        sum += patch[i];
        squares = fma(patch[i], patch[i], squares);
        sum_across += across[i];
        sum_down += down[i];
        xx = fma(across[i], across[i], xx);
        xy = fma(across[i], down[i], xy);
        yy = fma(down[i], down[i], yy);
    }
    const float4 sums = sums_of(sum_across, sum_down, sum, squares);
    const float2 means = sums.xy * (LIGHT_SHARE / 64);
    const float4 hessian = 0.25f * fma(-means.xxyy, sums.xyyy, sums_of(xx, xy, yy, yy));

    float2 vector = start;
    float2 slope = 0.0f;
    float residue = 0.0f;
    ROLLED for (int step = 1;; ++step) {
        vector = reachable(vector, corner, plane);
        float8 rows[8];
        const float noise_kept = read_patch_for_step(after, plane, corner, vector, rows);
        float8 by_x = 0.0f, by_y = 0.0f, total = 0.0f, energy = 0.0f;
        UNROLLED for (int i = 0; i < 8; ++i) {
            const float8 difference = patch[i] - rows[i];
            by_x = fma(across[i], difference, by_x);
            by_y = fma(down[i], difference, by_y);
            total += difference;
            energy = fma(difference, difference, energy);
        }
        const float4 found = sums_of(by_x, by_y, total, energy);
        slope = 0.5f * fma(-means, found.zz, found.xy);
        residue = residue_of(found.z, found.w, noise_kept);
        if (step >= steps) break;

        const float hold = fma(DAMPING, residue, 0.001f * (hessian.x + hessian.z));
        const float2 diagonal = hessian.xz + hold;
        const float2 push = fma((float2)(DAMPING * residue), start - vector, slope);
        const float2 move = fma(diagonal.yx, push, -hessian.y * push.yx) *
                            rough_inverse(fma(diagonal.x, diagonal.y, -hessian.y * hessian.y));
        if (squared_length(move) < SETTLED) break;
        vector += (float2)(within(move.x, -2.0f, 2.0f), within(move.y, -2.0f, 2.0f));
    }

    // The last step is left to the fit, where the neighbours have their say.
    const float per_residue = rough_inverse(residue);
    const float firmness = LARGER(hessian.x + hessian.z, 0.001f) * per_residue;
    const float weight = per_residue * firmness *
                         rough_inverse((firmness + weights.doubtful_firmness) *
                                       fma(firmness, rough_inverse(weights.most_firmness), 1.0f) *
                                       fma(squared_length(displacement), 1.0f / DISPLACED, 1.0f));
    const float2 at_node = vector - (start - model.s01);
    const float2 pull = fma(fma(hessian.xy, at_node.xx, fma(hessian.yz, at_node.yy, slope)), (float2)(weight),
                            model.s01 * LEAST_FIRMNESS);
    const float variance = LARGER(fma(sums.z * (-1.0f / 64), sums.z, sums.w) * (1.0f / 64), LEAST_RESIDUE);
    const float terms[NODE_TERMS] = {model.s0,
                                     model.s1,
                                     model.s2,
                                     model.s3,
                                     model.s4,
                                     model.s5,
                                     0.0f,
                                     fma(weight, hessian.x, LEAST_FIRMNESS),
                                     weight * hessian.y,
                                     fma(weight, hessian.z, LEAST_FIRMNESS),
                                     pull.x,
                                     pull.y,
                                     rough_inverse(fma(weight, LARGER(hessian.x + hessian.z, 0.0f), LEAST_FIRMNESS)),
                                     LARGER(variance - residue, 0.0f) * rough_inverse(variance)};
    UNROLLED for (int i = 0; i < NODE_TERMS; ++i) node[i * layer] = terms[i];
}

// The range has a row for each row of each target's nodes, with their margins.
kernel void match_patches(global const float* restrict before, global const float* restrict first,
                          global const float* restrict second, global const float* restrict third, Plane plane,
                          global float* nodes, Grid earlier, int earlier_kind, Grid grid, int targets, SearchPass pass,
                          SearchWeights weights) {
    const int target = (int)get_global_id(1) % targets;
    const int j = (int)get_global_id(1) / targets;
    if (j >= grid.rows) return;
    global const float* const after = ONE_OF_THREE(target, first, second, third);
    FOR_EACH_COLUMN(column, grid.pitch) {
        const int i = column - NODE_MARGIN;
        global float* const node = NODE_AT(nodes, grid, target, i, j);
        if (i < 0 || i >= grid.columns) {
            for (int term = 0; term < NODE_TERMS; ++term) node[term * grid.layer] = 0.0f;
            continue;
        }
        const float2 centre = node_place(grid, i, j);
        const float8 start = choose_start(before, after, plane, nodes, earlier, earlier_kind, pass,
                                          weights.rival_handicap, target, centre);
        match_patch(before, after, plane, centre, start, pass.steps, weights, node, grid.layer);
    }
}
