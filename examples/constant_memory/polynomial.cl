// Constant data comes in two ways: at program scope, and as a buffer that the host fills.
constant int signs[2] = {1, -1};

kernel void polynomial(constant int* coefficients, int degree, global int* out) {
    const int x = get_global_id(0);
    int value = 0;
    for (int power = degree; power >= 0; --power) value = value * x + coefficients[power];
    out[x] = signs[x % 2] * value;
}
