#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <fmt/format.h>

#include <array>
#include <iterator>
#include <sstream>
#include <vector>

#include "target.hpp"

namespace rondo::piglit {
namespace {

void require_success(cl_int status, std::string_view call) {
    if (status != CL_SUCCESS) throw std::runtime_error(fmt::format("{} gave error {}", call, status));
}

/// Calls a function of OpenCL that makes an object, and owns the object.
template <class T, class Create, class... Arguments>
std::shared_ptr<T> create_object(std::string_view call, cl_int (*release)(T*), Create create, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    T* object = create(arguments..., &status);
    require_success(status, call);
    return {object, release};
}

template <class Query, class... Arguments>
std::string query_text(Query query, Arguments... arguments) {
    std::size_t size = 0;
    require_success(query(arguments..., 0, nullptr, &size), "a query");
    std::string text(size, '\0');
    require_success(query(arguments..., size, text.data(), nullptr), "a query");
    return text.substr(0, text.find('\0'));
}

cl_device_id device_named(const std::string& name) {
    std::array<cl_platform_id, 16> platforms{};
    require_success(clGetPlatformIDs(platforms.size(), platforms.data(), nullptr), "clGetPlatformIDs");
    for (cl_platform_id platform : platforms) {
        std::array<cl_device_id, 16> ids{};
        if (platform != nullptr) clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, ids.size(), ids.data(), nullptr);
        for (cl_device_id id : ids) {
            if (id == nullptr) break;
            if (query_text(clGetDeviceInfo, id, cl_device_info{CL_DEVICE_NAME}).find(name) != std::string::npos)
                return id;
        }
    }
    throw std::runtime_error(fmt::format("no OpenCL driver has a device named '{}'", name));
}

class DriverTarget : public Target {
public:
    explicit DriverTarget(const DeviceInfo& device) : info_(device), device_(device_named(device.name)) {
        context_ = create_object("clCreateContext", clReleaseContext, clCreateContext, nullptr, 1U, &device_, nullptr,
                                 nullptr);
        queue_ = create_object("clCreateCommandQueue", clReleaseCommandQueue, clCreateCommandQueue, context_.get(),
                               device_, 0U);
        // The driver's own list, so that an extension that Rondo hides counts against Rondo.
        std::istringstream names(query_text(clGetDeviceInfo, device_, cl_device_info{CL_DEVICE_EXTENSIONS}));
        info_.extensions.assign(std::istream_iterator<std::string>(names), {});
    }

    const DeviceInfo& info() const override { return info_; }

    void build(const TestFile& file) override {
        const std::string text = read_text(file.source);
        const char* start = text.c_str();
        program_ = create_object("clCreateProgramWithSource", clReleaseProgram, clCreateProgramWithSource,
                                 context_.get(), 1U, &start, nullptr);
        const cl_int status = clBuildProgram(program_.get(), 1, &device_, file.build_options.c_str(), nullptr, nullptr);
        if (status == CL_SUCCESS) return;
        throw BuildFailure(fmt::format(
            "clBuildProgram gave error {}: {}", status,
            query_text(clGetProgramBuildInfo, program_.get(), device_, cl_program_build_info{CL_PROGRAM_BUILD_LOG})));
    }

    Outputs run(const TestCase& test) override {
        const auto kernel =
            create_object("clCreateKernel", clReleaseKernel, clCreateKernel, program_.get(), test.kernel.c_str());
        std::map<unsigned, std::shared_ptr<void>> objects;
        for (const auto& [index, argument] : test.arguments)
            objects[index] = set_argument(kernel.get(), index, argument);
        require_success(
            clEnqueueNDRangeKernel(queue_.get(), kernel.get(), test.dimensions, test.global_offset.data(),
                                   test.global_size.data(), test.local_size ? test.local_size->data() : nullptr, 0,
                                   nullptr, nullptr),
            "clEnqueueNDRangeKernel");
        if (const cl_int status = clFinish(queue_.get()); status != CL_SUCCESS) {
            throw DeviceFault(fmt::format("clFinish gave error {}", status));
        }
        Outputs outputs;
        for (const auto& [index, argument] : test.arguments) {
            if (argument.expected) outputs[index] = read(static_cast<cl_mem>(objects[index].get()), argument);
        }
        return outputs;
    }

private:
    /// Gives the object that must outlive the launch, if there is one.
    std::shared_ptr<void> set_argument(cl_kernel kernel, unsigned index, const TestArgument& argument) const {
        using enum TestArgument::Kind;
        if (argument.kind == value || argument.kind == null) {
            const void* bytes = argument.kind == value ? argument.bytes.data() : nullptr;
            require_success(clSetKernelArg(kernel, index, argument.bytes.size(), bytes), "clSetKernelArg");
            return nullptr;
        }
        std::shared_ptr<void> object =
            argument.kind == sampler ? make_sampler(argument.sampler) : make_memory(argument);
        const void* handle = object.get();
        require_success(clSetKernelArg(kernel, index, sizeof(handle), &handle), "clSetKernelArg");
        return object;
    }

    std::shared_ptr<void> make_sampler(const Sampler& sampler) const {
        // In the order of Addressing.
        constexpr std::array<cl_addressing_mode, 5> modes = {
            CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};
        const cl_bool normalized = sampler.coordinates == Coordinates::normalised ? CL_TRUE : CL_FALSE;
        const cl_filter_mode filter = sampler.filter == Filter::linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
        return create_object("clCreateSampler", clReleaseSampler, clCreateSampler, context_.get(), normalized,
                             modes.at(static_cast<std::size_t>(sampler.addressing)), filter);
    }

    std::shared_ptr<void> make_memory(const TestArgument& argument) const {
        Bytes content = argument.bytes;
        constexpr cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
        if (argument.kind == TestArgument::Kind::buffer) {
            return create_object("clCreateBuffer", clReleaseMemObject, clCreateBuffer, context_.get(), flags,
                                 content.size(), content.data());
        }
        const std::map<unsigned, cl_channel_order> orders = {{1, CL_R}, {2, CL_RG}, {4, CL_RGBA}};
        const std::map<ChannelType, cl_channel_type> types = {{ChannelType::float32, CL_FLOAT},
                                                              {ChannelType::int8, CL_SIGNED_INT8},
                                                              {ChannelType::uint8, CL_UNSIGNED_INT8}};
        const cl_image_format format = {orders.at(argument.format.channels), types.at(argument.format.type)};
        const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, argument.width, argument.height};
        return create_object("clCreateImage", clReleaseMemObject, clCreateImage, context_.get(), flags, &format, &shape,
                             content.data());
    }

    Bytes read(cl_mem memory, const TestArgument& argument) const {
        Bytes bytes(argument.bytes.size());
        if (argument.kind == TestArgument::Kind::image) {
            const Sizes origin = {0, 0, 0};
            const Sizes region = {argument.width, argument.height, 1};
            require_success(clEnqueueReadImage(queue_.get(), memory, CL_TRUE, origin.data(), region.data(), 0, 0,
                                               bytes.data(), 0, nullptr, nullptr),
                            "clEnqueueReadImage");
        } else {
            require_success(
                clEnqueueReadBuffer(queue_.get(), memory, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr),
                "clEnqueueReadBuffer");
        }
        return bytes;
    }

    DeviceInfo info_;
    cl_device_id device_;
    std::shared_ptr<_cl_context> context_;
    std::shared_ptr<_cl_command_queue> queue_;
    std::shared_ptr<_cl_program> program_;
};

}  // namespace

std::unique_ptr<Target> make_driver_target(const DeviceInfo& device) {
    return std::make_unique<DriverTarget>(device);
}

}  // namespace rondo::piglit
