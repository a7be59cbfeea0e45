// Defines the functions of functions.hpp: each finds its namesake in the OpenCL loader at its first call, and calls it.

#include "backends/opencl/loader/functions.hpp"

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

/// Finds an OpenCL function by name. One that is already in the process wins: it comes from the program's own loader,
/// or from a preloaded tool such as Oclgrind.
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

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
RONDO_OPENCL_FUNCTIONS(RONDO_FORWARD)
