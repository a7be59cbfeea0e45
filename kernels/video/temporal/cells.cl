// Moves frames to and from the denoiser's form, in which it need not know their format.
//
// A cell is 4x4 samples of one component, row by row, scaled to 16 bits. Each component has a mirrored border of one
// cell, and the components are stacked.
#include "runs.cl"

#include "cell_places.cl"

typedef SAMPLES(4) Four;

INLINE int16 mirrored(int16 i, int size) {
    return clamp(i < 0 ? -1 - i : i >= size ? 2 * size - 1 - i : i, 0, size - 1);
}

// A ring's rows are aligned.
INLINE uint16 load_cell(global const uchar* plane, ulong pitch, Component component, int x, int y) {
    const int step = component.step;
    if (x >= 0 && x + 4 <= component.width && y >= 0 && y + 4 <= component.height) {
        global const uchar* first = plane + y * pitch + x * step * SAMPLE_BYTES;
#define CELL_ROW(i, offset, step) load_whole((global const Sample*)(first + i * pitch), offset, step, 4, WIDEST_ACCESS).s0123
#define CELL(offset, step) \
    (uint16)(CELL_ROW(0, offset, step), CELL_ROW(1, offset, step), CELL_ROW(2, offset, step), CELL_ROW(3, offset, step))
        if (step == 1) return CELL(0, 1);
        if (step == 2) return component.offset == 0 ? CELL(0, 2) : CELL(1, 2);
    }
    return load_scattered(plane, pitch, component.offset, step, mirrored(x + (LANE_NUMBERS & 3), component.width),
                          mirrored(y + (LANE_NUMBERS >> 2), component.height), 16);
}

kernel void gather(WINDOW(in), int offset, Components components, Stack stack, global ushort16* restrict cells) {
    FOR_EACH_PLACE(place, stack) {
        const Component component = OF_PART(components.at, place.part);
        const uint16 cell = load_cell(WINDOW_FRAME(in, offset) + WINDOW_ROW(in, component.plane, components.first_row),
                                      PITCH(in, component.plane) * components.row_step, component, 4 * place.x - 4, 4 * place.y - 4);
        const int16 values = min(as_int16(cell) >> SHIFT(components.shift), (int16)((1 << components.bits) - 1));
        cells[cell_index(stack, place)] = convert_ushort16(values << (16 - components.bits));
    }
}

// Stores the samples that lie within the component.
INLINE void store_cell(Run cell, global uchar* plane, ulong pitch, Component component, int x, int y) {
    global uchar* first = plane + y * pitch + (component.offset + x * component.step) * SAMPLE_BYTES;
    const bool is_whole = x + 4 <= component.width && y + 4 <= component.height;
    if (is_whole && component.step == 1 && ((size_t)first | pitch) % sizeof(Four) == 0) {
        *(global Four*)first = cell.s0123;
        *(global Four*)(first + pitch) = cell.s4567;
        *(global Four*)(first + 2 * pitch) = cell.s89ab;
        *(global Four*)(first + 3 * pitch) = cell.scdef;
        return;
    }
    Sample samples[16];
    vstore16(cell, 0, samples);
#pragma unroll
    for (int i = 0; i < 16; ++i) {
        if (is_whole || (x + i % 4 < component.width && y + i / 4 < component.height)) {
            ((global Sample*)(first + i / 4 * pitch))[i % 4 * component.step] = samples[i];
        }
    }
}

// Writes the cells less their noise, of which each of the four blocks over a cell has found a share.
kernel void scatter(FRAME(out), Components components, Stack stack, global const ushort16* restrict cells,
                    NOISE(const short16)) {
    FOR_EACH_PLACE(place, stack) {
        if (place.x < 1 || place.x >= place.width - 1 || place.y < 1 || place.y >= place.height - 1) continue;
        const size_t cell = cell_index(stack, place);
        const int16 fine = convert_int16(cells[cell]) - convert_int16(*NOISE_AT(0, cell)) -
                           convert_int16(*NOISE_AT(1, cell)) - convert_int16(*NOISE_AT(2, cell)) -
                           convert_int16(*NOISE_AT(3, cell));
        const int dropped = 16 - components.bits;
        const int16 values =
            min(max((fine + (1 << dropped >> 1)) >> dropped, (int16)0), (int16)((1 << components.bits) - 1));
        const Component component = OF_PART(components.at, place.part);
        store_cell(to_run(values << SHIFT(components.shift)), ROW(out, component.plane, components.first_row),
                   PITCH(out, component.plane) * components.row_step, component, 4 * place.x - 4, 4 * place.y - 4);
    }
}
