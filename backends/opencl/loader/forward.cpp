// The OpenCL functions that the back end calls, each passed on to the ICD loader. The shared library is linked with
// these in place of the loader, so that a program starts on a machine that has none. They are not exported.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <boost/callable_traits/args.hpp>
#include <boost/callable_traits/return_type.hpp>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <tuple>

#include "rondo/error.hpp"

namespace {

constexpr const char* loader_name = "libOpenCL.so.1";

/// What the process already has comes first, because tools such as Oclgrind are preloaded.
///
/// @throws rondo::Unsupported if there is no such function.
void* find_in_loader(const char* name) {
    if (void* present = dlsym(RTLD_DEFAULT, name)) return present;
    static void* const loader = dlopen(loader_name, RTLD_NOW | RTLD_LOCAL);
    if (void* loaded = loader != nullptr ? dlsym(loader, name) : nullptr) return loaded;
    throw rondo::Unsupported(fmt::format("the OpenCL loader {} {}; install ocl-icd-libopencl1", loader_name,
                                         loader != nullptr ? "is too old" : "cannot be loaded"));
}

}  // namespace

#define RONDO_PARAMETER(repetition, index, function) \
    std::tuple_element_t<index, boost::callable_traits::args_t<decltype(function)>> argument##index

#define RONDO_FORWARD(function, count)                                                                 \
    boost::callable_traits::return_type_t<decltype(function)> function(                                \
        BOOST_PP_ENUM(count, RONDO_PARAMETER, function)) {                                             \
        static const auto target = reinterpret_cast<decltype(&(function))>(find_in_loader(#function)); \
        return target(BOOST_PP_ENUM_PARAMS(count, argument));                                          \
    }

// One that is missing here is an undefined symbol when the library is linked.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
RONDO_FORWARD(clBuildProgram, 6)
RONDO_FORWARD(clCreateBuffer, 5)
RONDO_FORWARD(clCreateCommandQueue, 4)
RONDO_FORWARD(clCreateCommandQueueWithProperties, 4)
RONDO_FORWARD(clCreateContext, 6)
RONDO_FORWARD(clCreateImage, 6)
RONDO_FORWARD(clCreateKernel, 3)
RONDO_FORWARD(clCreateProgramWithBinary, 7)
RONDO_FORWARD(clCreateProgramWithSource, 5)
RONDO_FORWARD(clCreateSampler, 5)
RONDO_FORWARD(clCreateSubBuffer, 5)
RONDO_FORWARD(clEnqueueBarrierWithWaitList, 4)
RONDO_FORWARD(clEnqueueCopyBuffer, 9)
RONDO_FORWARD(clEnqueueCopyBufferRect, 13)
RONDO_FORWARD(clEnqueueCopyBufferToImage, 9)
RONDO_FORWARD(clEnqueueCopyImageToBuffer, 9)
RONDO_FORWARD(clEnqueueFillBuffer, 9)
RONDO_FORWARD(clEnqueueMapBuffer, 10)
RONDO_FORWARD(clEnqueueMarkerWithWaitList, 4)
RONDO_FORWARD(clEnqueueMigrateMemObjects, 7)
RONDO_FORWARD(clEnqueueNDRangeKernel, 9)
RONDO_FORWARD(clEnqueueReadBuffer, 9)
RONDO_FORWARD(clEnqueueReadBufferRect, 14)
RONDO_FORWARD(clEnqueueReadImage, 11)
RONDO_FORWARD(clEnqueueUnmapMemObject, 6)
RONDO_FORWARD(clEnqueueWriteBuffer, 9)
RONDO_FORWARD(clEnqueueWriteBufferRect, 14)
RONDO_FORWARD(clEnqueueWriteImage, 11)
RONDO_FORWARD(clFinish, 1)
RONDO_FORWARD(clFlush, 1)
RONDO_FORWARD(clGetCommandQueueInfo, 5)
RONDO_FORWARD(clGetContextInfo, 5)
RONDO_FORWARD(clGetDeviceIDs, 5)
RONDO_FORWARD(clGetDeviceInfo, 5)
RONDO_FORWARD(clGetEventInfo, 5)
RONDO_FORWARD(clGetEventProfilingInfo, 5)
RONDO_FORWARD(clGetImageInfo, 5)
RONDO_FORWARD(clGetKernelWorkGroupInfo, 6)
RONDO_FORWARD(clGetMemObjectInfo, 5)
RONDO_FORWARD(clGetPlatformIDs, 3)
RONDO_FORWARD(clGetPlatformInfo, 5)
RONDO_FORWARD(clGetProgramBuildInfo, 6)
RONDO_FORWARD(clGetProgramInfo, 5)
RONDO_FORWARD(clGetSupportedImageFormats, 6)
RONDO_FORWARD(clReleaseCommandQueue, 1)
RONDO_FORWARD(clReleaseContext, 1)
RONDO_FORWARD(clReleaseDevice, 1)
RONDO_FORWARD(clReleaseEvent, 1)
RONDO_FORWARD(clReleaseKernel, 1)
RONDO_FORWARD(clReleaseMemObject, 1)
RONDO_FORWARD(clReleaseProgram, 1)
RONDO_FORWARD(clReleaseSampler, 1)
RONDO_FORWARD(clRetainCommandQueue, 1)
RONDO_FORWARD(clRetainContext, 1)
RONDO_FORWARD(clRetainDevice, 1)
RONDO_FORWARD(clRetainEvent, 1)
RONDO_FORWARD(clRetainKernel, 1)
RONDO_FORWARD(clRetainMemObject, 1)
RONDO_FORWARD(clRetainProgram, 1)
RONDO_FORWARD(clRetainSampler, 1)
RONDO_FORWARD(clSVMAlloc, 4)
RONDO_FORWARD(clSVMFree, 2)
RONDO_FORWARD(clSetKernelArg, 4)
RONDO_FORWARD(clWaitForEvents, 2)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
