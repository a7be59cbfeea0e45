#pragma once

#include <map>
#include <mutex>
#include <utility>

#include "backends/backend.hpp"
#include "backends/opencl/api.hpp"

namespace rondo::backend::opencl {

class ClImage final : public Image {
public:
    ClImage(cl::Memory image, const ImageDescription& what) : memory(std::move(image)), description(what) {}

    /// Null when memory is short.
    static std::unique_ptr<ClImage> allocate(const cl::Context& context, const ImageDescription& description);
    /// @throws Unsupported for a format or a shape that Rondo has no name for.
    static std::unique_ptr<ClImage> wrap(const cl::Memory& image);
    static bool supported(const cl::Context& context, ImageFormat format, ImageShape shape);

    const cl::Memory memory;
    const ImageDescription description;
};

/// The sampler objects of a context, each made when it is first used.
class Samplers {
public:
    explicit Samplers(cl::Context context) : context_(std::move(context)) {}

    cl_sampler find(std::uint32_t bits);

private:
    cl::Context context_;
    std::mutex mutex_;
    std::map<std::uint32_t, cl::Sampler> made_;
};

}  // namespace rondo::backend::opencl
