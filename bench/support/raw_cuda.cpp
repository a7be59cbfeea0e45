#include "support/raw_cuda.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <cstring>
#include <stdexcept>

#include "rondo/cuda.hpp"

namespace rondo::bench::raw_cuda {
namespace {

void check_nvrtc(nvrtcResult result) {
    if (result != NVRTC_SUCCESS) throw std::runtime_error(nvrtcGetErrorString(result));
}

std::string log_of(nvrtcProgram program) {
    std::size_t size = 0;
    check_nvrtc(nvrtcGetProgramLogSize(program, &size));
    std::string log(size, '\0');
    check_nvrtc(nvrtcGetProgramLog(program, log.data()));
    return log;
}

std::vector<char> compile(const std::string& text, const std::vector<std::string>& options) {
    nvrtcProgram program = nullptr;
    check_nvrtc(nvrtcCreateProgram(&program, text.c_str(), "peer.cu", 0, nullptr, nullptr));
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, nvrtcDestroyProgram);

    std::vector<const char*> words;
    words.reserve(options.size());
    for (const std::string& option : options) words.push_back(option.c_str());
    if (nvrtcCompileProgram(program, static_cast<int>(words.size()), words.data()) != NVRTC_SUCCESS) {
        throw std::runtime_error(log_of(program));
    }
    std::size_t size = 0;
    check_nvrtc(nvrtcGetCUBINSize(program, &size));
    std::vector<char> cubin(size);
    check_nvrtc(nvrtcGetCUBIN(program, cubin.data()));
    return cubin;
}

/// A deleter that calls `release` in the device's context.
template <class Handle>
auto releasing_with(CUresult (*release)(Handle)) {
    return [release](auto* handle) {
        const Current current;
        release(reinterpret_cast<Handle>(handle));
    };
}

}  // namespace

void* driver_symbol(const char* name) {
    static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
    void* const symbol = driver != nullptr ? dlsym(driver, name) : nullptr;
    if (symbol == nullptr) throw Skipped(fmt::format("no NVIDIA driver with {}", name));
    return symbol;
}

void check(CUresult result, const char* call) {
    if (result != CUDA_SUCCESS) throw std::runtime_error(fmt::format("{}: error {}", call, static_cast<int>(result)));
}

Current::Current() {
    static auto* const context = cuda::context(device_for(Backend::cuda));
    RONDO_BENCH_CU(cuCtxPushCurrent, context);
}

Current::~Current() {
    CUcontext context = nullptr;
    RONDO_BENCH_DRIVER(cuCtxPopCurrent)(&context);
}

Stream make_stream() {
    const Current current;
    CUstream stream = nullptr;
    RONDO_BENCH_CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
    return {stream, releasing_with(RONDO_BENCH_DRIVER(cuStreamDestroy))};
}

Memory device_memory(std::size_t bytes) {
    const Current current;
    CUdeviceptr memory = 0;
    RONDO_BENCH_CU(cuMemAlloc, &memory, bytes);
    return {reinterpret_cast<void*>(memory), releasing_with(RONDO_BENCH_DRIVER(cuMemFree))};
}

Memory pinned_memory(std::size_t bytes) {
    const Current current;
    void* memory = nullptr;
    RONDO_BENCH_CU(cuMemHostAlloc, &memory, bytes, 0);
    std::memset(memory, 0x5A, bytes);
    return {memory, releasing_with(RONDO_BENCH_DRIVER(cuMemFreeHost))};
}

Module build(std::string_view source, std::vector<std::string> options) {
    const Current current;
    options.push_back(fmt::format("-arch=sm_{}", device_for(Backend::cuda).info().nvidia_architecture));
    CUmodule module = nullptr;
    RONDO_BENCH_CU(cuModuleLoadData, &module, compile(std::string(source), options).data());
    return {module, releasing_with(RONDO_BENCH_DRIVER(cuModuleUnload))};
}

CUfunction function(const Module& module, const char* name) {
    const Current current;
    CUfunction found = nullptr;
    RONDO_BENCH_CU(cuModuleGetFunction, &found, module.get(), name);
    return found;
}

}  // namespace rondo::bench::raw_cuda
