#include "backends/cuda/image.hpp"

#include <algorithm>

#include "backends/channel_types.hpp"
#include "rondo/error.hpp"

namespace rondo::backend::cuda {
namespace {

struct ArrayFormat {
    ChannelType type;
    CUarray_format format;
    bool reads_as_float;
};

constexpr std::array<ArrayFormat, 12> array_formats{{
    {ChannelType::unorm8, CU_AD_FORMAT_UNSIGNED_INT8, true},
    {ChannelType::snorm8, CU_AD_FORMAT_SIGNED_INT8, true},
    {ChannelType::uint8, CU_AD_FORMAT_UNSIGNED_INT8, false},
    {ChannelType::int8, CU_AD_FORMAT_SIGNED_INT8, false},
    {ChannelType::unorm16, CU_AD_FORMAT_UNSIGNED_INT16, true},
    {ChannelType::snorm16, CU_AD_FORMAT_SIGNED_INT16, true},
    {ChannelType::uint16, CU_AD_FORMAT_UNSIGNED_INT16, false},
    {ChannelType::int16, CU_AD_FORMAT_SIGNED_INT16, false},
    {ChannelType::float16, CU_AD_FORMAT_HALF, true},
    {ChannelType::uint32, CU_AD_FORMAT_UNSIGNED_INT32, false},
    {ChannelType::int32, CU_AD_FORMAT_SIGNED_INT32, false},
    {ChannelType::float32, CU_AD_FORMAT_FLOAT, true},
}};

const ArrayFormat& array_format(ChannelType type) {
    return array_formats.at(static_cast<std::size_t>(type));
}

ChannelType channel_type_of(CUarray_format format, bool normalized) {
    const ArrayFormat* found = nullptr;
    for (const ArrayFormat& candidate : array_formats) {
        if (candidate.format == format && (found == nullptr || candidate.reads_as_float == normalized))
            found = &candidate;
    }
    if (found == nullptr) throw Unsupported("cuda::wrap_array: the array's format is not one of ChannelType");
    return found->type;
}

/// CUDA gives a missing dimension as 0, and the layers as the depth.
CUDA_ARRAY3D_DESCRIPTOR descriptor_of(const ImageDescription& image) {
    const Extent& extent = image.extent;
    const bool is_1d_array = image.shape == ImageShape::image1d_array;
    const bool is_layered = is_1d_array || image.shape == ImageShape::image2d_array;
    CUDA_ARRAY3D_DESCRIPTOR descriptor{};
    descriptor.Width = extent[0];
    descriptor.Height = extent.dimensions() >= 2 && !is_1d_array ? extent[1] : 0;
    descriptor.Depth = is_1d_array ? extent[1] : extent.dimensions() == 3 ? extent[2] : 0;
    descriptor.Format = array_format(image.format.type).format;
    descriptor.NumChannels = image.format.channels;
    descriptor.Flags = CUDA_ARRAY3D_SURFACE_LDST | (is_layered ? CUDA_ARRAY3D_LAYERED : 0);
    return descriptor;
}

ImageDescription description_of(const CUDA_ARRAY3D_DESCRIPTOR& array, bool normalized) {
    if ((array.Flags & CUDA_ARRAY3D_CUBEMAP) != 0) throw Unsupported("cuda::wrap_array: OpenCL C has no cube maps");
    const ImageFormat format{channel_type_of(array.Format, normalized), array.NumChannels};
    if ((array.Flags & CUDA_ARRAY3D_LAYERED) != 0) {
        if (array.Height == 0) return {format, ImageShape::image1d_array, {array.Width, array.Depth}};
        return {format, ImageShape::image2d_array, {array.Width, array.Height, array.Depth}};
    }
    if (array.Depth != 0) return {format, ImageShape::image3d, {array.Width, array.Height, array.Depth}};
    if (array.Height != 0) return {format, ImageShape::image2d, {array.Width, array.Height}};
    return {format, ImageShape::image1d, {array.Width}};
}

CUDA_RESOURCE_DESC resource_of(CUarray array) {
    CUDA_RESOURCE_DESC resource{};
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = array;
    return resource;
}

}  // namespace

ArrayImage::ArrayImage(CUcontext context, CUarray array, Ownership ownership, const ImageDescription& description)
    : context_(context), array_(array), ownership_(ownership), description_(description) {
    const CUDA_ARRAY3D_DESCRIPTOR descriptor = descriptor_of(description);
    const auto at_least_one = [](std::size_t size) {
        return static_cast<std::int32_t>(std::max<std::size_t>(size, 1));
    };
    argument_.width = at_least_one(descriptor.Width);
    argument_.height = at_least_one(descriptor.Height);
    argument_.depth = at_least_one(descriptor.Depth);
    argument_.channels = static_cast<std::int32_t>(description.format.channels);
    argument_.channel_order = static_cast<std::int32_t>(channel_order(description.format.channels));
    argument_.channel_data_type = static_cast<std::int32_t>(channel_data_type(description.format.type));
}

std::unique_ptr<ArrayImage> ArrayImage::allocate(CUcontext context, const ImageDescription& description) {
    const Current current(context);
    const CUDA_ARRAY3D_DESCRIPTOR descriptor = descriptor_of(description);
    CUarray array = nullptr;
    if (!check_allocation(driver().cuArray3DCreate(&array, &descriptor), "allocate an image")) return nullptr;
    std::unique_ptr<ArrayImage> image(new ArrayImage(context, array, Ownership::owned, description));
    image->make_textures();
    image->make_surface();
    return image;
}

std::unique_ptr<ArrayImage> ArrayImage::wrap(CUcontext context, CUarray array, bool normalized) {
    const Current current(context);
    CUDA_ARRAY3D_DESCRIPTOR descriptor{};
    check(driver().cuArray3DGetDescriptor(&descriptor, array), "describe the array");
    std::unique_ptr<ArrayImage> image(
        new ArrayImage(context, array, Ownership::borrowed, description_of(descriptor, normalized)));
    image->make_textures();
    if ((descriptor.Flags & CUDA_ARRAY3D_SURFACE_LDST) != 0) image->make_surface();
    return image;
}

ArrayImage::~ArrayImage() {
    const BesideCapture current(context_);
    for (const std::uint64_t texture : argument_.textures) {
        if (texture != 0) driver().cuTexObjectDestroy(texture);
    }
    if (argument_.surface != 0) driver().cuSurfObjectDestroy(argument_.surface);
    if (ownership_ == Ownership::owned) driver().cuArrayDestroy(array_);
}

void ArrayImage::make_textures() {
    // In the order of CudaImage::textures.
    constexpr std::array modes{CU_TR_ADDRESS_MODE_CLAMP,  CU_TR_ADDRESS_MODE_BORDER, CU_TR_ADDRESS_MODE_CLAMP,
                               CU_TR_ADDRESS_MODE_BORDER, CU_TR_ADDRESS_MODE_WRAP,   CU_TR_ADDRESS_MODE_MIRROR};
    constexpr std::size_t first_normalized_mode = 2;
    const bool reads_as_float = array_format(description_.format.type).reads_as_float;
    const CUDA_RESOURCE_DESC resource = resource_of(array_);
    for (std::size_t index = 0; index < argument_.textures.size(); ++index) {
        const std::size_t mode = index / 2;
        CUDA_TEXTURE_DESC texture{};
        std::fill_n(texture.addressMode, 3, modes[mode]);
        // Integers cannot be filtered, on either back end.
        texture.filterMode = index % 2 == 1 && reads_as_float ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
        texture.flags = (mode >= first_normalized_mode ? CU_TRSF_NORMALIZED_COORDINATES : 0) |
                        (reads_as_float ? 0 : CU_TRSF_READ_AS_INTEGER);
        CUtexObject object = 0;
        check(driver().cuTexObjectCreate(&object, &resource, &texture, nullptr), "make a texture object");
        argument_.textures[index] = object;
    }
}

void ArrayImage::make_surface() {
    const CUDA_RESOURCE_DESC resource = resource_of(array_);
    CUsurfObject object = 0;
    check(driver().cuSurfObjectCreate(&object, &resource), "make a surface object");
    argument_.surface = object;
}

}  // namespace rondo::backend::cuda
