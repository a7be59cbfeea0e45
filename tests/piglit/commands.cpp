#include "commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "rondo/device.hpp"
#include "test_file.hpp"

namespace rondo::piglit {
namespace {

std::vector<std::string> chosen_files(const RunRequest& request) {
    std::vector<std::string> files = request.problems_of.empty()
                                         ? find_test_files(request.pool.folder)
                                         : files_with_problems(read_results(request.problems_of));
    std::erase_if(files, [&](const std::string& file) { return file.find(request.filter) == std::string::npos; });
    if (request.sample == 0 || request.sample >= files.size()) return files;
    std::vector<std::string> sample(request.sample);
    for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = files[(2 * i + 1) * files.size() / (2 * sample.size())];
    return sample;
}

std::vector<DeviceInfo> chosen_devices(const RunRequest& request) {
    if (request.target == "nvrtc") return {{.backend = Backend::cuda, .name = "NVRTC"}};
    const bool driver = request.target == "driver";
    if (!request.every_device) return {(driver ? Device::open(Backend::opencl) : Device::open()).info()};
    std::vector<DeviceInfo> all = devices();
    std::erase_if(all, [&](const DeviceInfo& device) { return driver && device.backend != Backend::opencl; });
    return all;
}

/// The same hardware under OpenCL.
std::optional<DeviceInfo> opencl_twin(const DeviceInfo& device) {
    for (const DeviceInfo& other : devices()) {
        if (other.backend == Backend::opencl && other.name == device.name) return other;
    }
    return std::nullopt;
}

bool is_acceptable(const Results& results, const DeviceInfo& device, const RunRequest& request) {
    if (const auto twin = request.against_driver ? opencl_twin(device) : std::nullopt) {
        std::ofstream no_log;
        const Results reference =
            run_files(files_with_problems(results), {"driver", twin->index}, request.pool, no_log);
        return print_comparison(results, {reference}) == 0;
    }
    bool acceptable = true;
    for (const auto& entry : results) {
        if (entry.second.passed() || entry.second.status == "skip") continue;
        if (request.output.empty()) fmt::print("{}", format_result(entry));
        acceptable = false;
    }
    return acceptable;
}

}  // namespace

int run_tests(const RunRequest& request) {
    if (request.pool.folder.empty()) {
        fmt::print("Skipped: set RONDO_PIGLIT_DIR to the folder that scripts/fetch-test-sets makes.\n");
        return skipped;
    }
    const std::vector<std::string> files = chosen_files(request);
    const std::vector<DeviceInfo> targets = chosen_devices(request);
    if (files.empty() || targets.empty()) {
        fmt::print("Skipped: there is no {}.\n", files.empty() ? "file to run" : "device");
        return skipped;
    }
    std::ofstream log;
    if (!request.output.empty()) {
        log.open(request.output);
        if (!log) throw std::runtime_error(fmt::format("cannot write '{}'", request.output));
    }
    bool acceptable = true;
    for (const DeviceInfo& device : targets) {
        const Results results = run_files(files, {request.target, device.index}, request.pool, log);
        fmt::print("{} on {} ({}): {} files, {}\n", request.target, device.name, to_string(device.backend),
                   files.size(), summarise(results));
        acceptable = is_acceptable(results, device, request) && acceptable;
    }
    return acceptable ? 0 : 1;
}

int compare_results(const std::string& results, const std::vector<std::string>& references) {
    std::vector<Results> loaded(references.size());
    std::ranges::transform(references, loaded.begin(), read_results);
    return print_comparison(read_results(results), loaded) == 0 ? 0 : 1;
}

}  // namespace rondo::piglit
