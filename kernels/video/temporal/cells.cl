// Moves frames to and from the denoiser's form, in which it need not know their format.
//
// A cell is 4x4 samples of one component, row by row, scaled to 16 bits. Each component has a mirrored border of one
// cell, and the components are stacked.
#include "runs.cl"

#if SAMPLE_BYTES == 1
typedef uchar4 CellRow;
#else
typedef ushort4 CellRow;
#endif

INLINE int mirrored(int i, int size) {
    return clamp(i < 0 ? -1 - i : i >= size ? 2 * size - 1 - i : i, 0, size - 1);
}

// A ring's rows are aligned.
INLINE CellRow load_cell_row(global const uchar* row, Component component, int x) {
    global const Sample* samples = (global const Sample*)row + component.offset;
    const int step = component.step;
    const int width = component.width;
    if (x >= 0 && x + 4 <= width) {
        if (step == 1) return *(global const CellRow*)(samples + x);
        return (CellRow)(samples[x * step], samples[(x + 1) * step], samples[(x + 2) * step], samples[(x + 3) * step]);
    }
    return (CellRow)(samples[mirrored(x, width) * step], samples[mirrored(x + 1, width) * step],
                     samples[mirrored(x + 2, width) * step], samples[mirrored(x + 3, width) * step]);
}

kernel void gather(WINDOW(in), int offset, Components components, Stack stack, global ushort16* restrict cells) {
    const Place place = place_in(stack);
    if (place.x >= place.width) return;
    const Component component = OF_PART(components.at, place.part);
    global const uchar* frame = WINDOW_FRAME(in, offset);
    CellRow rows[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const int y = mirrored(4 * place.y - 4 + i, component.height);
        rows[i] = load_cell_row(frame + ROW(in, component.plane, y), component, 4 * place.x - 4);
    }
    const int16 values = convert_int16((Run)(rows[0], rows[1], rows[2], rows[3])) >> SHIFT(components.shift);
    cells[get_global_id(1) * stack.width + place.x] =
        convert_ushort16(min(values, (1 << components.bits) - 1) << (16 - components.bits));
}

INLINE void store_cell_row(CellRow values, global uchar* row, Component component, int x) {
    const int step = component.step;
    const int left = component.width - x;
    global Sample* samples = (global Sample*)row + component.offset + x * step;
    if (step == 1 && left >= 4 && (size_t)samples % sizeof(CellRow) == 0) {
        *(global CellRow*)samples = values;
        return;
    }
    samples[0] = values.s0;
    if (left > 1) samples[step] = values.s1;
    if (left > 2) samples[2 * step] = values.s2;
    if (left > 3) samples[3 * step] = values.s3;
}

// Writes the cells less their noise, of which each of the four blocks over a cell has found a share.
kernel void scatter(FRAME(out), Components components, Stack stack, global const ushort16* restrict cells,
                    global const short16* restrict noise) {
    const Place place = place_in(stack);
    if (place.x < 1 || place.x >= place.width - 1 || place.y < 1 || place.y >= place.height - 1) return;
    const size_t cell = get_global_id(1) * stack.width + place.x;
    const size_t layer = (size_t)stack.width * stack.height;
    const int16 fine = convert_int16(cells[cell]) - convert_int16(noise[cell]) - convert_int16(noise[cell + layer]) -
                       convert_int16(noise[cell + 2 * layer]) - convert_int16(noise[cell + 3 * layer]);
    const int dropped = 16 - components.bits;
    const int16 values = min(max((fine + (1 << dropped >> 1)) >> dropped, 0), (1 << components.bits) - 1);
    const Run run = to_run(values << SHIFT(components.shift));

    const Component component = OF_PART(components.at, place.part);
    const CellRow rows[4] = {run.s0123, run.s4567, run.s89ab, run.scdef};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const int y = 4 * place.y - 4 + i;
        if (y < component.height) store_cell_row(rows[i], ROW(out, component.plane, y), component, 4 * place.x - 4);
    }
}
