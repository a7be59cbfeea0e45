// A pass of the radix sort for GPUs: a group sorts a tile by one digit in local memory, and writes it out in runs.
//
// With SINGLE_PASS, count_all_digits runs once, and a tile learns from those before it where its keys go. Without,
// count_digits and a scan run before each pass. With SKIPS_PASSES, radix_survey.cl chooses the passes that run.

#include <rondo/work_group.cl>

#include "progress.cl"
#include "radix_layout.cl"
#if SKIPS_PASSES
#include "radix_survey.cl"
#else
typedef uint Survey;  // The pointers to it are null.
#endif

#define SUB_GROUPS ((GROUP_SIZE + RONDO_SUB_GROUP_SIZE - 1) / RONDO_SUB_GROUP_SIZE)
#define DIGITS_EACH ((DIGITS + GROUP_SIZE - 1) / GROUP_SIZE)

#define LOOK_BACK_WIDTH 8

RONDO_DEFINE_WORK_GROUP_OPS(keys, uint, RONDO_ADD)

// Each sub-group has a contiguous part of a tile, in rows of a key a lane.

uint first_position(void) {
    return rondo_sub_group_id() * (RONDO_SUB_GROUP_SIZE * ITEMS) + rondo_lane();
}

/// Whether the work-item has a key in `row`.
bool has_row(Tile tile, uint row) {
    return (int)(row * rondo_sub_group_size()) < (int)tile.size - (int)first_position();
}

/// Fills a short tile up with keys that sort last.
void load_keys(Key* mine, global const Key* keys, Tile tile, Ordinal flip) {
    keys += tile.begin + first_position();
    if (tile.size == TILE) {
        UNROLLED
        for (uint i = 0; i < ITEMS; ++i) mine[i] = keys[i * rondo_sub_group_size()];
    } else {
        UNROLLED
        for (uint i = 0; i < ITEMS; ++i) mine[i] = has_row(tile, i) ? keys[i * rondo_sub_group_size()] : last_key(flip);
    }
}

void load_values(Value* mine, global const Value* values, Tile tile) {
    values += tile.begin + first_position();
    UNROLLED
    for (uint i = 0; i < ITEMS; ++i) mine[i] = has_row(tile, i) ? values[i * rondo_sub_group_size()] : 0;
}

// A key's digit is a byte of its ordinal, and its bin is the counter that it has in local memory. For an integer the
// bin is the key's own byte, without the flip, which saves an instruction for each key. The few loops over digits apply
// the flip instead.

uint bin_of(Key key, Ordinal flip, uint pass) {
    const Ordinal bytes = KEY_IS_FLOAT ? ordinal_of(key, flip) : key;
#if defined(RONDO_NVIDIA) && KEY_BYTES <= 4
    uint byte;
    __asm__("prmt.b32 %0, %1, 0, %2;" : "=r"(byte) : "r"(bytes), "r"(0x4440 + pass));
    return byte;
#else
    return (uint)(bytes >> (DIGIT_BITS * pass)) & (DIGITS - 1);
#endif
}

uint bin_of_digit(uint digit, Ordinal flip, uint pass) {
    return KEY_IS_FLOAT ? digit : digit ^ ((uint)(flip >> (DIGIT_BITS * pass)) & (DIGITS - 1));
}

void clear_counters(local uint* counters, uint count) {
    for (uint i = rondo_local_id(); i < count; i += GROUP_SIZE) counters[i] = 0;
}

/// Counts a tile's digits for `passes` passes from `first_pass`.
void count_tile(local uint* counters, global const Key* keys, Tile tile, Ordinal flip, uint first_pass, uint passes) {
    Key mine[ITEMS];
    load_keys(mine, keys, tile, flip);
    UNROLLED
    for (uint i = 0; i < ITEMS; ++i) {
        if (has_row(tile, i)) {
            UNROLLED
            for (uint pass = 0; pass < passes; ++pass) {
                atomic_inc(&counters[pass * DIGITS + bin_of(mine[i], flip, first_pass + pass)]);
            }
        }
    }
}

#if SINGLE_PASS

#if INDEX_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define add_to_index atom_add
#if RONDO_NVIDIA >= 70
#define peek_index(word) (*(volatile global Index*)(word))
#define post_index(word, value) (*(volatile global Index*)(word) = (value))
#else
#define peek_index(word) atom_add(word, 0)
#define post_index atom_xchg
#endif
#else
#define add_to_index atomic_add
#define peek_index peek_word
#define post_index post_word
#endif

RONDO_DEFINE_WORK_GROUP_OPS(index, Index, RONDO_ADD)

// A tile tells the later ones about each digit in one word: first its own count, then with COMPLETE the position after
// its keys. The top bit alternates with `turn`, the number of passes that have run, so a word left by the last pass
// reads as not yet written.
#define CURRENT ((Index)1 << (8 * INDEX_BYTES - 1))
#define COMPLETE (CURRENT >> 1)

Index read_status(global Index* status, uint turn) {
    return peek_index(status) ^ (turn % 2 ? CURRENT : 0);
}

void write_status(global Index* status, Index word, uint turn) {
    post_index(status, word | (turn % 2 ? 0 : CURRENT));
}

/// Where the first key with `digit` goes of tile `number`, which is not its segment's first. Several tiles are read at
/// once, since many start in the time that one read takes.
Index look_back(global Index* statuses, uint number, uint digit, uint turn) {
    Index target = 0;
    while (true) {
        Index words[LOOK_BACK_WIDTH];
        UNROLLED
        for (uint i = 0; i < LOOK_BACK_WIDTH; ++i) {
            words[i] = read_status(&statuses[(size_t)(max(number, i + 1) - i - 1) * DIGITS + digit], turn);
        }
        UNROLLED
        for (uint i = 0; i < LOOK_BACK_WIDTH; ++i) {
            if (!(words[i] & CURRENT)) break;
            target += words[i];
            if (words[i] & COMPLETE) return target & (COMPLETE - 1);
            --number;
        }
    }
}

#if SEGMENTED
kernel void clear_histograms(global const Census* census, global Index* histograms) {
    const size_t count = census->faulty ? 0 : (size_t)census->long_segments * (PASSES * DIGITS);
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) histograms[i] = 0;
}
#endif

/// Adds up each segment's digits for all passes, and clears the tiles' status words. With SKIPS_PASSES it also fills in
/// `survey`, for which the first groups take a sample for each work-item instead. `sample_table` starts as zeros.
TILE_KERNEL void count_all_digits(global const Key* keys, Index count, global const Census* census,
                                  global const LongSegment* owners, Ordinal flip, global Index* histograms,
                                  global Index* statuses, global Survey* survey, uint samples,
                                  global uint* sample_table, uint sample_table_size, ulong seed) {
    local uint counters[PASSES * DIGITS];
    const uint sampling_groups = SKIPS_PASSES ? (samples + GROUP_SIZE - 1) / GROUP_SIZE : 0;
#if SKIPS_PASSES
    local uint varying_bytes;
    if (rondo_local_id() == 0) varying_bytes = 0;
    const Key first_key = keys[0];
    if (get_group_id(0) < sampling_groups) {
        const uint sample = (uint)get_global_id(0);
        if (sample < samples) take_sample(survey, sample_table, sample_table_size, keys, count, flip, seed, sample);
    }
#endif
    const ulong tiles = count_tiles(count, TILE, census);
    const uint counting_groups = (uint)get_num_groups(0) - sampling_groups;
    const uint begin = (uint)(tiles * sub_sat((uint)get_group_id(0), sampling_groups) / counting_groups);
    const uint end = (uint)(tiles * sub_sat((uint)get_group_id(0) + 1, sampling_groups) / counting_groups);
    clear_counters(counters, PASSES * DIGITS);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint number = begin; number < end; ++number) {
        const Tile tile = find_tile(number, count, TILE, owners);
        count_tile(counters, keys, tile, flip, 0, PASSES);
        for (uint digit = rondo_local_id(); digit < DIGITS; digit += GROUP_SIZE) {
            statuses[(size_t)number * DIGITS + digit] = 0;
        }
        if (number + 1 == end || tile.place + 1 == tile.segment_tiles) {
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint i = rondo_local_id(); i < PASSES * DIGITS; i += GROUP_SIZE) {
                local uint* counter = &counters[i / DIGITS * DIGITS + bin_of_digit(i % DIGITS, flip, i / DIGITS)];
                if (*counter) add_to_index(&histograms[(size_t)tile.segment * (PASSES * DIGITS) + i], *counter);
#if SKIPS_PASSES
                const bool differs = *counter != 0 && i % DIGITS != digit_of(first_key, flip, i / DIGITS);
                if (differs) atomic_or(&varying_bytes, 1u << (i / DIGITS));
#endif
                *counter = 0;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
#if SKIPS_PASSES
    if (rondo_local_id() == 0) atomic_or(&survey->varying_bytes, varying_bytes);
#endif
}

#else

TILE_KERNEL void count_digits(global const Key* keys, Index count, uint tile_size, global const Census* census,
                         global const LongSegment* owners, Ordinal flip, uint pass, global Index* counts) {
    local uint counters[DIGITS];
    const uint number = (uint)get_group_id(0);
    if (number >= count_tiles(count, TILE, census)) return;
    const Tile tile = find_tile(number, count, TILE, owners);
    clear_counters(counters, DIGITS);
    barrier(CLK_LOCAL_MEM_FENCE);
    count_tile(counters, keys, tile, flip, pass, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint digit = rondo_local_id(); digit < DIGITS; digit += GROUP_SIZE) {
        counts[count_slot(tile, number, digit)] = counters[bin_of_digit(digit, flip, pass)];
    }
}

#endif

typedef struct {
    uint next_slots[SUB_GROUPS * DIGITS];  // By sub-group and bin: first a count, then a slot of the sorted tile.
    Index shifts[DIGITS];                  // From a slot to a place in the output.
    uint pass;
    uint scratch[RONDO_WORK_GROUP_SCRATCH(GROUP_SIZE)];
    Index index_scratch[RONDO_WORK_GROUP_SCRATCH(GROUP_SIZE)];
} TileMemory;

typedef struct {
    global const Key* keys;
    global Key* keys_out;
    global const Value* values;
    global Value* values_out;
    Ordinal flip;
    uint pass;
    uint turn;  // How many passes have run before this one.
    global const Index* totals;
    global Index* statuses;
    local Key* sorted_keys;  // The two take turns in the same memory.
    local Value* sorted_values;
} Pass;

/// A bit for each lane with the same bin. `ones` is ~0.
uint lanes_alike(uint bin, uint ones, local uint* scratch) {
#if RONDO_SUB_GROUP_NATIVE && GROUP_SIZE % 32 == 0
    // The same as rondo_match, with fewer instructions for the logic unit, which limits this kernel. A lane whose bit
    // is clear inverts the vote by multiplying (x * -1 - 1 is ~x), and one lop3 takes the AND of three votes.
    uint votes[DIGIT_BITS];
    UNROLLED
    for (uint bit = 0; bit < DIGIT_BITS; ++bit) {
        __asm__ volatile(
            "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff;"
            "  @!p mad.lo.u32 %0, %0, %2, %2; }"
            : "=&r"(votes[bit])
            : "r"(bin & (1u << bit)), "r"(ones));
    }
    uint lanes = votes[0];
    UNROLLED
    for (uint bit = 1; bit < DIGIT_BITS - 1; bit += 2) {
        __asm__("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(lanes) : "r"(votes[bit]), "r"(votes[bit + 1]));
    }
    return lanes & votes[DIGIT_BITS - 1];
#else
    return rondo_match(bin, DIGIT_BITS, scratch);
#endif
}

/// Hands each lane of a row the next place for its bin, in the order of the lanes.
uint take_slot(local uint* next_slots, uint bin, uint ones, local uint* scratch) {
    const uint alike = lanes_alike(bin, ones, scratch);
    const uint slot = next_slots[bin] + popcount(alike & rondo_lanes_below());
    rondo_sub_group_barrier();
    if ((alike & (~1u << rondo_lane())) == 0) next_slots[bin] = slot + 1;
    rondo_sub_group_barrier();
    return slot;
}

/// What a work-item knows of the digits that it looks after, from `rondo_local_id() * DIGITS_EACH` on.
typedef struct {
    uint counts[DIGITS_EACH];
    uint first_slots[DIGITS_EACH];
} Digits;

#define FOR_EACH_OWN_DIGIT(i, digit) \
    UNROLLED                         \
    for (uint i = 0, digit = rondo_local_id() * DIGITS_EACH; i < DIGITS_EACH; ++i, ++digit) if (digit < DIGITS)

/// Turns the sub-groups' counts into the places where their keys start.
void assign_slots(local TileMemory* memory, Digits* digits, const Pass* pass, Tile tile, uint number) {
    uint mine = 0;
    FOR_EACH_OWN_DIGIT(i, digit) {
        local const uint* counts = memory->next_slots + bin_of_digit(digit, pass->flip, pass->pass);
        uint count = 0;
        UNROLLED
        for (uint part = 0; part < SUB_GROUPS; ++part) count += counts[part * DIGITS];
#if SINGLE_PASS
        if (tile.place > 0) write_status(&pass->statuses[(size_t)number * DIGITS + digit], count, pass->turn);
#endif
        digits->counts[i] = count;
        mine += count;
    }
    uint total;
    uint slot = keys_work_group_exclusive_scan(mine, 0, &total, memory->scratch);
    FOR_EACH_OWN_DIGIT(i, digit) {
        local uint* counts = memory->next_slots + bin_of_digit(digit, pass->flip, pass->pass);
        digits->first_slots[i] = slot;
        UNROLLED
        for (uint part = 0; part < SUB_GROUPS; ++part) {
            const uint count = counts[part * DIGITS];
            counts[part * DIGITS] = slot;
            slot += count;
        }
    }
}

#if SINGLE_PASS
/// A segment's first tile has its targets from the histogram, and starts the chain of status words.
void start_segment(local TileMemory* memory, const Digits* digits, const Pass* pass, Tile tile, uint number) {
    global const Index* histogram = pass->totals + ((size_t)tile.segment * PASSES + pass->pass) * DIGITS;
    Index mine = 0;
    FOR_EACH_OWN_DIGIT(i, digit) mine += histogram[digit];
    Index total;
    Index target = index_work_group_exclusive_scan(mine, tile.segment_begin, &total, memory->index_scratch);
    FOR_EACH_OWN_DIGIT(i, digit) {
        const Index word = COMPLETE | (target + digits->counts[i]);
        write_status(&pass->statuses[(size_t)number * DIGITS + digit], word, pass->turn);
        memory->shifts[bin_of_digit(digit, pass->flip, pass->pass)] = target - digits->first_slots[i];
        target += histogram[digit];
    }
}
#endif

void find_shifts(local TileMemory* memory, const Digits* digits, const Pass* pass, Tile tile, uint number) {
    FOR_EACH_OWN_DIGIT(i, digit) {
#if SINGLE_PASS
        if (tile.place == 0) return;
        const Index target = look_back(pass->statuses, number, digit, pass->turn);
        const Index word = COMPLETE | (target + digits->counts[i]);
        write_status(&pass->statuses[(size_t)number * DIGITS + digit], word, pass->turn);
#else
        const Index target = scanned_target(pass->totals, tile, number, digit);
#endif
        memory->shifts[bin_of_digit(digit, pass->flip, pass->pass)] = target - digits->first_slots[i];
    }
}

// Small numbers are packed, since registers limit how many groups run at once.

uint packed(const uint* words, uint bits, uint i) {
    return (words[i * bits / 32] >> (i * bits % 32)) & ((1u << bits) - 1);
}

/// `i` must count up from 0.
void pack(uint* words, uint bits, uint i, uint number) {
    const uint word = i * bits / 32;
    words[word] = i * bits % 32 == 0 ? number : words[word] + (number << (i * bits % 32));
}

/// Writes out the keys of a tile, and notes their bins. `left` is its size less the work-item's id.
void store_keys(local const TileMemory* memory, const Pass* pass, int left, uint* bins) {
    local const Key* sorted = pass->sorted_keys + rondo_local_id();
    UNROLLED
    for (int i = 0; i < ITEMS; ++i) {
        const Key key = sorted[i * GROUP_SIZE];
        const uint bin = bin_of(key, pass->flip, pass->pass);
        const Index target = memory->shifts[bin] + rondo_local_id() + i * GROUP_SIZE;
        if (i * GROUP_SIZE < left) pass->keys_out[target] = key;
        pack(bins, DIGIT_BITS, i, bin);
    }
}

void store_values(local const TileMemory* memory, const Pass* pass, int left, const uint* bins) {
    local const Value* sorted = pass->sorted_values + rondo_local_id();
    UNROLLED
    for (int i = 0; i < ITEMS; ++i) {
        const Index target = memory->shifts[packed(bins, DIGIT_BITS, i)] + rondo_local_id() + i * GROUP_SIZE;
        const Value value = sorted[i * GROUP_SIZE];
        if (i * GROUP_SIZE < left) pass->values_out[target] = value;
    }
}

void scatter_tile(local TileMemory* memory, const Pass* pass, Tile tile, uint number) {
    local uint* const next_slots = memory->next_slots + rondo_sub_group_id() * DIGITS;
    if (rondo_local_id() == 0) memory->pass = pass->pass;
    Key keys[ITEMS];
    load_keys(keys, pass->keys, tile, pass->flip);
    UNROLLED
    for (uint bin = 0; bin < DIGITS; bin += rondo_sub_group_size()) {
        if (bin + rondo_lane() < DIGITS) next_slots[bin + rondo_lane()] = 0;
    }
    rondo_sub_group_barrier();

    // Counting first lets the later tiles have the counts while this one ranks its keys.
    UNROLLED
    for (uint i = 0; i < ITEMS; ++i) atomic_inc(&next_slots[bin_of(keys[i], pass->flip, pass->pass)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    Digits digits;
    assign_slots(memory, &digits, pass, tile, number);
#if SINGLE_PASS
    if (tile.place == 0) start_segment(memory, &digits, pass, tile, number);
#endif
    barrier(CLK_LOCAL_MEM_FENCE);

    uint slots[(ITEMS + 1) / 2];
    // The pass is read back from local memory to hide its value from the compiler. Otherwise that would keep each key's
    // bin from the counting above in a register, and turn the multiplications by `ones` back into logic.
    const uint same_pass = *(volatile local uint*)&memory->pass;
    const uint ones = same_pass - pass->pass - 1;
    UNROLLED
    for (uint i = 0; i < ITEMS; ++i) {
        const uint slot = take_slot(next_slots, bin_of(keys[i], pass->flip, same_pass), ones, memory->scratch);
        pass->sorted_keys[slot] = keys[i];
        pack(slots, 16, i, slot);
    }

    Value values[ITEMS];
    if (HAS_VALUES) load_values(values, pass->values, tile);
    find_shifts(memory, &digits, pass, tile, number);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int left = (int)tile.size - (int)rondo_local_id();
    uint bins[(ITEMS + 3) / 4];
    if (tile.size == TILE) {
        store_keys(memory, pass, TILE, bins);
    } else {
        store_keys(memory, pass, left, bins);
    }
#if HAS_VALUES
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (uint i = 0; i < ITEMS; ++i) pass->sorted_values[packed(slots, 16, i)] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tile.size == TILE) {
        store_values(memory, pass, TILE, bins);
    } else {
        store_values(memory, pass, left, bins);
    }
#endif
}

/// `totals` are the histograms with SINGLE_PASS, else the scanned counts. `tickets` has a zero for each pass, and
/// `staging` room for a tile of keys or of values.
TILE_KERNEL void scatter(global Key* keys, global Key* keys_out, global Value* values, global Value* values_out,
                         Index count, uint tile_size, global const Census* census, global const LongSegment* owners,
                         Ordinal flip, uint pass, global const Index* totals, global Index* statuses,
                         global uint* tickets, global const Survey* survey, local ulong* staging) {
    local TileMemory memory;
    local uint ticket;
    Pass job = {keys, keys_out, values, values_out, flip, pass, pass, totals, statuses,
                (local Key*)staging, (local Value*)staging};
#if SKIPS_PASSES
    const uint passes = chosen_passes(survey);
    if ((passes & (1u << pass)) == 0) return;
    job.turn = popcount(passes & ((1u << pass) - 1));
    // The host has swapped the buffers after every pass, the skipped ones too.
    if (job.turn % 2 != pass % 2) {
        job.keys = keys_out;
        job.keys_out = keys;
        job.values = values_out;
        job.values_out = values;
    }
#endif
#if SEGMENTED
    // Only the device knows how many tiles there are, so a few groups take one after another.
    const uint tiles = count_tiles(count, TILE, census);
    while (true) {
        if (rondo_local_id() == 0) ticket = atomic_inc(&tickets[pass]);
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint number = ticket;
        if (number >= tiles) break;
        scatter_tile(&memory, &job, find_tile(number, count, TILE, owners), number);
    }
#else
    const uint number = SINGLE_PASS ? claim_tile(&tickets[pass], &ticket) : (uint)get_group_id(0);
    scatter_tile(&memory, &job, find_tile(number, count, TILE, owners), number);
#endif
}
