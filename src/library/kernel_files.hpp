#pragma once

// How the libraries build their kernels from the embedded files of kernels/.

#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>

#include "rondo/program.hpp"

namespace rondo::library {

/// A macro with an integer value.
struct Constant {
    template <std::integral Value>
    Constant(std::string_view macro, Value number) : name(macro), value(static_cast<std::int64_t>(number)) {}

    std::string_view name;
    std::int64_t value;
};

/// A power of two: up to 256 work-items, or a lone one on a CPU.
std::size_t usual_group_size(const DeviceInfo& info);

/// Builds `preamble` followed by `file` ("video/chain/chain.cl"). It may include the other files of its folder by name,
/// and the rest of its library's by their paths ("video/pixels.cl"). The kernels compile in the background, so build
/// all the programs of a call before asking for the first kernel.
Program build_file(const Device& device, std::string_view file, std::span<const Constant> constants,
                   std::string_view preamble = {}, BuildOptions options = {});

/// Waits until every kernel is compiled. @throws CompileError if one does not compile.
void wait_for_kernels(const Program& program);

/// `build_file` with no preamble. After the first time it comes from the device's cache, and allocates nothing.
Program cached_file(const Device& device, std::string_view file, std::span<const Constant> constants = {});

inline Program cached_file(const Device& device, std::string_view file, std::initializer_list<Constant> constants) {
    return cached_file(device, file, std::span(constants.begin(), constants.size()));
}

}  // namespace rondo::library
