// Which passes a radix sort of 64-bit keys can leave out. The device decides, so that the host need not wait.
//
// A byte that is the same in all keys needs no pass. Nor do the low bytes, if the high ones (the prefix) tell most keys
// apart: once the keys are sorted by their prefix, one step puts each of the short runs that share a prefix in order.
// That step compares all pairs in a run, and a random sample shows how many pairs there would be. The sample decides
// only the speed, never the result.
#pragma once

#include "progress.cl"
#include "sort_key.cl"

// How many low bytes may be left out of the prefix. Fewer would save no step, and more leave too few prefixes.
#define FEWEST_LOW_BYTES 2
#define MOST_LOW_BYTES 5

// There are 4 * sqrt(count) samples, drawn with replacement. If a key's run has L keys on average, about 8 * L of them
// repeat an earlier sample's prefix.
#define MOST_REPEATS 24

/// It starts as zeros. As in src/algorithm/sort_plan.cpp.
typedef struct {
    uint varying_bytes;     ///< Bit b: the keys differ in byte b.
    uint crowded_prefixes;  ///< Bit b: too many keys share a prefix that leaves out b bytes.
    uint repeats[MOST_LOW_BYTES + 1];
} Survey;

/// The finishing step of SplitMix64.
ulong mix_bits(ulong bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9UL;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBUL;
    return bits ^ (bits >> 31);
}

/// Notes the prefixes of one random key in a hash table, and counts those that were there. An entry may overwrite
/// another, which hides a few repeats.
void take_sample(global Survey* survey, global uint* table, uint table_size, global const Key* keys, ulong count,
                 Ordinal flip, ulong seed, uint sample) {
    const Ordinal ordinal = ordinal_of(keys[mul_hi(mix_bits(seed + sample), count)], flip);
    uint repeated = 0;
    UNROLLED
    for (uint low_bytes = FEWEST_LOW_BYTES; low_bytes <= MOST_LOW_BYTES; ++low_bytes) {
        const ulong hash = mix_bits(((ordinal >> (8 * low_bytes)) * 8 + low_bytes) ^ seed);
        const uint fingerprint = (uint)hash | 1;
        const uint found = atomic_xchg(&table[mul_hi((uint)(hash >> 32), table_size)], fingerprint);
        repeated |= (uint)(found == fingerprint) << low_bytes;
    }
    uint crowded = 0;
    UNROLLED
    for (uint low_bytes = FEWEST_LOW_BYTES; low_bytes <= MOST_LOW_BYTES; ++low_bytes) {
        const uint bit = 1u << low_bytes;
        if ((repeated & bit) && atomic_inc(&survey->repeats[low_bytes]) == MOST_REPEATS) crowded |= bit;
    }
    if (crowded != 0) atomic_or(&survey->crowded_prefixes, crowded);
}

/// A bit for each pass that runs. An odd number of passes leaves the keys in the spare buffer, and order_runs brings
/// them back. Where a byte that varies is left out, that step is needed, so the number is made odd.
uint chosen_passes(global const Survey* survey) {
    const uint varying = survey->varying_bytes;
    const uint first_crowded = lowest_bit(survey->crowded_prefixes | 2u << MOST_LOW_BYTES);
    const uint left_out = first_crowded > FEWEST_LOW_BYTES ? varying & ((1u << (first_crowded - 1)) - 1) : 0;
    const uint passes = varying ^ left_out;
    return left_out != 0 && popcount(passes) % 2 == 0 ? passes | 1u << highest_bit(left_out) : passes;
}

/// Where the key at `index` belongs among its neighbours that have the same bits in `prefix_mask`.
Index place_in_run(global const Key* keys, Index count, Index index, Ordinal ordinal, Ordinal prefix_mask,
                   Ordinal flip) {
    Index place = index;
    for (Index i = index; i > 0; --i) {
        const Ordinal other = ordinal_of(keys[i - 1], flip);
        if ((other ^ ordinal) & prefix_mask) break;
        place -= other > ordinal;
    }
    for (Index i = index + 1; i < count; ++i) {
        const Ordinal other = ordinal_of(keys[i], flip);
        if ((other ^ ordinal) & prefix_mask) break;
        place += other < ordinal;
    }
    return place;
}

// The keys that a work-item loads together.
#define KEYS_IN_FLIGHT 2

/// The last step after an odd number of passes: moves the keys out of the spare buffer, and sorts them by the bytes
/// that were left out.
TILE_KERNEL void order_runs(global const Key* keys, global Key* keys_out, global const Value* values,
                            global Value* values_out, Index count, Ordinal flip, global const Survey* survey) {
    const uint passes = chosen_passes(survey);
    if (popcount(passes) % 2 == 0) return;
    const bool is_sorted = passes == survey->varying_bytes;
    const Ordinal prefix_mask = ~(Ordinal)0 << (8 * lowest_bit(passes));
    const Index stride = (Index)get_global_size(0);
    for (Index first = (Index)get_global_id(0); first < count; first += KEYS_IN_FLIGHT * stride) {
        Key own_keys[KEYS_IN_FLIGHT];
        Value own_values[KEYS_IN_FLIGHT];
        UNROLLED
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) {
            const Index index = min(first + i * stride, count - 1);
            own_keys[i] = keys[index];
            if (HAS_VALUES) own_values[i] = values[index];
        }
        UNROLLED
        for (uint i = 0; i < KEYS_IN_FLIGHT; ++i) {
            const Index index = first + i * stride;
            if (index >= count) break;
            const Ordinal ordinal = ordinal_of(own_keys[i], flip);
            const Index place = is_sorted ? index : place_in_run(keys, count, index, ordinal, prefix_mask, flip);
            keys_out[place] = own_keys[i];
            if (HAS_VALUES) values_out[place] = own_values[i];
        }
    }
}
