#pragma once

#include <cuda.h>

#include <cstddef>
#include <string>

namespace rondo::backend::cuda {

// clang-format off
#define RONDO_CUDA_FUNCTIONS(X) \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName) X(cuGetErrorString) \
    X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetAttribute) \
    X(cuDeviceTotalMem) X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) X(cuDevicePrimaryCtxGetState) \
    X(cuCtxGetCurrent) X(cuCtxPushCurrent) X(cuCtxPopCurrent) X(cuCtxGetDevice) \
    X(cuCtxGetId) X(cuCtxGetStreamPriorityRange) X(cuMemGetInfo) X(cuMemAlloc) \
    X(cuMemAllocManaged) X(cuMemFree) X(cuMemHostAlloc) X(cuMemFreeHost) \
    X(cuMemHostRegister) X(cuMemHostUnregister) X(cuMemRangeGetAttribute) X(cuPointerGetAttributes) \
    X(cuMemcpyHtoDAsync) X(cuMemcpyDtoHAsync) X(cuMemcpyDtoDAsync) X(cuMemcpy3DAsync) \
    X(cuMemsetD8Async) X(cuMemsetD16Async) X(cuMemsetD32Async) X(cuArray3DCreate) \
    X(cuArray3DGetDescriptor) X(cuArrayDestroy) X(cuTexObjectCreate) X(cuTexObjectDestroy) \
    X(cuSurfObjectCreate) X(cuSurfObjectDestroy) X(cuStreamCreateWithPriority) X(cuStreamDestroy) \
    X(cuStreamGetCtx) X(cuStreamSynchronize) X(cuStreamWaitEvent) X(cuStreamAttachMemAsync) \
    X(cuEventCreate) X(cuEventDestroy) X(cuEventRecord) X(cuEventQuery) \
    X(cuEventSynchronize) X(cuModuleLoadDataEx) X(cuModuleUnload) X(cuModuleGetFunction) \
    X(cuModuleGetGlobal) X(cuFuncGetAttribute) X(cuFuncSetAttribute) X(cuLaunchKernel) \
    X(cuLinkCreate) X(cuLinkAddData) X(cuLinkAddFile) X(cuLinkComplete) \
    X(cuLinkDestroy) X(cuThreadExchangeStreamCaptureMode) X(cuGraphCreate) X(cuGraphDestroy) \
    X(cuGraphAddKernelNode) X(cuGraphInstantiateWithFlags) X(cuGraphExecKernelNodeSetParams) X(cuGraphExecDestroy) \
    X(cuGraphLaunch) X(cuCtxSynchronize)
// clang-format on

/// The driver API, opened at run time so that a program starts on a machine without it.
struct Driver {
#define RONDO_DECLARE(function) decltype(&::function) function = nullptr;  // NOLINT(bugprone-macro-parentheses)
    RONDO_CUDA_FUNCTIONS(RONDO_DECLARE)
#undef RONDO_DECLARE

    // The first versions of calls whose newer ones not every driver for CUDA 12 has.
    CUresult (*advise)(CUdeviceptr, std::size_t, CUmem_advise, CUdevice) = nullptr;
    CUresult (*prefetch)(CUdeviceptr, std::size_t, CUdevice, CUstream) = nullptr;
    CUresult (*elapsed_time)(float*, CUevent, CUevent) = nullptr;
    /// Null before CUDA 12.4.
    CUresult (*parameter_info)(CUfunction, std::size_t, std::size_t*, std::size_t*) = nullptr;
    /// Null before CUDA 12.5.
    CUresult (*record_context)(CUcontext, CUevent) = nullptr;

    int version = 0;      ///< 13000 for CUDA 13.0.
    std::string problem;  ///< Why the driver cannot be used; empty if it can.
};

/// Opens and initialises the driver on the first call.
const Driver& driver();

/// "CUDA_ERROR_INVALID_VALUE (invalid argument)".
std::string error_text(CUresult result);
/// "13.0" for 13000.
std::string version_text(int version);

[[noreturn]] void fail(CUresult result, const char* action);

/// @throws DeviceError, as "CUDA could not `action`: ...".
inline void check(CUresult result, const char* action) {
    if (result != CUDA_SUCCESS) fail(result, action);
}

/// @throws DeviceError, with the cause, once a call has seen a kernel's fault. CUDA is then lost to the whole process.
void check_no_fault();

/// The same as `check`, but false where memory is short.
inline bool check_allocation(CUresult result, const char* action) {
    if (result == CUDA_ERROR_OUT_OF_MEMORY) return false;
    check(result, action);
    return true;
}

/// Makes a context current on this thread for its own lifetime, and then leaves the caller's as it was. It cannot
/// fail, so it serves destructors: without a context, the next call fails instead.
class Current {
public:
    explicit Current(CUcontext context) noexcept {
        CUcontext current = nullptr;
        driver().cuCtxGetCurrent(&current);
        is_pushed_ = current != context && driver().cuCtxPushCurrent(context) == CUDA_SUCCESS;
    }
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
    ~Current() {
        CUcontext popped = nullptr;
        if (is_pushed_) driver().cuCtxPopCurrent(&popped);
    }

private:
    bool is_pushed_;
};

/// For the calls that Rondo's own threads make. Without it, they would spoil a graph that the program is capturing.
class BesideCapture {
public:
    explicit BesideCapture(CUcontext context) noexcept : current_(context) {
        driver().cuThreadExchangeStreamCaptureMode(&mode_);
    }
    BesideCapture(const BesideCapture&) = delete;
    BesideCapture& operator=(const BesideCapture&) = delete;
    ~BesideCapture() { driver().cuThreadExchangeStreamCaptureMode(&mode_); }

private:
    Current current_;
    CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

}  // namespace rondo::backend::cuda
