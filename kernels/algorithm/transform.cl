// Writes `apply` of the same element of each input; with BY_INDEX, of the element's index.
//
// EACH_INPUT(M) is `M(a) M(b) ...`, and the input `a` has the type `a_type`.
#include "tile.cl"

#define PARAMETER(name) global const name##_type* name##_in,
#define ELEMENT(name) name##_in[i],

#if BY_INDEX
#define INDEX(index) index,
#else
#define INDEX(index)
#endif

#if GROUP_SIZE > 1

#define PACK_TYPE(name) DEFINE_PACK(name##_Pack, name##_pack, name##_type, PACK)
#define IS_ALIGNED(name) name##_pack_is_aligned(name##_in) &&
#define DECLARE_PACKS(name) name##_Pack name##_packs[ITEMS / PACK];
#define LOAD_PACK(name) name##_pack_load(&name##_packs[pack], name##_in + first + pack * GROUP_SIZE * PACK, true);
#define PACKED_ELEMENT(name) name##_packs[pack].items[i],

EACH_INPUT(PACK_TYPE)
DEFINE_PACK(OutputPack, output_pack, Output, PACK)

#endif

TILE_KERNEL void transform_tiles(EACH_INPUT(PARAMETER) global Output* out, ulong count OP_PARAMETERS) {
    const Context context = OP_CONTEXT;
    const size_t start = get_group_id(0) * TILE;
    const size_t end = min((ulong)start + TILE, count);
#if GROUP_SIZE > 1
    if (EACH_INPUT(IS_ALIGNED) output_pack_is_aligned(out) && end - start == TILE) {
        // All loads come first: `out` may be an input, so a compiler cannot move one past a store.
        const size_t first = start + rondo_local_id() * PACK;
        EACH_INPUT(DECLARE_PACKS)
        UNROLLED for (uint pack = 0; pack < ITEMS / PACK; ++pack) {
            EACH_INPUT(LOAD_PACK)
        }
        UNROLLED for (uint pack = 0; pack < ITEMS / PACK; ++pack) {
            const size_t place = first + pack * GROUP_SIZE * PACK;
            OutputPack results;
            UNROLLED for (uint i = 0; i < PACK; ++i) {
                results.items[i] = apply(EACH_INPUT(PACKED_ELEMENT) INDEX(place + i) context);
            }
            output_pack_store(out + place, &results, true);
        }
        return;
    }
#endif
    for (size_t i = start + rondo_local_id(); i < end; i += GROUP_SIZE) {
        out[i] = apply(EACH_INPUT(ELEMENT) INDEX(i) context);
    }
}
