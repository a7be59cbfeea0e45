// Kernels for the OpenCL rewrite. Each form of pointer parameter adds its first element to `out[0]`.

typedef global int* pointer;
typedef global const int* const fixed_pointer;
typedef const fixed_pointer still_fixed;
typedef int row[2];

kernel void pointers(global int* restrict const, int, constant int*, const pointer, still_fixed, global const int[const],
                     global row*, global const int[][2], global volatile void*, local int*);

kernel void pointers(global int* restrict const out, int value, constant int* a, const pointer b, still_fixed c,
                     global const int d[const], global row* e, global const int f[][2], global volatile void* g,
                     local int* scratch) {
#pragma OPENCL FP_CONTRACT OFF
    scratch[0] = value;
    out[0] = scratch[0] + a[0] + b[0] + c[0] + d[0] + e[0][0] + f[0][0] + *(global volatile int*)g;
}

size_t deep(void);

static int plain(int x) {
    return x + 1;
}

static size_t middle(uint dimension) {
    size_t deep(void);
    return get_global_size(dimension) + 0 * deep();
}

size_t deep(void) {
    return get_global_linear_id();
}

// Eight values for each work-item and each of four dimensions.
kernel void ids(global ulong* out, uint first_dimension) {
    for (uint d = first_dimension; d < 4; ++d) {
        global ulong* values = out + (deep() * 4 + d) * 8;
        values[0] = get_global_id(d);
        values[1] = middle(d);
        values[2] = get_global_offset(d);
        values[3] = get_group_id(d);
        values[4] = get_num_groups(d);
        values[5] = get_local_id(d);
        values[6] = get_local_size(d);
        values[7] = get_work_dim();
    }
}

kernel void inner(global int* out) {
    out[get_global_id(0)] += plain(0);
}

static void through_helper(global int* out) {
    inner(out);
}

kernel void outer(global int* out) {
#pragma unroll
    for (int i = 0; i < 2; ++i) inner(out);
    through_helper(out);
}

kernel void nothing(void) {}

#undef M_PI
#undef INT_MAX
#define SAME(a, b) (a == b)

kernel void names(global int* out) {
    const int M_PI = 3, INT_MAX = 4, linux = 5;
    if (SAME(M_PI, 3)) out[0] = M_PI + INT_MAX + linux + isinf(INFINITY);
}

// Each call of `item` puts the work-item's id in a digit of its own.
kernel void prototypes(global int* __const__ out, global int unused[__const__]) {
    typedef global int Cell;
    global int* at(global int*);
    Cell* at(Cell*);
    int ten = 10, item(void);
    if (ten) {
        __extension__ int __attribute__((unused)) item(void);
    }
    __attribute__((unused)) pointer at(pointer);
    *at(out) = __extension__ item();
    at(out)[0] += ({ ten* item(); });
    int digits[] = {ten * item(), 100 * item()}, last = ten * item();
    if (ten) *at(out) += 10 * (digits[0] + digits[1]) + 1000 * last;
}

int item(void) {
    return get_global_id(0);
}

global int* at(global int* p) {
    return p + item();
}
