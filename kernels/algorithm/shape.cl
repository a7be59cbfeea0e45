// A group of GROUP_SIZE work-items takes a tile of ITEMS elements for each.
#pragma once

#define TILE (GROUP_SIZE * ITEMS)
#define TILE_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))

// Unrolling keeps a work-item's arrays in a GPU's registers. On a CPU it only makes the build slow.
#if defined(RONDO_CPU) || GROUP_SIZE == 1
#define UNROLLED
#else
#define UNROLLED _Pragma("unroll")
#endif
