#include "backends/opencl/sub_group_layout.hpp"

#include "rondo/opencl.hpp"
#include "support/device_test.hpp"

namespace rondo::test {
namespace {

std::string is_opencl_3(const DeviceInfo& info) {
    return unless(info.driver.starts_with("OpenCL 3."), "it needs an OpenCL 3 platform");
}

/// Runs the probe as on a device with sub-groups of 32, where `group` and `lane` place the work-item `id` of `size`.
bool counts_as_linear(const Device& device, const std::string& group, const std::string& lane) {
    const std::string layout =
        "#define id get_local_id(0)\n#define size get_local_size(0)\n"
        "#undef get_max_sub_group_size\n#define get_max_sub_group_size() 32\n"
        "#undef get_sub_group_id\n#define get_sub_group_id() (" +
        group + ")\n#undef get_sub_group_local_id\n#define get_sub_group_local_id() (" + lane + ")\n";
    return backend::opencl::has_linear_sub_groups(cl::Context(opencl::context(device), true),
                                                  cl::Device(opencl::device_id(device), true),
                                                  layout + std::string(backend::opencl::sub_group_probe()));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(backends)

RONDO_DEVICE_TEST_IF(only_sub_groups_in_the_order_of_the_work_items_count_as_linear, is_opencl_3) {
    BOOST_TEST(counts_as_linear(device, "id / 32", "id % 32"));
    BOOST_TEST(!counts_as_linear(device, "id % ((size + 31) / 32)", "id / ((size + 31) / 32)"), "dealt out in turn");
    BOOST_TEST(!counts_as_linear(device, "id / 32", "undeclared"), "a probe that does not build");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rondo::test
