// The algorithms' second level: operators in OpenCL C, with a run-time parameter and a struct of the program's own.

#include <rondo/algorithm.hpp>

#include "example.hpp"

struct Interval {
    float low;
    float high;
};

template <>
struct rondo::KernelType<Interval> {
    static constexpr std::string_view name = "Interval";
    static constexpr std::string_view definition = "typedef struct { float low, high; } Interval;";
};

namespace {

void custom_operators(const rondo::Device& device) {
    const rondo::Queue queue(device);
    const rondo::Buffer<float> samples(device, 100'000);
    const rondo::Buffer<float> quiet(device, samples.size());
    rondo::tabulate(queue, samples, rondo::Op{"x % 201 - 100.0f"});

    const rondo::Op is_quiet{"fabs(x) <= limit"};
    const rondo::Op enclose{"Interval one = {x, x}; return one;"};
    const rondo::Op join{"Interval both = {fmin(a.low, b.low), fmax(a.high, b.high)}; return both;"};

    for (const float limit : {10.0f, 50.0f}) {  // the second limit compiles nothing
        const std::size_t kept = rondo::select_if(queue, samples, quiet, is_quiet.with("limit", limit));
        const Interval range = rondo::transform_reduce<Interval>(queue, quiet.slice(0, kept), {0, 0}, join, enclose);
        example::check(range.low == -limit && range.high == limit, "the kept samples reach the limit on both sides");
    }
}

}  // namespace

int main() {
    return example::run(custom_operators);
}
