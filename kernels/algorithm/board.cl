// Numbered slots in global memory, in which a work-group posts a `Total` for the later groups of the same launch. The
// host's side is src/algorithm/tile_totals.hpp.
#pragma once

#include "progress.cl"
#include "shape.cl"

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

static inline void post_total(Board board, uint slot, Total total) {
    CutTotal cut;
    cut.pieces[RECORDS - 1] = 0;
    cut.whole = total;
    UNROLLED for (uint i = 0; i < RECORDS; ++i) post_record(board, (ulong)slot * RECORDS + i, cut.pieces[i]);
}

// Whether the total has been posted.
static inline bool peek_total(Board board, uint slot, CutTotal* cut) {
    bool posted = true;
    UNROLLED for (uint i = 0; i < RECORDS; ++i) {
        // A union's members may alias only where each access names the union, not through a pointer.
        RecordPiece piece;
        posted &= peek_record(board, (ulong)slot * RECORDS + i, &piece);
        cut->pieces[i] = piece;
    }
    return posted;
}

static inline Total await_total(Board board, uint slot) {
    CutTotal cut;
    while (!peek_total(board, slot, &cut)) continue;
    return cut.whole;
}
