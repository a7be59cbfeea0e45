#include "backends/opencl/image.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "backends/channel_types.hpp"
#include "rondo/error.hpp"

namespace rondo::backend::opencl {
namespace {

/// In the order of ImageShape.
constexpr std::array<cl_mem_object_type, 5> image_types{CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                                        CL_MEM_OBJECT_IMAGE3D, CL_MEM_OBJECT_IMAGE1D_ARRAY,
                                                        CL_MEM_OBJECT_IMAGE2D_ARRAY};

cl_mem_object_type image_type(ImageShape shape) {
    return image_types.at(static_cast<std::size_t>(shape));
}

cl_image_format native_format(ImageFormat format) {
    return {channel_order(format.channels), channel_data_type(format.type)};
}

template <class Value>
Value image_property(const cl::Memory& image, cl_image_info name) {
    Value value{};
    check(clGetImageInfo(image(), name, sizeof(value), &value, nullptr), "describe an image");
    return value;
}

ImageFormat format_of(const cl::Memory& image) {
    const auto native = image_property<cl_image_format>(image, CL_IMAGE_FORMAT);
    const auto* const type =
        std::find(channel_data_types.begin(), channel_data_types.end(), native.image_channel_data_type);
    for (const unsigned channels : {1U, 2U, 4U}) {
        if (type != channel_data_types.end() && channel_order(channels) == native.image_channel_order) {
            return {static_cast<ChannelType>(type - channel_data_types.begin()), channels};
        }
    }
    throw Unsupported("opencl::wrap_image: the image is not R, RG or RGBA of a ChannelType");
}

}  // namespace

std::unique_ptr<ClImage> ClImage::allocate(const cl::Context& context, const ImageDescription& description) {
    const auto& [format, shape, extent] = description;
    cl_image_desc layout{};
    layout.image_type = image_type(shape);
    layout.image_width = extent[0];
    if (shape != ImageShape::image1d && shape != ImageShape::image1d_array) layout.image_height = extent[1];
    if (shape == ImageShape::image3d) layout.image_depth = extent[2];
    if (shape == ImageShape::image1d_array || shape == ImageShape::image2d_array) {
        layout.image_array_size = extent[extent.dimensions() - 1];
    }
    const cl_image_format texel = native_format(format);
    cl_int status = CL_SUCCESS;
    cl::Memory image(clCreateImage(context(), CL_MEM_READ_WRITE, &texel, &layout, nullptr, &status), false);
    if (!check_allocation(status, "allocate an image")) return nullptr;
    return std::make_unique<ClImage>(std::move(image), description);
}

std::unique_ptr<ClImage> ClImage::wrap(const cl::Memory& image) {
    const auto* const type = std::find(image_types.begin(), image_types.end(), property<CL_MEM_TYPE>(image));
    if (type == image_types.end())
        throw Unsupported("opencl::wrap_image: the object is no image, or lies over a buffer");
    const auto shape = static_cast<ImageShape>(type - image_types.begin());
    const auto size = [&](cl_image_info name) { return image_property<std::size_t>(image, name); };
    const std::size_t width = size(CL_IMAGE_WIDTH);
    const std::size_t height = size(CL_IMAGE_HEIGHT);
    const std::size_t layers = size(CL_IMAGE_ARRAY_SIZE);
    const std::array extents{Extent(width), Extent(width, height), Extent(width, height, size(CL_IMAGE_DEPTH)),
                             Extent(width, layers), Extent(width, height, layers)};
    return std::make_unique<ClImage>(
        image, ImageDescription{format_of(image), shape, extents.at(static_cast<std::size_t>(shape))});
}

bool ClImage::supported(const cl::Context& context, ImageFormat format, ImageShape shape) {
    std::vector<cl::ImageFormat> formats;
    check(context.getSupportedImageFormats(CL_MEM_READ_WRITE, image_type(shape), &formats), "list its image formats");
    const cl_image_format wanted = native_format(format);
    return std::any_of(formats.begin(), formats.end(), [&](const cl::ImageFormat& found) {
        return found.image_channel_order == wanted.image_channel_order &&
               found.image_channel_data_type == wanted.image_channel_data_type;
    });
}

cl_sampler Samplers::find(std::uint32_t bits) {
    const std::lock_guard lock(mutex_);
    cl::Sampler& sampler = made_[bits];
    if (sampler() == nullptr) {
        // Rondo's sampler bits number the addressing modes in the same order as OpenCL, in steps of two.
        const cl_addressing_mode addressing = CL_ADDRESS_NONE + (bits & sampler_bits::address_mask) / 2;
        const cl_filter_mode filter = (bits & sampler_bits::linear) != 0 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
        cl_int status = CL_SUCCESS;
        sampler =
            cl::Sampler(clCreateSampler(context_(), bits & sampler_bits::normalized, addressing, filter, &status));
        check(status, "make a sampler");
    }
    return sampler();
}

}  // namespace rondo::backend::opencl
