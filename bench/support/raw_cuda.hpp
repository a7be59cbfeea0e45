#pragma once

// The CUDA driver API, for peers. The driver is opened at run time, so rondo_bench starts without one.

#include <cuda.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/bench.hpp"

// Expands the name first: cuda.h maps cuMemAlloc to cuMemAlloc_v2.
#define RONDO_BENCH_TEXT(name) #name
#define RONDO_BENCH_DRIVER(function)                                              \
    [] {                                                                          \
        static const auto address = reinterpret_cast<decltype(&(function))>(      \
            ::rondo::bench::raw_cuda::driver_symbol(RONDO_BENCH_TEXT(function))); \
        return address;                                                           \
    }()

/// Calls a driver function, and throws if it fails.
#define RONDO_BENCH_CU(function, ...) \
    ::rondo::bench::raw_cuda::check(RONDO_BENCH_DRIVER(function)(__VA_ARGS__), #function)

namespace rondo::bench::raw_cuda {

void* driver_symbol(const char* name);
void check(CUresult result, const char* call);

/// Makes the CUDA device's context current for a scope, and no longer, so that Rondo's own runs get no help from it.
///
/// @throws Skipped without a CUDA device.
class Current {
public:
    Current();
    ~Current();
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
};

using Stream = std::shared_ptr<CUstream_st>;
using Module = std::shared_ptr<CUmod_st>;
using Memory = std::shared_ptr<void>;

Stream make_stream();
Memory device_memory(std::size_t bytes);
/// Filled, so that every page exists.
Memory pinned_memory(std::size_t bytes);

inline CUdeviceptr address(const Memory& memory) {
    return reinterpret_cast<CUdeviceptr>(memory.get());
}

/// Compiles CUDA C++ to a CUBIN with NVRTC, and loads it.
Module build(std::string_view source, std::vector<std::string> options = {});
CUfunction function(const Module& module, const char* name);

}  // namespace rondo::bench::raw_cuda
