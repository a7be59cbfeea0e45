// Boost.Compute on Rondo's own OpenCL queue and buffers, at 2^24 items.

#include "algorithm/primitive_cases.hpp"
#include "rondo/opencl.hpp"

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/lambda.hpp>

namespace rondo::bench::primitives_boost {
namespace {

namespace compute = boost::compute;
using Item = std::uint32_t;

Work prepare(Primitive primitive, std::size_t count) {
    const PrimitiveProblem<Item> problem(device_for(Backend::opencl), primitive, count);
    const auto run = [problem] {
        compute::command_queue queue(opencl::command_queue(problem.queue));
        const compute::buffer in(opencl::memory(problem.in).memory);
        const compute::buffer out(opencl::memory(problem.out).memory);
        const auto first = compute::make_buffer_iterator<Item>(in);
        const auto last = compute::make_buffer_iterator<Item>(in, problem.in.size());
        const auto result = compute::make_buffer_iterator<Item>(out);
        std::size_t kept = 0;
        if (problem.primitive == Primitive::sum) {
            compute::reduce(first, last, result, queue);
        } else if (problem.primitive == Primitive::scan) {
            compute::inclusive_scan(first, last, result, queue);
        } else {
            kept = compute::copy_if(first, last, result, compute::lambda::_1 < middle_value<Item>, queue).get_index();
        }
        queue.finish();
        return kept;
    };
    problem.queue.fill(problem.kept, run());
    problem.check_peer();
    return problem.work(run);
}

const Registration registration([] {
    for_each_primitive_case([]<class T>(const std::string& name, T, Primitive primitive, std::size_t count) {
        const bool has_peer =
            primitive == Primitive::sum || primitive == Primitive::scan || primitive == Primitive::select;
        if (!std::is_same_v<T, Item> || !has_peer || count != std::size_t{1} << 24) return;
        add(name, "boost-compute-opencl", [=] { return prepare(primitive, count); });
    });
});

}  // namespace
}  // namespace rondo::bench::primitives_boost
