// Measures of frames with integer samples. A work-item takes a run of samples in each of ROWS rows.
#include "runs.cl"

#include <rondo/sub_group.cl>

// Wide enough for a sum of 128 squares of samples.
#if SAMPLE_BYTES == 1
typedef uint Sum;
typedef uint4 Sum4;
typedef uint16 Sum16;
typedef int Moment;
#define to_sums convert_uint16
#else
typedef ulong Sum;
typedef ulong4 Sum4;
typedef ulong16 Sum16;
typedef long Moment;
#define to_sums convert_ulong16
#endif

// OpenCL 1.2 has no 64-bit atomics: a total is a low and a high word.
INLINE void add_to_total(global uint* words, ulong value) {
    const uint low = (uint)value;
    const uint carry = atomic_add(words, low) > ~low;
    const uint high = (uint)(value >> 32) + carry;
    if (high != 0) atomic_add(words + 1, high);
}

// Adds the group's sums for each of four components to the totals, in two rounds through `scratch`.
INLINE void add_to_totals(global uint* totals, ulong4 sums, local ulong* scratch) {
    const uint id = rondo_local_id();
    const uint size = rondo_group_size();
    vstore4(sums, id, scratch);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint first = id; first < 32; first += size) {
        ulong sum = 0;
        for (uint i = first; i < 4 * size; i += 32) sum += scratch[i];
        scratch[first] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint component = id; component < 4; component += size) {
        ulong sum = 0;
        for (uint i = component; i < 32; i += 4) sum += scratch[i];
        if (sum != 0) add_to_total(totals + 2 * component, sum);
    }
}

// The sum of the lanes that hold `component`, in a run that starts at sample `first` of a row of `plane`.
INLINE ulong component_sum(Sum16 lanes, int plane, int first, Component component) {
    if (component.step == 0 || component.plane != plane) return 0;
    if (component.step == 3) {
        const int phase = (component.offset + 2 * first) % 3;
        if (phase == 0) return lanes.s0 + lanes.s3 + lanes.s6 + lanes.s9 + lanes.sc + lanes.sf;
        if (phase == 1) return lanes.s1 + lanes.s4 + lanes.s7 + lanes.sa + lanes.sd;
        return lanes.s2 + lanes.s5 + lanes.s8 + lanes.sb + lanes.se;
    }
    // Where luma and chroma share a plane, an odd width has a luma too many.
    if (component.step == 2) lanes *= to_sums(-(first + LANE_NUMBERS < 2 * component.width));
    const Sum4 four = lanes.lo.lo + lanes.lo.hi + lanes.hi.lo + lanes.hi.hi;
    const int offset = component.offset;
    if (component.step == 4) return offset == 0 ? four.x : offset == 1 ? four.y : offset == 2 ? four.z : four.w;
    if (component.step == 2) return offset == 0 ? four.x + four.z : four.y + four.w;
    return four.x + four.y + four.z + four.w;
}

// The stack's parts are planes. Component n is the first of plane n, or lies as that one does.
kernel void squared_errors(global uint* totals, Stack items, Components components, CONST_FRAME(a), CONST_FRAME(b)) {
    local ulong scratch[4 * MAX_GROUP];
    const Place place = place_in(items);
    ulong4 sums = 0;
    if (place.x < place.width) {
        const Component plane = OF_PART(components.at, place.part);
        const int first = place.x * RUN;
        const Component second = components.at[1];
        const int left = max(plane.width * plane.step, second.plane == place.part ? second.width * second.step : 0) - first;
        const int shift = SHIFT(components.shift);
        const int end = min((place.y + 1) * ROWS, plane.height);
        Sum16 lanes = 0;
        for (int y = place.y * ROWS; y < end; ++y) {
            const uint16 from_a = load_run((global const Sample*)ROW(a, place.part, y) + first, 0, 1, left);
            const uint16 from_b = load_run((global const Sample*)ROW(b, place.part, y) + first, 0, 1, left);
            const uint16 error = (from_a >> shift) - (from_b >> shift);
            lanes += to_sums(error * error);
        }
        sums = (ulong4)(component_sum(lanes, place.part, first, components.at[0]),
                        component_sum(lanes, place.part, first, components.at[1]),
                        component_sum(lanes, place.part, first, components.at[2]),
                        component_sum(lanes, place.part, first, components.at[3]));
    }
    add_to_totals(totals, sums, scratch);
}

// Sums over each of four pieces side by side.
typedef struct {
    Sum4 a;
    Sum4 b;
    Sum4 squares;
    Sum4 products;
} Moments;

INLINE Sum4 fours(Sum16 lanes) {
    return lanes.even.even + lanes.even.odd + lanes.odd.even + lanes.odd.odd;
}

// Those of four blocks of 4x4 samples.
RETURNS_STRUCT Moments block_moments(global const uchar* a, ulong a_pitch, global const uchar* b, ulong b_pitch,
                             Component component, int x, int shift) {
    uint16 sum_a = 0;
    uint16 sum_b = 0;
    Sum16 squares = 0;
    Sum16 products = 0;
#pragma unroll 2
    for (int y = 0; y < 4; ++y) {
        const uint16 from_a = load_component(a + y * a_pitch, component, x) >> shift;
        const uint16 from_b = load_component(b + y * b_pitch, component, x) >> shift;
        sum_a += from_a;
        sum_b += from_b;
        squares += to_sums(from_a * from_a) + to_sums(from_b * from_b);
        products += to_sums(from_a * from_b);
    }
    const Moments moments = {fours(to_sums(sum_a)), fours(to_sums(sum_b)), fours(squares), fours(products)};
    return moments;
}

// The shift that brings a positive value below 2^31.
INLINE int excess_bits(Moment value) {
    return SAMPLE_BYTES == 1 ? 0 : max(33 - (int)clz((long)value), 0);
}

// The similarity of a window from its sums, with 30 bits of fraction.
INLINE long similarity(Moment a, Moment b, Moment squares, Moment products, Moment mean_floor, Moment variance_floor) {
    const Moment means = a * a + b * b + mean_floor;
    const Moment variances = squares * 64 - a * a - b * b + variance_floor;
    const int mean_shift = excess_bits(means);
    const int variance_shift = excess_bits(variances);
    const long over = (long)((2 * a * b + mean_floor) >> mean_shift) *
                      ((2 * (products * 64 - a * b) + variance_floor) >> variance_shift);
    const long under = (long)(means >> mean_shift) * (variances >> variance_shift);
    // |over| <= under. With `under` at 2^61 or more, its top 32 bits are a divisor that is exact enough.
    const long scale = 1L << ((int)clz(under) - 2);
    return over * scale / (under * scale >> 30);
}

// The stack's parts are components. A run holds three windows.
kernel void similarities(global uint* totals, Stack items, Components components, CONST_FRAME(a), CONST_FRAME(b),
                         long mean_floor, long variance_floor) {
    local ulong scratch[4 * MAX_GROUP];
    const Place place = place_in(items);
    long sum = 0;
    if (place.x < place.width) {
        const Component component = OF_PART(components.at, place.part);
        const int plane = component.plane;
        const int x = 12 * place.x;
        const int top = place.y * ROWS;
        const int bottom = min(top + ROWS, component.height / 4 - 1);
        Moments above = {(Sum4)0, (Sum4)0, (Sum4)0, (Sum4)0};
        for (int row = top; row <= bottom; ++row) {
            const Moments below = block_moments(ROW(a, plane, 4 * row), PITCH(a, plane), ROW(b, plane, 4 * row),
                                                PITCH(b, plane), component, x, SHIFT(components.shift));
#define WINDOW_SUM(field, left, right) (above.field.left + above.field.right + below.field.left + below.field.right)
#define SIMILARITY(left, right)                                                                          \
    similarity(WINDOW_SUM(a, left, right), WINDOW_SUM(b, left, right), WINDOW_SUM(squares, left, right), \
               WINDOW_SUM(products, left, right), mean_floor, variance_floor)
            if (row > top) {
                sum += SIMILARITY(s0, s1);
                if (x + 12 <= component.width) sum += SIMILARITY(s1, s2);
                if (x + 16 <= component.width) sum += SIMILARITY(s2, s3);
            }
            above = below;
        }
    }
    add_to_totals(totals, (long4)(0, 1, 2, 3) == (long)place.part ? (ulong4)sum : (ulong4)0, scratch);
}

// Counts in local memory where the bins fit. Any range serves: its work-items stride over the runs.
kernel void count_values(CONST_FRAME(in), Component component, int bin_shift, global uint* counts, uint bins) {
    local uint own[LOCAL_BINS];
    const uint own_bins = bins <= LOCAL_BINS ? bins : 0;
    const uint size = rondo_group_size();
    for (uint bin = rondo_local_id(); bin < own_bins; bin += size) own[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int y = get_global_id(1); y < component.height; y += get_global_size(1)) {
        for (int x = get_global_id(0) * RUN; x < component.width; x += get_global_size(0) * RUN) {
            const uint16 run = load_component(ROW(in, component.plane, y), component, x);
            uint found[RUN];
            vstore16(min(run >> bin_shift, (uint16)(bins - 1)), 0, found);
#pragma unroll
            for (int i = 0; i < RUN; ++i) {
                if (x + i >= component.width) break;
                if (own_bins == 0) {
                    atomic_inc(counts + found[i]);
                } else if (size == 1) {
                    ++own[found[i]];
                } else {
                    atomic_inc(own + found[i]);
                }
            }
        }
    }

    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = rondo_local_id(); bin < own_bins; bin += size) {
        if (own[bin] != 0) atomic_add(counts + bin, own[bin]);
    }
}
