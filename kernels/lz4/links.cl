// Linked blocks, in parallel. Tracing gives each byte of the output a link: its value, or the index of the earlier byte
// that it copies. Rounds of pointer jumping then replace every index by a value.
#pragma once

#include "decoder.cl"

// A link changes while others follow it. Both its old and its new value lead to the same byte.
#ifdef RONDO_NVIDIA
#define READ_LINK(link) (*(link))
#define WRITE_LINK(link, value) (*(link) = (value))
#else
#define READ_LINK(link) atomic_or(link, 0u)
#define WRITE_LINK(link, value) atomic_xchg(link, value)
#endif

// A round makes each link at least JUMPS_PER_ROUND + 1 times as long. `unfinished` has a zero for each round.
kernel void resolve_links(volatile global uint* links, uint count, global uchar* out, volatile global uint* unfinished,
                          uint round, global const Verdict* verdict) {
    // After a fault some links were never traced, and may lead anywhere.
    if (verdict->first_fault != 0) return;
    if (round != 0 && READ_LINK(unfinished + round - 1) == 0) return;
    for (uint at = (uint)get_global_id(0); at < count; at += (uint)get_global_size(0)) {
        uint link = READ_LINK(links + at);
        if (!(link & LINK_IS_BYTE)) {
            for (uint jump = 0; jump < JUMPS_PER_ROUND && !(link & LINK_IS_BYTE); ++jump) {
                link = READ_LINK(links + link);
            }
            WRITE_LINK(links + at, link);
        } else if (round != 0) {
            continue;
        }
        if (link & LINK_IS_BYTE) {
            out[at] = (uchar)link;
        } else if (READ_LINK(unfinished + round) == 0) {
            WRITE_LINK(unfinished + round, 1u);
        }
    }
}
