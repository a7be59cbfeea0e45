// Gives a work-group the combination of all tiles before its own, within one launch.
//
// Tiles post their totals on a board. The last tile of each 32 also posts the total of those, the last of each 1,024
// the total of 32 such totals, and so on. A tile then reads, for each base-32 digit of its number, that many totals of
// one level. So no tile waits on a chain of others, and the order of combination is fixed by the number alone: float
// results repeat bit for bit.
//
// It needs the type `Total`, and group operations on it named `total_...` over `combine_totals(a, b, context)`.
#ifndef RONDO_ALGORITHM_LOOK_BACK_CL
#define RONDO_ALGORITHM_LOOK_BACK_CL

#include "progress.cl"
#include "tile.cl"

#define BOARD_LEVELS 7
#define BOARD_HEADER_WORDS 32  // for the ticket counter

typedef struct {
    global uint* words;
    ulong stamp;
} Board;

// A total is cut into records that are each read and written whole, and that say whether they have been posted. That
// needs no ordering between accesses, of which OpenCL 1.2 promises none between groups.
#if RONDO_NVIDIA >= 70

// A record is 8 bytes of the total beside the launch's stamp, which no earlier contents of the memory hold. So the
// board is never cleared. An aligned 16-byte access is one transaction from sm_70 on, though PTX does not promise it.
#define RECORDS ((sizeof(Total) + 7) / 8)
typedef ulong RecordPiece;

static inline void post_record(Board board, ulong index, RecordPiece piece) {
    const ulong address = (ulong)(board.words + BOARD_HEADER_WORDS) + 16 * index;
    __asm__ volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" : : "l"(address), "l"(board.stamp), "l"(piece));
}

static inline bool peek_record(Board board, ulong index, RecordPiece* piece) {
    const ulong address = (ulong)(board.words + BOARD_HEADER_WORDS) + 16 * index;
    ulong stamp;
    ulong bits;
    __asm__ volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];" : "=l"(stamp), "=l"(bits) : "l"(address));
    *piece = bits;
    return stamp == board.stamp;
}

#else

// A record is 2 bytes of the total under a set bit, on a cleared board.
#define RECORDS ((sizeof(Total) + 1) / 2)
typedef ushort RecordPiece;

static inline void post_record(Board board, ulong index, RecordPiece piece) {
    post_word(board.words + BOARD_HEADER_WORDS + index, 0x10000u | piece);
}

static inline bool peek_record(Board board, ulong index, RecordPiece* piece) {
    const uint word = peek_word(board.words + BOARD_HEADER_WORDS + index);
    *piece = (RecordPiece)word;
    return word != 0;
}

#endif

typedef union {
    RecordPiece pieces[RECORDS];
    Total whole;
} CutTotal;

// Where the first total of `level` lies.
static inline uint level_start(uint level) {
    uint start = 0;
    uint totals = (uint)get_num_groups(0);
    for (uint below = 0; below < level; ++below, totals /= 32) start += (totals / 32 + 1) * 32;
    return start;
}

static inline void post_total(Board board, uint slot, Total total) {
    CutTotal cut;
    cut.pieces[RECORDS - 1] = 0;
    cut.whole = total;
    UNROLLED for (uint i = 0; i < RECORDS; ++i) post_record(board, (ulong)slot * RECORDS + i, cut.pieces[i]);
}

static inline Total await_total(Board board, uint slot) {
    CutTotal cut;
    bool posted;
    do {
        posted = true;
        UNROLLED for (uint i = 0; i < RECORDS; ++i) {
            // A union's members may alias only where each access names the union, not through a pointer.
            RecordPiece piece;
            posted &= peek_record(board, (ulong)slot * RECORDS + i, &piece);
            cut.pieces[i] = piece;
        }
    } while (!posted);
    return cut.whole;
}

// A reader combines up to 32 neighbouring totals. It is a sub-group where those can go their own way, so that the
// levels are read side by side; else the first work-item reads them all.
#if RONDO_SUB_GROUP_NATIVE && GROUP_SIZE >= RONDO_SUB_GROUP_SIZE

#define READERS (GROUP_SIZE / RONDO_SUB_GROUP_SIZE)
#define READER_ID rondo_sub_group_id()

static inline Total read_totals(Board board, uint first, uint count, local Total* unused, Context context) {
    const Total own = await_total(board, first + min(rondo_lane(), count - 1));
    return total_sub_group_reduce_first(own, count, unused, context);
}

#else

#define READERS 1
#define READER_ID rondo_local_id()

static inline Total read_totals(Board board, uint first, uint count, local Total* unused, Context context) {
    Total total = await_total(board, first);
    for (uint i = 1; i < count; ++i) total = combine_totals(total, await_total(board, first + i), context);
    return total;
}

#endif

// Every tile calls this as soon as it knows its total.
static inline void announce(Board board, uint tile, Total total) {
    if (rondo_local_id() == 0) post_total(board, tile, total);
}

// The combination of the tiles before `tile`, to every work-item; unspecified for tile 0. The last tile of each 32 must
// call it, and others may. It holds a barrier. `parts` has BOARD_LEVELS elements.
GROUP_FUNCTION Total look_back(Board board, uint tile, Total total, local Total* parts, Context context) {
    if (READER_ID < READERS) {
        for (uint level = READER_ID; level < BOARD_LEVELS; level += READERS) {
            const uint index = tile >> (5 * level);
            const uint digit = index % 32;
            if (digit == 0) continue;
            const Total part = read_totals(board, level_start(level) + index - digit, digit, parts, context);
            if (rondo_lane() != 0) continue;
            parts[level] = part;
            // This must not wait for the levels above, or each 32 tiles would wait for those before them.
            if (level == 0 && digit == 31) {
                post_total(board, level_start(1) + index / 32, combine_totals(part, total, context));
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    Total prefix = total;
    bool has_prefix = false;
    bool closes_level = true;
    for (uint level = 0, index = tile; index > 0; ++level, index /= 32) {
        if (index % 32 > 0) {
            const Total part = parts[level];
            prefix = has_prefix ? combine_totals(part, prefix, context) : part;
            has_prefix = true;
        }
        closes_level &= index % 32 == 31;
        if (closes_level && level > 0 && rondo_local_id() == 0) {
            post_total(board, level_start(level + 1) + index / 32, combine_totals(prefix, total, context));
        }
    }
    return prefix;
}

#endif
