// Estimates the noise from the finest diagonal detail of PROBES patches, where pictures have the least of their own.

#define PROBES_ACROSS 16
#define PROBE_CELLS 4
#define UNUSABLE INT_MAX

// The sum over a cell's four squares of 2x2 samples. For noise alone, each has a deviation of twice sigma.
INLINE int diagonal_detail(int16 cell) {
    const int8 across = cell.even - cell.odd;
    const uint4 detail = abs(across.s0145 - across.s2367);
    return detail.x + detail.y + detail.z + detail.w;
}

// Writes each probe's sigma over space, then over time. A patch that is flat or clipped says nothing about the rest.
kernel void probe_noise(Components components, Stack stack, global const ushort16* restrict present,
                        global const ushort16* restrict other, int has_other, global int* restrict probes) {
    const int probe = get_global_id(0);
    const int part = get_global_id(1);
    if (probe >= PROBES || part >= components.count) return;
    const Component component = OF_PART(components.at, part);
    const int2 whole_cells = (int2)(component.width, component.height) / 4;
    const int2 size = min(whole_cells, (int2)PROBE_CELLS);
    const int2 corner =
        1 + (whole_cells - size) * (int2)(probe % PROBES_ACROSS, probe / PROBES_ACROSS) / (PROBES_ACROSS - 1);
    const int top = part == 0 ? 0 : OF_PART(stack.ends, part - 1);
    const int white = 65536 - (1 << (16 - components.bits));

    int in_space = 0;
    int in_time = 0;
    int16 clipped = 0;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const size_t cell = (size_t)(top + corner.y + y) * stack.width + corner.x + x;
            const int16 now = convert_int16(present[cell]);
            in_space += diagonal_detail(now);
            in_time += diagonal_detail(now - convert_int16(other[cell]));
            clipped -= (now == 0) | (now == white);
        }
    }
    const int cells = size.x * size.y;
    const bool usable = in_space != 0 && sum_of_lanes(clipped) <= 4 * cells;
    // In 256ths: from the mean magnitude of Gaussian noise to its sigma, for the probe at the lower quartile.
    const int over_space = usable ? in_space / cells * 43 / 256 : UNUSABLE;
    const int over_time = usable ? in_time / cells * 243 / 8 / 256 : UNUSABLE;
    probes[2 * part * PROBES + probe] = over_space;
    probes[(2 * part + 1) * PROBES + probe] = has_other ? over_time : over_space;
}

// The lower quartile of each estimate's usable probes, or 0 unless half of them are. Each work-item ranks one probe.
kernel void choose_sigmas(int estimates, global const int* restrict probes, global int* restrict sigmas) {
    const int probe = get_global_id(0);
    const int estimate = get_global_id(1);
    if (probe >= PROBES || estimate >= estimates) return;
    global const int* all = probes + estimate * PROBES;
    const int own = all[probe];
    int rank = 0;
    int usable = 0;
    for (int i = 0; i < PROBES; ++i) {
        rank += (all[i] < own) | ((all[i] == own) & (i < probe));
        usable += all[i] != UNUSABLE;
    }
    if (rank == usable / 4) sigmas[estimate] = usable >= PROBES / 2 ? min(own, MAX_SIGMA) : 0;
}
