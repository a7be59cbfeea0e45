#include "support/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "embedded_files.hpp"
#include "support/registry.hpp"

namespace rondo::bench {

std::vector<Case>& cases() {
    static std::vector<Case> all;
    return all;
}

void add(const std::string& area_and_case, const std::string& who, std::function<Work()> prepare, Timing timing) {
    auto found = std::find_if(cases().begin(), cases().end(), [&](const Case& c) { return c.name == area_and_case; });
    if (found == cases().end()) found = cases().insert(found, {area_and_case, {}});
    found->entries.push_back({area_and_case + "/" + who, std::move(prepare), timing});
}

void add_rondo(const std::string& area_and_case, const std::function<Work(const Device&)>& prepare, Timing timing) {
    for (const Backend backend : {Backend::cuda, Backend::opencl}) {
        const auto prepare_on_device = [=] { return prepare(device_for(backend)); };
        add(area_and_case, to_string(backend), prepare_on_device, timing);
    }
}

Device device_for(Backend backend) {
    const std::string reason = absence_reason(backend);
    if (!reason.empty()) throw Skipped(reason);
    return Device::open(backend);
}

void require_room(const Device& device, std::size_t bytes, std::size_t count) {
    if (bytes > device.info().max_allocation || bytes * count > device.free_memory()) {
        throw Skipped(fmt::format("{} has no room for {} times {} bytes", device.info().name, count, bytes));
    }
}

std::string_view source(std::string_view path) {
    return embedded_files().at(path);
}

}  // namespace rondo::bench
