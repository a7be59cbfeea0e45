#include "language/patterns.hpp"
#include "support/raw_opencl.hpp"

namespace rondo::bench::language {
namespace {

Work rondo_pattern(const Device& device, const Pattern& pattern) {
    const Operands operands(device, pattern);
    const Kernel kernel = Program(device, source("language/kernels/patterns.cl")).kernel(pattern.kernel);
    const Range range = Range(pattern.range).in_groups_of(pattern.group);
    const Argument in = operands.image ? Argument(*operands.image) : Argument(operands.buffer.as<std::byte>());
    const Argument out = operands.output.as<std::byte>();

    const auto launch = [=] { operands.queue.launch(kernel, range, in, out, width, height); };
    return checked_work(pattern, operands, launch, [=] { operands.queue.finish(); });
}

/// The same source, as the OpenCL driver's own compiler builds it.
Work opencl_compiler_pattern(const Pattern& pattern) {
    const Operands operands(device_for(Backend::opencl), pattern);
    const auto queue = raw_opencl::make_queue();
    const auto kernel = raw_opencl::build(source("language/kernels/patterns.cl"), pattern.kernel);
    cl_mem in = operands.image ? opencl::memory(*operands.image) : opencl::memory(operands.buffer).memory;
    raw_opencl::set_arguments(kernel, in, opencl::memory(operands.output).memory, width, height);

    const auto launch = [=] {
        const std::array range{pattern.range[0], pattern.range[1]};
        const std::array group{pattern.group[0], pattern.group[1]};
        RONDO_BENCH_CL(clEnqueueNDRangeKernel, queue.get(), kernel.get(), pattern.range.dimensions(), nullptr,
                       range.data(), group.data(), 0, nullptr, nullptr);
    };
    return checked_work(pattern, operands, launch, [=] { RONDO_BENCH_CL(clFinish, queue.get()); });
}

void build_grade(const Device& device, const std::string& salt) {
    Program(device, source("language/kernels/grade.cl"), {.defines = {{"SALT", salt}}}).kernel("grade");
}

Work first_build() {
    return {.run = [device = device_for(Backend::cuda)] { build_grade(device, new_salt()); }};
}

Work cached_build(const Device& device) {
    return {.run = [device] { build_grade(device, "1u"); }};
}

const Registration registration([] {
    for (const Pattern& pattern : patterns()) {
        add_rondo(pattern.name(), [=](const Device& device) { return rondo_pattern(device, pattern); });
        add(pattern.name(), "opencl-compiler", [=] { return opencl_compiler_pattern(pattern); });
    }
    add("language/first-build", "cuda", first_build);
    add_rondo("language/cached-build", cached_build, Timing::new_process);
});

}  // namespace
}  // namespace rondo::bench::language
