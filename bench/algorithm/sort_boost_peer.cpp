// Boost.Compute's sort, on Rondo's own OpenCL queue and buffer.

#include "rondo/opencl.hpp"

#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>

#include "algorithm/sort_cases.hpp"

namespace rondo::bench {
namespace {

Work boost_compute_sort() {
    namespace compute = boost::compute;
    const Device device = device_for(Backend::opencl);
    if (device.info().type != DeviceType::cpu) throw Skipped("it is the peer on CPUs");
    const SortInput<std::uint32_t> input(device, std::size_t{1} << 24);
    const auto run = [=] {
        compute::command_queue queue(opencl::command_queue(input.queue));
        const compute::buffer keys(opencl::memory(input.keys).memory);
        const auto first = compute::make_buffer_iterator<std::uint32_t>(keys, 0);
        compute::sort(first, first + static_cast<std::ptrdiff_t>(input.keys.size()), queue);
        queue.finish();
    };
    return {.run = run, .reset = [=] { input.reset(); }};
}

const Registration boost_compute_sorts([] {
    add("algorithm/sort-keys-u32-2^24", "boost-compute-opencl", boost_compute_sort);
});

}  // namespace
}  // namespace rondo::bench
