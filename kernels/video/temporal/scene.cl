// The scene score. The last three frames shrink to thumbnails, which hold little noise, and each tile of one is looked
// for in the one before. What motion leaves unexplained is set against the contrast that there is to explain.
#include "runs.cl"

#define FRAMES 3
#define PIXELS (WIDTH * HEIGHT)
#define TILES_ACROSS (WIDTH / TILE_WIDTH)
#define TILES (TILES_ACROSS * (HEIGHT / TILE_HEIGHT))
// A thumbnail's pixel is the mean of at most this many samples each way, and has 12 bits.
#define TAPS 8
#define THUMBNAIL_BITS 12

// Each frame has a thumbnail of three components, then one of the noise in them.
#define THUMBNAIL(thumbnails, age) (thumbnails + (age)*6 * PIXELS)
#define GRAIN(thumbnail) (thumbnail + 3 * PIXELS)
// `tiles` holds three numbers for each tile of each frame.
#define RESIDUALS(tiles, age) (tiles + (age)*TILES)
#define CONTRASTS(tiles, age) (tiles + (FRAMES + (age)) * TILES)
#define GRAINS(tiles, age) (tiles + (2 * FRAMES + (age)) * TILES)

typedef struct {
    int first;
    int step;
    int count;
} Taps;

// An even number of samples around a pixel's centre, or one. In a small frame, neighbours share them.
INLINE Taps taps_of(int pixel, int pixels, int samples) {
    const int step = max((samples / pixels + TAPS / 2) / TAPS, 1);
    const int count = max(min(samples / 8 * 2, TAPS), 1);
    const int span = (count - 1) * step + 1;
    const Taps taps = {clamp((2 * pixel + 1) * samples / (2 * pixels) - span / 2, 0, samples - span), step, count};
    return taps;
}

INLINE short thumbnail_value(int sum, int count, int bits) {
    return min(16 * sum / count >> (bits + 4 - THUMBNAIL_BITS), (1 << THUMBNAIL_BITS) - 1);
}

// A component that the format lacks is 0, and alpha is left out. The samples' sum with the signs of a chessboard has
// as much noise as their plain sum, and little of the picture.
kernel void shrink(WINDOW(in), Components components, global short* restrict thumbnails, global int* restrict tiles) {
    const int x = get_global_id(0);
    const int row = get_global_id(1);
    if (x >= WIDTH || row >= FRAMES * 3 * HEIGHT) return;
    if (row * WIDTH + x < FRAMES * TILES) RESIDUALS(tiles, 0)[row * WIDTH + x] = INT_MAX;

    const int age = row / (3 * HEIGHT);
    const int part = row / HEIGHT % 3;
    global short* pixel = THUMBNAIL(thumbnails, age) + row % (3 * HEIGHT) * WIDTH + x;
    if (part >= components.count) {
        *pixel = *GRAIN(pixel) = 0;
        return;
    }
    const Component component = OF_PART(components.at, part);
    const Taps across = taps_of(x, WIDTH, component.width);
    const Taps down = taps_of(row % HEIGHT, HEIGHT, component.height);
    global const uchar* frame = WINDOW_FRAME(in, -age);
    int sum = 0;
    int chessboard = 0;
    for (int j = 0; j < down.count; ++j) {
        uint samples[MOST_LANES];
        vstore16(
            load_scattered(frame + WINDOW_ROW(in, component.plane, down.first + j * down.step), 0, component.offset,
                           component.step, across.first + min(LANE_NUMBERS, (int16)(across.count - 1)) * across.step,
                           (int16)(0), TAPS),
            0, samples);
        chessboard = -chessboard;
#pragma unroll
        for (int i = 0; i < TAPS; ++i) {
            const int value = i < across.count ? samples[i] >> components.shift : 0;
            sum += value;
            chessboard += i % 2 == 0 ? value : -value;
        }
    }
    const int count = across.count * down.count;
    *pixel = thumbnail_value(sum, count, components.bits);
    *GRAIN(pixel) = count == 1 ? 0 : thumbnail_value(abs(chessboard), count, components.bits);
}

#if TILE_WIDTH != 8
#error "a tile's row is a short8"
#endif

INLINE int8 tile_row(global const short* thumbnail, int2 corner, int component, int row) {
    return convert_int8(vload8(0, thumbnail + component * PIXELS + (corner.y + row) * WIDTH + corner.x));
}

INLINE int sum_of_row(int8 lanes) {
    return sum_of_lanes((int16)(lanes, (int8)0));
}

INLINE int tile_sum(global const short* thumbnail, int2 corner, int component) {
    int8 sums = 0;
    for (int row = 0; row < TILE_HEIGHT; ++row) sums += tile_row(thumbnail, corner, component, row);
    return sum_of_row(sums);
}

// The sum of the distances from each component's mean.
INLINE int tile_contrast(global const short* thumbnail, int2 corner) {
    int8 distances = 0;
    for (int component = 0; component < 3; ++component) {
        const int mean = tile_sum(thumbnail, corner, component) / (TILE_WIDTH * TILE_HEIGHT);
        for (int row = 0; row < TILE_HEIGHT; ++row) {
            distances += as_int8(abs(tile_row(thumbnail, corner, component, row) - mean));
        }
    }
    return sum_of_row(distances);
}

INLINE int tile_difference(global const short* now, int2 corner, global const short* before, int2 source) {
    int8 distances = 0;
    for (int component = 0; component < 3; ++component) {
#pragma unroll
        for (int row = 0; row < TILE_HEIGHT; ++row) {
            const int8 difference = tile_row(now, corner, component, row) - tile_row(before, source, component, row);
            distances += max(difference, -difference);
        }
    }
    return sum_of_row(distances);
}

// A work-item tries one tile at one height. The oldest frame has none before it.
kernel void match(global const short* restrict thumbnails, global int* restrict tiles) {
    const int age = get_global_id(0) / TILES;
    const int tile = get_global_id(0) % TILES;
    const int rise = (int)get_global_id(1) - REACH;
    if (age >= FRAMES || rise > REACH) return;
    global const short* now = THUMBNAIL(thumbnails, age);
    const int2 corner = (int2)(tile % TILES_ACROSS * TILE_WIDTH, tile / TILES_ACROSS * TILE_HEIGHT);
    if (rise == 0) CONTRASTS(tiles, age)[tile] = tile_contrast(now, corner);
    if (rise == 1) {
        GRAINS(tiles, age)
        [tile] = tile_sum(GRAIN(now), corner, 0) + tile_sum(GRAIN(now), corner, 1) + tile_sum(GRAIN(now), corner, 2);
    }

    const int y = corner.y + rise;
    if (age == FRAMES - 1 || y < 0 || y > HEIGHT - TILE_HEIGHT) return;
    int least = INT_MAX;
    for (int x = max(corner.x - REACH, 0); x <= min(corner.x + REACH, WIDTH - TILE_WIDTH); ++x) {
        least = min(least, tile_difference(now, corner, THUMBNAIL(now, 1), (int2)(x, y)));
    }
    atomic_min(RESIDUALS(tiles, age) + tile, least);
}

INLINE long sum_of_tiles(global const int* tiles) {
    int sum = 0;
    for (int i = 0; i < TILES; ++i) sum += tiles[i];
    return sum;
}

#define SCORE_ONE 65536
#define MOST_BY_MOTION (SCORE_ONE / 4)
// The contrast that even a flat picture is granted, in code values of 8 bits a pixel.
#define LEAST_CONTRAST 16

// From 0 to SCORE_ONE, between the frame of `age` and the one before it.
INLINE int change_at(global const int* tiles, int age) {
    // Two noises differ by the root of 2 times their size, and the best of many places by a little less.
    const long by_noise = (sum_of_tiles(GRAINS(tiles, age)) + sum_of_tiles(GRAINS(tiles, age + 1))) * 9 / 16;
    const long residual = max(sum_of_tiles(RESIDUALS(tiles, age)) - by_noise, 0L);
    const long contrast = (sum_of_tiles(CONTRASTS(tiles, age)) + sum_of_tiles(CONTRASTS(tiles, age + 1))) / 2;
    return residual * SCORE_ONE / (residual + contrast + (LEAST_CONTRAST * PIXELS << (THUMBNAIL_BITS - 8)));
}

// A cut is sudden, so change that was going on already counts for less, up to what motion can make.
kernel void judge(global const int* restrict tiles, global float* restrict score) {
    const int change = change_at(tiles, 0);
    *score = (change - min(min(change, change_at(tiles, 1)), MOST_BY_MOTION) / 3) * (1.0f / SCORE_ONE);
}
