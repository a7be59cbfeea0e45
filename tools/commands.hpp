#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exit_status.hpp"
#include "rondo/device_info.hpp"

namespace rondo::tool {

struct CheckRequest {
    std::optional<Backend> backend;
    std::optional<int> architecture;
    std::vector<std::string> defines;  ///< "NAME" or "NAME=VALUE".
    std::vector<std::string> include_paths;
    std::string flags;
    std::vector<std::string> files;
};

/// Compiles each file, and prints its kernels or its errors.
ExitStatus run_check(const CheckRequest& request);

struct Lz4Request {
    bool decompresses = false;
    std::string input;
    std::string output;
};

/// Compresses or decompresses a file. A failure leaves a regular output file as it was.
ExitStatus run_lz4(const Lz4Request& request);

/// Checks the named parts, or all, on the device that programs open, and prints the report.
ExitStatus run_selftest(const std::vector<std::string>& part_names);

/// Prints its driver, its limits and what it can do.
void print_device(const DeviceInfo& device);

/// Prints each device with its limits, and why a back end has none.
ExitStatus run_info();

}  // namespace rondo::tool
