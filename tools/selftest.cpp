#include <fmt/format.h>

#include <cstdio>
#include <exception>

#include "commands.hpp"
#include "rondo/device.hpp"
#include "selftest/privacy.hpp"
#include "selftest/report.hpp"

namespace rondo::tool {
namespace {

/// What was printed survives a crash in the driver.
void print_at_once(std::string_view text) {
    fmt::print("{}", text);
    std::fflush(stdout);
}

}  // namespace

ExitStatus run_selftest(const std::vector<std::string>& part_names) {
    const std::vector<selftest::Part> parts = selftest::parts_named(part_names);
    print_at_once("rondo " RONDO_VERSION " selftest\n\n");
    std::optional<Device> device;
    try {
        device = Device::open();
    } catch (const std::exception& error) {
        fmt::print("Nothing was checked: {}\n", selftest::without_private_names(error.what()));
        return cannot_run;
    }
    print_device(device->info());
    return selftest::run_checks(*device, parts, print_at_once).failed == 0 ? success : failed_check;
}

}  // namespace rondo::tool
