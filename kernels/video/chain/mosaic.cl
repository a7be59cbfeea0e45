// Reads a Bayer mosaic as R, G and B, by the linear filters of Malvar, He and Cutler (2004).

#define MOSAIC_REACH 2

// Mirrored about the edge's own sample, which keeps each colour's place. The two nearest samples stand in for a picture
// too small for that.
INLINE int16 within_mosaic(int16 index, int count) {
    const int16 folded = max(index, -index);
    const int16 mirrored = min(folded, 2 * count - 2 - folded);
    return min(max(mirrored, index & 1), (int16)(count - 1));
}

INLINE float16 mosaic_at(JOB_SPACE const Job* job, const Frames* frames, int16 columns, int16 rows, int count,
                         int access, int across, int down) {
    const int16 xs =
        access == SCATTERED && across != 0 ? within_mosaic(columns + across, job->source_width) : columns + across;
    const int16 ys = down != 0 ? within_mosaic(rows + down, job->source_height) : rows;
    return load_component(frames, 0, xs, ys, count, access);
}

// Every sum is exact.
INLINE void demosaic(JOB_SPACE const Job* job, const Frames* frames, int16 columns, int16 rows, int count, int access,
                     float16* channels) {
#define AT(across, down) mosaic_at(job, frames, columns, rows, count, access, across, down)
    const float16 own = AT(0, 0);
    const float16 beside = AT(-1, 0) + AT(1, 0);
    const float16 stacked = AT(0, -1) + AT(0, 1);
    const float16 corners = AT(-1, -1) + AT(1, -1) + AT(-1, 1) + AT(1, 1);
    const float16 far_beside = AT(-2, 0) + AT(2, 0);
    const float16 far_stacked = AT(0, -2) + AT(0, 2);
#undef AT
    const float16 far = far_beside + far_stacked;

    // The colour that lies on all four sides, at the corners, beside, and above and below.
    const float16 of_sides = 0.5f * own + 0.25f * (beside + stacked) - 0.125f * far;
    const float16 of_corners = 0.75f * own + 0.25f * corners - 0.1875f * far;
    const float16 around_green = 0.625f * own - 0.125f * corners;
    const float16 of_beside = around_green + 0.5f * beside - 0.125f * far_beside + 0.0625f * far_stacked;
    const float16 of_stacked = around_green + 0.5f * stacked - 0.125f * far_stacked + 0.0625f * far_beside;

    const int16 in_red_column = (columns & 1) == RED_COLUMN;
    const int16 in_red_row = (rows & 1) == RED_ROW;
    channels[0] = in_red_row ? (in_red_column ? own : of_beside) : (in_red_column ? of_stacked : of_corners);
    channels[1] = in_red_row == in_red_column ? of_sides : own;
    channels[2] = in_red_row ? (in_red_column ? of_corners : of_stacked) : (in_red_column ? of_beside : own);
    const float white = (1 << 8 * SAMPLE_BYTES) - 1;
    UNROLLED for (int c = 0; c < 3; ++c) {
        channels[c] = channels[c] > 0.0f ? channels[c] : (float16)(0.0f);
        channels[c] = channels[c] < white ? channels[c] : (float16)(white);
    }
}
