// Where the pixels of a Sample's result come from: first in the picture that it takes, which may be a region, and then
// in the source. Places are in pixels from an edge.

// The values of MAP: RegionFit's kinds, and then the other maps.
#define STRETCHED_MAP 0
#define IN_SHAPE_MAP 1
#define AS_IT_IS_MAP 2
#define MATRIX_MAP 3
#define MATRICES_MAP 4
#define COORDINATES_MAP 5
#define DISPLACEMENTS_MAP 6
#define FITS_REGION (MAP <= AS_IT_IS_MAP)

// The values of Border.
#define FILLED_BORDER 0
#define REPEATED_BORDER 1
#define MIRRORED_BORDER 2
#define MIRRORED_ON_PIXEL_BORDER 3
#define WRAPPED_BORDER 4

#define HAS_PERIOD (!FITS_REGION && BORDER >= MIRRORED_BORDER)

// A longer region shows nothing, nor does a place further off; so every index fits an int.
#define LONGEST_REGION 0x1p18f
#define FURTHEST_PLACE 0x1p24f

// The picture's axis that lies along one of the source's, and the other way round.
#define OTHER_SIDE(axis) ((axis) ^ SOURCE_SWAPS)

typedef struct {
    bool is_empty;
    // Along the source's axes: the picture's edge, and the pixels that filters may see.
    float edge[2];
    int first_pixel[2];
    int end_pixel[2];
    // Along the picture's, for a RegionFit: from the result to the picture, and the part of the result that shows it.
    float scale[2];
    float shown_start[2];
    float shown_length[2];
    float matrix[9];
} View;

INLINE float reciprocal_of(float value) {
    return reciprocal((float8)(value)).s0;
}

INLINE void fit_region(JOB_SPACE const Sampler* sampler, const float* lengths, View* view) {
    UNROLLED for (int axis = 0; axis < 2; ++axis) {
        JOB_SPACE const ResultAxis* const own = &sampler->axes[axis];
        JOB_SPACE const ResultAxis* const other = &sampler->axes[1 - axis];
        float length = MAP == AS_IT_IS_MAP ? lengths[axis] : own->size;
        if (MAP == IN_SHAPE_MAP) {
            const float shape =
                lengths[axis] * own->shown_length * reciprocal_of(lengths[1 - axis] * other->shown_length);
            // A half rounds up, whatever the last bits are.
            length = clamp(floor(fma(shape * other->size, 1.0f + 0x1p-21f, 0.5f)), 1.0f, own->size);
        }
        view->scale[axis] = MAP == AS_IT_IS_MAP ? 1.0f
                            : lengths[axis] * (MAP == STRETCHED_MAP ? own->per_size : reciprocal_of(length));
        view->shown_start[axis] =
            MAP == STRETCHED_MAP ? 0.0f : floor((own->size - length) * own->centring) + own->offset;
        view->shown_length[axis] = length;
    }
}

// `m` goes the other way, and is one of pixels' indices. The result is its adjugate, between places.
INLINE void take_matrix(global const float* m, View* view) {
    float adjugate[9];
#define AT(row, column) m[3 * ((row) % 3) + (column) % 3]
    UNROLLED for (int i = 0; i < 9; ++i) {
        const float rising = AT(i % 3 + 1, i / 3 + 2) * AT(i % 3 + 2, i / 3 + 1);
        adjugate[i] = fma(AT(i % 3 + 1, i / 3 + 1), AT(i % 3 + 2, i / 3 + 2), -rising) +
                      fma(-AT(i % 3 + 1, i / 3 + 2), AT(i % 3 + 2, i / 3 + 1), rising);
    }
#undef AT
    const float3 terms = (float3)(m[0] * adjugate[0], m[1] * adjugate[3], m[2] * adjugate[6]);
    const float size = fabs(terms.x) + fabs(terms.y) + fabs(terms.z);
    view->is_empty |= !(fabs(terms.x + terms.y + terms.z) > fma(size, 0x1p-22f, 0x1p-100f));
    UNROLLED for (int i = 0; i < 9; ++i)
        view->matrix[i] = i < 6 ? fma(0.5f, adjugate[6 + i % 3], adjugate[i]) : adjugate[i];
    UNROLLED for (int i = 0; i < 9; i += 3) view->matrix[i + 2] -= 0.5f * (view->matrix[i] + view->matrix[i + 1]);
}

INLINE void start_view(JOB_SPACE const Job* job, const Frames* frames, View* view) {
    JOB_SPACE const Sampler* const sampler = &job->sampler;
    const Region box = frames->region;
    view->is_empty = TAKES_REGION && !(is_in_sight(box, job->source_width, job->source_height) &
                                       (box.width <= LONGEST_REGION) & (box.height <= LONGEST_REGION));
    float lengths[2];
    UNROLLED for (int axis = 0; axis < 2; ++axis) {
        const int size = axis == 0 ? job->source_width : job->source_height;
        const float start = !TAKES_REGION ? sampler->start[axis] : view->is_empty ? 0.0f : axis == 0 ? box.x : box.y;
        const float length = !TAKES_REGION    ? sampler->length[axis]
                             : view->is_empty ? 1.0f
                                              : max(axis == 0 ? box.width : box.height, 0x1p-20f);
        lengths[OTHER_SIDE(axis)] = length;
        view->edge[axis] = sampler->direction[axis] < 0.0f ? start + length : start;
        // A box must reach the centre of a pixel outside the frame to have it.
        const float end = start + length;
        view->first_pixel[axis] = (int)floor(start >= -0.5f ? max(start, 0.0f) : start);
        view->end_pixel[axis] =
            max((int)ceil(end <= (float)size + 0.5f ? min(end, (float)size) : end), view->first_pixel[axis] + 1);
        if (READS_AROUND) {
            view->first_pixel[axis] = min(view->first_pixel[axis], 0);
            view->end_pixel[axis] = max(view->end_pixel[axis], size);
        }
    }
    if (FITS_REGION) fit_region(sampler, lengths, view);
    if (MAP == MATRICES_MAP) take_matrix(frames->tables[0] + 9 * (ulong)frames->picture, view);
    UNROLLED for (int i = 0; i < 9; ++i) {
        if (MAP == MATRIX_MAP) view->matrix[i] = sampler->matrix[i];
    }
}

// Where neighbours lie further apart, the map jumps, and nothing between them is meant.
#define LONGEST_STEP_OF_MAP 12.0f

// The coordinates at places of the result. A chroma sample's site may lie between pixels.
INLINE void read_coordinates(JOB_SPACE const Sampler* sampler, global const float2* pairs, int grid,
                             const float8* results, float8* places) {
#if !MOVES_WORDS
    const float2 first = (float2)(results[0].s0, results[1].s0);
    const bool is_plain = !TRANSPOSES && grid == 0 && sampler->axes[0].steps[0] > 0.0f;
    if (is_plain && first.x > 0.0f && first.x + 7.0f < sampler->axes[0].size && first.y > 0.0f &&
        first.y < sampler->axes[1].size) {
        const float16 row =
            vload16(0, (global const float*)(pairs + (ulong)(int)first.y * (int)sampler->axes[0].size + (int)first.x));
        places[0] = row.even;
        places[1] = row.odd;
        return;
    }
#endif
    int low[2][8];
    int high[2][8];
    float shares[2][8];
    UNROLLED for (int axis = 0; axis < 2; ++axis) {
        const float8 index =
            at_most(at_least(results[axis] - 0.5f, (float8)(0.0f)), (float8)(sampler->axes[axis].size - 1.0f));
        const int8 whole = convert_int8(index);
        const float8 share = index - convert_float8(whole);
        vstore8(whole, 0, low[axis]);
        vstore8(share > 0.0f ? whole + 1 : whole, 0, high[axis]);
        vstore8(share, 0, shares[axis]);
    }
    const uint width = (uint)sampler->axes[0].size;
#define PAIR(column, row) pairs[(ulong)(uint)(row)[1][lane] * width + (uint)(column)[0][lane]]
    float lanes[2][8];
    UNROLLED_ON_GPU for (int i = 0; i < 8; ++i) {
        const int lane = i % RUN_LENGTH;
        float2 pair = PAIR(low, low);
        if (grid == 1) {
            const float2 right = PAIR(high, low) - pair;
            const float2 below = PAIR(low, high) - pair;
            const float2 change = fma((float2)(shares[0][lane]), right, shares[1][lane] * below);
            if (fabs(right.x) + fabs(right.y) + fabs(below.x) + fabs(below.y) < LONGEST_STEP_OF_MAP) pair += change;
        }
        lanes[0][i] = pair.x;
        lanes[1][i] = pair.y;
    }
    UNROLLED for (int axis = 0; axis < 2; ++axis) places[axis] = vload8(0, lanes[axis]);
}

// Brings a place within the picture, or next to it, by the borders that repeat with a period.
INLINE float8 within_period(float8 place, int first, int end) {
    const float inset = BORDER == MIRRORED_ON_PIXEL_BORDER ? 0.5f : 0.0f;
    const float start = (float)first + inset;
    const float length = max((float)(end - first) - 2.0f * inset, 0.5f);
    const float period = BORDER == WRAPPED_BORDER ? length : 2.0f * length;
    const float8 rest = fma(floor((place - start) * reciprocal_of(period)), (float8)(-period), place - start);
    return start + (BORDER == WRAPPED_BORDER ? rest : rest > length ? period - rest : rest);
}

// Sets a run's `places` along the source's axes, and its coverage to 0 where they are none. They count from the
// picture's edge and in its direction, or with HAS_PERIOD from the source's. Lanes past its length repeat the others.
INLINE void find_places(JOB_SPACE const Job* job, const Frames* frames, const View* view, int grid, Run* run,
                        float8* places) {
    JOB_SPACE const Sampler* const sampler = &job->sampler;
    const float8 columns = (float)run->column + convert_float8(LANE_NUMBERS.lo % RUN_LENGTH);
    float8 results[2];
    int8 is_bar = (int8)(0);
    UNROLLED for (int axis = 0; axis < 2; ++axis) {
        JOB_SPACE const ResultAxis* const own = &sampler->axes[axis];
        const float8 samples = axis == TRANSPOSES ? columns : (float8)((float)run->row);
        results[axis] = mad8(samples, own->steps[grid], own->sites[grid]);
        if (MAP != IN_SHAPE_MAP && MAP != AS_IT_IS_MAP) continue;
        const float middle = fma(view->shown_length[axis], 0.5f, view->shown_start[axis]);
        is_bar |= fabs(mad8(samples, own->steps[grid], own->middles[grid] - middle)) >=
                  0.5f * (view->shown_length[axis] + fabs(own->steps[grid]));
    }

    float8 found[2];
    if (FITS_REGION) {
        UNROLLED for (int axis = 0; axis < 2; ++axis)
            found[axis] = (results[axis] - view->shown_start[axis]) * view->scale[axis];
    } else if (MAP >= COORDINATES_MAP) {
        read_coordinates(sampler, (global const float2*)frames->tables[0], grid, results, found);
        UNROLLED for (int axis = 0; axis < 2; ++axis)
            found[axis] += MAP == DISPLACEMENTS_MAP ? results[axis] : (float8)(0.5f);
    } else {
#define ROW_OF_MATRIX(row)                             \
    fma(results[0], (float8)(view->matrix[3 * (row)]), \
        mad8(results[1], view->matrix[3 * (row) + 1], view->matrix[3 * (row) + 2]))
        const float8 per_depth = reciprocal(ROW_OF_MATRIX(2));
        UNROLLED for (int axis = 0; axis < 2; ++axis) found[axis] = ROW_OF_MATRIX(axis) * per_depth;
    }

    int8 is_lost = view->is_empty ? (int8)(-1) : is_bar;
    if (!FITS_REGION && BORDER != FILLED_BORDER) is_lost |= !(fabs(found[0]) + fabs(found[1]) < FURTHEST_PLACE);
    run->is_bar = view->is_empty ? (int8)(0) : is_bar;
    run->coverage = is_lost ? (float8)(0.0f) : (float8)(1.0f);
    UNROLLED for (int axis = 0; axis < 2; ++axis) {
        const float8 place = mad8(found[OTHER_SIDE(axis)], sampler->direction[axis], view->edge[axis]);
        places[axis] =
            HAS_PERIOD ? within_period(place, view->first_pixel[axis], view->end_pixel[axis]) : found[OTHER_SIDE(axis)];
    }
}
