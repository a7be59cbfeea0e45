// Reading the offsets of segments, of type Offset, which may be wrong, and telling the host when they are.
#pragma once

#define FAULT_NONE 0
#define FAULT_OFFSET_RANGE 1
#define FAULT_OFFSET_ORDER 2
#define FAULT_COLUMN_RANGE 3

/// As in src/algorithm/fault_report.hpp.
typedef struct {
    uint kind;
    uint unused;
    ulong index;
    ulong value;  ///< A negative one has its sign extended.
    ulong bound;
} Fault;

/// What is wrong with the bounds of `segment`, among `count` items.
Fault check_segment(global const Offset* offsets, ulong segment, ulong count) {
    const ulong begin = (ulong)offsets[segment];  // A negative one becomes very large.
    const ulong end = (ulong)offsets[segment + 1];
    Fault fault = {FAULT_NONE, 0, segment + 1, end, count};
    if (begin > count) {
        fault.kind = FAULT_OFFSET_RANGE;
        fault.index = segment;
        fault.value = begin;
    } else if (end > count) {
        fault.kind = FAULT_OFFSET_RANGE;
    } else if (end < begin) {
        fault.kind = FAULT_OFFSET_ORDER;
        fault.bound = begin;
    }
    return fault;
}

/// Keeps `fault` in `report`, if it is one and the first. `mirror` is null, or host memory that gets a copy.
void report_fault(global Fault* report, global Fault* mirror, Fault fault) {
    if (fault.kind == FAULT_NONE || atomic_cmpxchg(&report->kind, FAULT_NONE, fault.kind) != FAULT_NONE) return;
    report->index = fault.index;
    report->value = fault.value;
    report->bound = fault.bound;
    if (mirror) *mirror = fault;
}
