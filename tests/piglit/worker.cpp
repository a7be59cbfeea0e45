#include "worker.hpp"

#include <fmt/format.h>
#include <regex.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <iostream>

#include "results.hpp"
#include "target.hpp"

namespace rondo::piglit {
namespace {

bool matches_pattern(const std::string& text, const std::string& pattern) {
    regex_t expression;
    if (regcomp(&expression, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) return false;
    const bool found = regexec(&expression, text.c_str(), 0, nullptr, 0) == 0;
    regfree(&expression);
    return found;
}

/// Why the file does not apply to the device; empty if it does.
std::string unmet_requirement(const TestFile& file, const DeviceInfo& device) {
    constexpr int version = 12;
    if (version < file.min_version || version > file.max_version) return "for another version of OpenCL C";
    if (file.needs_images && !device.has_images) return "needs images";
    if (!file.device_pattern.empty() && !matches_pattern(device.name, file.device_pattern)) return "for another device";
    for (const std::string& extension : file.extensions) {
        if (std::ranges::count(device.extensions, extension) == 0) return "needs " + extension;
    }
    return {};
}

Result build_file(Target& target, const TestFile& file) {
    if (std::string reason = unmet_requirement(file, target.info()); !reason.empty()) return {"skip", reason};
    try {
        target.build(file);
    } catch (const BuildFailure& failure) {
        return file.build_must_fail ? Result{"pass"} : Result{"fail", failure.what()};
    }
    return file.build_must_fail ? Result{"fail", "it built, and must not"} : Result{"pass"};
}

bool group_fits(const TestCase& test, const DeviceInfo& device) {
    std::size_t items = 1;
    for (unsigned d = 0; test.local_size && d < test.dimensions; ++d) {
        if (test.local_size->at(d) > device.max_group_extent.at(d)) return false;
        items *= test.local_size->at(d);
    }
    return items <= device.max_group_size;
}

Result run_case(Target& target, const TestCase& test) {
    if (!group_fits(test, target.info())) return {"skip", "the group is too large for the device"};
    try {
        for (const auto& [index, found] : target.run(test)) {
            const Expectation& expected = test.arguments.at(index).expected.value();
            const std::string mismatch = first_mismatch(expected.type, expected.bytes, found, expected.tolerance);
            if (mismatch.empty()) continue;
            return test.must_fail ? Result{"pass"} : Result{"fail", fmt::format("argument {}: {}", index, mismatch)};
        }
        return test.must_fail ? Result{"fail", "the values match, and must not"} : Result{"pass"};
    } catch (const DeviceFault& fault) {
        return {"crash", fault.what()};
    } catch (const std::exception& error) {
        return {"fail", error.what()};
    }
}

void answer(const Result& result) {
    dprintf(STDIN_FILENO, "%s %s\n", result.status.c_str(), one_line(result.detail).c_str());
}

std::unique_ptr<Target> make_target(const TargetChoice& choice) {
    if (choice.only_builds()) return make_nvrtc_target();
    const DeviceInfo device = devices().at(choice.device);
    return choice.name == "driver" ? make_driver_target(device) : make_rondo_target(device);
}

}  // namespace

void serve(const TargetChoice& choice) {
    try {
        const std::unique_ptr<Target> target = make_target(choice);
        std::size_t first = 0;
        for (std::string path; std::cin >> first && std::getline(std::cin.ignore(), path);) {
            const TestFile file = read_test_file(path);
            const Result built = build_file(*target, file);
            if (choice.only_builds() || file.cases.empty()) {
                answer(built);
                continue;
            }
            for (std::size_t i = first; i < file.cases.size(); ++i) {
                const Result result =
                    built.passed() && !file.build_must_fail ? run_case(*target, file.cases[i]) : built;
                answer(result);
                if (result.status == "crash") return;
            }
        }
    } catch (const std::exception& error) {
        answer({"crash", error.what()});
    }
}

}  // namespace rondo::piglit
