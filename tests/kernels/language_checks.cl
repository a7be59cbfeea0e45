// What the self-checking kernels share. `report` gets the number of checks made, the number that failed, and their
// lines. `zero` is 0: adding it moves a computation from the compiler to the device.

#define CASE(name) kernel void name(global int* report, int zero)

#define CHECK(...)                                              \
    do {                                                        \
        ++report[0];                                            \
        if (!(__VA_ARGS__)) report[2 + report[1]++] = __LINE__; \
    } while (0)

#define CHECK_ALL(...) CHECK(all(__VA_ARGS__))

// The same bits: tells -0 from +0.
#define CHECK_FLOAT(value, expected) CHECK(as_uint(value) == as_uint(expected))

#define LATE(type, value) ((type)(zero == 0 ? (value) : 0))

// Its departures from the standard are named where they are stepped around.
#if defined(RONDO_NVIDIA) && !defined(RONDO_CUDA)
#define NVIDIA_OPENCL
#endif
