// The running mean of the past is moved for every frame. At the frames' own density that would wear its finest detail
// away, so it is also kept in a `dense` plane, where sample (2x, 2y) is sample (x, y) of the frame.

// Stores those of four samples that lie in the plane, and their images in the border.
INLINE void store_four_mirrored(float4 values, global float* samples, Plane plane, int x, int y) {
    if (x >= BORDER && !has_image_after(x + 3, plane.width) && !has_images(y, plane.height)) {
        *(global float4*)AT(samples, plane, x, y) = values;
    } else if (y < plane.height) {
        float lanes[4];
        vstore4(values, 0, lanes);
        ROLLED for (int i = 0; i < 4 && x + i < plane.width; ++i) {
            store_one_mirrored(lanes[i], samples + plane.origin, plane.pitch, plane.width, plane.height, x + i, y);
        }
    }
}

// Moves the dense mean onto the present frame, in tiles of 8x8 samples. Those that the frame has too go to `aligned`.
kernel void align_past(global const float* restrict dense_past, Plane dense, global const float* restrict nodes,
                       Grid grid, References references, global float* restrict dense_aligned,
                       global float* restrict aligned, Plane plane) {
    const int j = get_global_id(1);
    if (8 * j >= dense.height) return;
    FOR_EACH_COLUMN(i, (dense.width + 7) / 8) {
        const int2 corner = (int2)(8 * i, 8 * j);
        const float2 vector = motion_at(nodes, grid, references, PAST, (int2)(4 * i + 2, 4 * j + 2));
        float8 rows[8];
        read_moved(dense_past, dense, corner, 2.0f * vector, rows);
        store_tile(rows, dense_aligned, dense, corner);
        UNROLLED for (int k = 0; k < 4; ++k) store_four_mirrored(rows[2 * k].even, aligned, plane, 4 * i, 4 * j + k);
    }
}

INLINE float16 load_aligned16(global const float* first) {
    return (float16)(load_aligned8(first), load_aligned8(first + 8));
}

// What lies halfway between the middle two of eight neighbours.
INLINE float8 halfway(const float8* neighbours) {
    return fma(neighbours[3] + neighbours[4], (float8)(0.6239525f),
               fma(neighbours[2] + neighbours[5], (float8)(-0.1653207f),
                   weigh_two(neighbours[1] + neighbours[6], 0.0527960f, neighbours[0] + neighbours[7], -0.0114278f)));
}

// Stores a row of the dense mean: `even` and `odd` in turns, added to a share of the aligned one.
INLINE void store_dense_row(float8 even, float8 odd, float kept, global const float* dense_aligned,
                            global float* dense_past, Plane dense, int x, int y) {
    ROLLED for (int i = 0; i < 2 && x + 8 * i < dense.width; ++i) {
        const float4 a = i == 0 ? even.lo : even.hi, b = i == 0 ? odd.lo : odd.hi;
        float8 row = (float8)(a.x, b.x, a.y, b.y, a.z, b.z, a.w, b.w);
        if (kept > 0.0f) row = fma(load_aligned8(AT(dense_aligned, dense, x + 8 * i, y)), (float8)(kept), row);
        store_mirrored(row, dense_past, dense, x + 8 * i, y);
    }
}

// Brings the dense mean up to date with `past`, in tiles of 8x4 of that one's samples. Only the change is interpolated,
// so what many frames have shown between the samples stays. It is dropped as far as the present replaced the past.
kernel void renew_past(global const float* restrict past, global const float* restrict aligned, Plane plane,
                       global const float8* restrict records, Plane means, References references,
                       global const float* restrict dense_aligned, global float* restrict dense_past, Plane dense) {
    const int j = get_global_id(1);
    if (4 * j >= plane.height) return;
    FOR_EACH_COLUMN(i, (plane.width + 7) / 8) {
        global const float8* const above = records + (long)j * means.width + 2 * i + 1;
        const float replaced = 0.5f * (above[0].s3 + above[means.width].s3);
        const float kept = references.first == PAST ? fma(-replaced, replaced, 1.0f) : 0.0f;

        float8 even[11], odd[11];
        UNROLLED for (int k = 0; k < 11; ++k) {
            const long first = plane.origin + (long)(4 * j + k - 3) * plane.pitch + (8 * i - 4);
            float16 row = load_aligned16(past + first);
            if (kept > 0.0f) row = fma(load_aligned16(aligned + first), (float16)(-kept), row);
            const float8 neighbours[8] = {row.s12345678, row.s23456789, row.s3456789a, row.s456789ab,
                                          row.s56789abc, row.s6789abcd, row.s789abcde, row.s89abcdef};
            even[k] = neighbours[3];
            odd[k] = halfway(neighbours);
        }
        UNROLLED for (int k = 0; k < 8; ++k) {
            if (8 * j + k >= dense.height) break;
            const int own = k / 2;
            store_dense_row(k % 2 == 0 ? even[own + 3] : halfway(even + own),
                            k % 2 == 0 ? odd[own + 3] : halfway(odd + own), kept, dense_aligned, dense_past, dense,
                            16 * i, 8 * j + k);
        }
    }
}
