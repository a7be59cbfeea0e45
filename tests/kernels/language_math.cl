// Applies the function number `which` of FUNCTIONS, a list of `X(number, expression of x, y and n)`, in the type REAL.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

kernel void apply(int which, global const REAL* xs, global const REAL* ys, global REAL* out) {
    const size_t i = get_global_id(0);
    const REAL x = xs[i];
    const REAL y = ys[i];
    const int n = (int)(i % 23) - 11;
#define X(number, expression) \
    case number:              \
        out[i] = expression;  \
        break;
    switch (which) { FUNCTIONS }
}
