// y = alpha A x + beta y for a CSR matrix: each row is a segment of products.

#include "cache_hints.cl"
#include "offsets.cl"

typedef struct {
    global const Offset* offsets;
    ulong segments;
    Position count;
    global const Column* column_indices;
    global const Value* values;
    global const Value* x;
    global Value* y;
    UnsignedColumn columns;  // No more than a Column can reach, so that a negative index is out of range.
    Value alpha;
    Value beta;
} Problem;

// The matrix should not push x out of the caches.
DEFINE_READ_ONCE(read_column_once, Column)
DEFINE_READ_ONCE(read_value_once, Value)

typedef struct {
    UnsignedColumn column;
    Value value;
} Item;

Item load_item(const Problem* problem, ulong index) {
    const Item item = {(UnsignedColumn)read_column_once(problem->column_indices + index),
                       read_value_once(problem->values + index)};
    return item;
}

Value value_of(const Problem* problem, Item item, bool* is_faulty) {
    const bool is_inside = item.column < problem->columns;
    *is_faulty |= !is_inside;
    return item.value * problem->x[is_inside ? item.column : 0];
}

void prefetch_items(const Problem* problem, ulong first, uint count) {}

Fault check_item(const Problem* problem, ulong index) {
    const Fault fault = {FAULT_COLUMN_RANGE, 0, index, (ulong)problem->column_indices[index], problem->columns};
    return fault;
}

Value join(Value a, Value b, const Problem* problem) {
    return a + b;
}

void finish(const Problem* problem, ulong row, Value total) {
    Value result = problem->alpha * total;
    if (problem->beta != 0) result += problem->beta * problem->y[row];
    problem->y[row] = result;
}

void finish_empty(const Problem* problem, ulong row) {
    finish(problem, row, 0);
}

// Reading x takes the time, and that wants the registers and cache accesses that this would cost.
#define STREAMS_ITEMS 0

#define PROBLEM_PARAMETERS                                                                                   \
    global const Column *column_indices, global const Value *values, global const Value *x, global Value *y, \
        UnsignedColumn columns, Value alpha, Value beta
#define PROBLEM {offsets, segments, count, column_indices, values, x, y, columns, alpha, beta}

#include "shares.cl"
