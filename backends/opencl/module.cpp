#include "backends/opencl/module.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "backends/opencl/build_log.hpp"
#include "backends/opencl/rewrite.hpp"
#include "rondo/error.hpp"

namespace rondo::backend::opencl {
namespace {

/// Asked for a program's binary, PoCL compiles every kernel once more, for groups of any size, and then does not run
/// that code. It has a disk cache of its own, which finds a program by its source. So there the source is the binary.
bool is_cached_as_source(const DeviceInfo& info) {
    return is_pocl(info);
}

class ClModule final : public Module {
public:
    ClModule(cl::Program program, const BuildTarget& target)
        : program_(std::move(program)),
          device_(target.device),
          is_cached_as_source_(is_cached_as_source(target.info)),
          orders_launches_(is_pocl(target.info)),
          nvidia_group_size_(target.info.nvidia_architecture != 0 ? target.info.max_group_size : 0) {}

    std::unique_ptr<Function> function(const Signature& signature) const override {
        const char* const action = "load a kernel";
        auto function = std::make_unique<ClFunction>();
        cl_int status = CL_SUCCESS;
        function->kernel = cl::Kernel(program_, signature.name.c_str(), &status);
        check(status, action);
        function->signature = signature;
        check(function->kernel.getWorkGroupInfo(device_, CL_KERNEL_WORK_GROUP_SIZE, &function->max_group_size), action);
        cl_ulong local_memory = 0;
        check(function->kernel.getWorkGroupInfo(device_, CL_KERNEL_LOCAL_MEM_SIZE, &local_memory), action);
        function->local_memory = local_memory;
        function->last_set.resize(signature.parameters.size() + 1);
        if (orders_launches_) function->order.emplace();

        // NVIDIA's driver says 256 of every kernel. It runs what the registers allow, and fits them to a required size.
        function->group_size_to_try = std::max(function->max_group_size, nvidia_group_size_);
        if (const auto& required = signature.required_group_size; required && nvidia_group_size_ != 0) {
            function->max_group_size = std::min((*required)[0] * (*required)[1] * (*required)[2], nvidia_group_size_);
        }
        return function;
    }

    std::string binary() const override {
        if (is_cached_as_source_) return property<CL_PROGRAM_SOURCE>(program_);
        const std::vector<cl::Device> devices = property<CL_PROGRAM_DEVICES>(program_);
        const auto ours = std::find(devices.begin(), devices.end(), device_) - devices.begin();
        const std::vector<unsigned char> bytes = property<CL_PROGRAM_BINARIES>(program_).at(ours);
        return {bytes.begin(), bytes.end()};
    }

private:
    cl::Program program_;
    cl::Device device_;
    bool is_cached_as_source_;
    bool orders_launches_;
    std::size_t nvidia_group_size_;  ///< Zero for any other maker.
};

std::string build_flags(const language::Source& source) {
    std::string flags = fmt::format("{}", fmt::join(source.flags, " "));
    if (flags.find("-cl-std=") == std::string::npos) flags += " -cl-std=CL1.2";
    // Nobody reads the warnings of a build that works, and PoCL prints their count.
    if (!source.has_flag("-Werror")) flags += " -w";
    return flags;
}

cl_int build(const cl::Program& program, const cl::Device& device, const language::Source& source) {
    return clBuildProgram(program(), 1, &device(), build_flags(source).c_str(), nullptr, nullptr);
}

}  // namespace

bool is_pocl(const DeviceInfo& info) {
    return info.driver.find("PoCL") != std::string::npos;
}

std::unique_ptr<Module> compile_module(const BuildTarget& target, const language::Source& source,
                                       const language::Outline& outline) {
    const auto& [context, device, info] = target;
    cl_int status = CL_SUCCESS;
    const std::string text = rewrite(source, outline);
    cl::Program program(context, text, false, &status);
    check(status, "take a source");
    status = build(program, device, source);
    if (status != CL_SUCCESS) {
        const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
        if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_BINARY) {
            throw CompileError(log.empty() ? "the OpenCL driver refused the program: " + error_text(status)
                                           : cite_user_lines(log, text));
        }
        fail(status, "build a program");
    }
    return std::make_unique<ClModule>(std::move(program), target);
}

std::unique_ptr<Module> load_module(const BuildTarget& target, const std::string& binary,
                                    const language::Source& source) {
    const auto& [context, device, info] = target;
    cl_int status = CL_SUCCESS;
    cl::Program program = is_cached_as_source(info)
                              ? cl::Program(context, binary, false, &status)
                              : cl::Program(context, {device}, {{binary.begin(), binary.end()}}, nullptr, &status);
    if (status != CL_SUCCESS || build(program, device, source) != CL_SUCCESS) return nullptr;
    return std::make_unique<ClModule>(std::move(program), target);
}

}  // namespace rondo::backend::opencl
