// Reduces each segment of Inputs to a Value, with `widen` and `combine`.

#include "cache_hints.cl"
#include "offsets.cl"

typedef struct {
    global const Offset* offsets;
    ulong segments;
    Position count;
    global const Input* in;
    global Value* out;
    Value init;
    Context context;
} Problem;

typedef Input Item;

Item load_item(const Problem* problem, ulong index) {
    return problem->in[index];
}

Value value_of(const Problem* problem, Item item, bool* is_faulty) {
    return widen(item, problem->context);
}

void prefetch_items(const Problem* problem, ulong first, uint count) {
    PREFETCH(problem->in + first, count);
}

Fault check_item(const Problem* problem, ulong index) {
    const Fault none = {FAULT_NONE, 0, 0, 0, 0};
    return none;
}

Value join(Value a, Value b, const Problem* problem) {
    return combine(a, b, problem->context);
}

void finish(const Problem* problem, ulong segment, Value total) {
    problem->out[segment] = join(problem->init, total, problem);
}

void finish_empty(const Problem* problem, ulong segment) {
    problem->out[segment] = problem->init;
}

#define STREAMS_ITEMS 1

#define PROBLEM_PARAMETERS global const Input *in, global Value *out, Value init OP_PARAMETERS
#define PROBLEM {offsets, segments, count, in, out, init, OP_CONTEXT}

#include "shares.cl"
