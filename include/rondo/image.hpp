#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "rondo/device.hpp"
#include "rondo/extent.hpp"
#include "rondo/image_format.hpp"
#include "rondo/image_shape.hpp"

namespace rondo {

/// A shared reference to texels that kernels sample and write, on the texture hardware where there is some.
class RONDO_API Image {
public:
    /// An image of as many dimensions as `extent`, not initialised. An empty one can be transferred, but is no
    /// argument.
    ///
    /// @throws Unsupported for a format (see `supported`) or an extent (see DeviceInfo) that the device lacks.
    Image(const Device& device, ImageFormat format, const Extent& extent);
    /// An array of 1D or 2D images.
    static Image array(const Device& device, ImageFormat format, const Extent& each, std::size_t layers);

    /// Whether kernels on `device` can read and write images of `format`.
    static bool supported(const Device& device, ImageFormat format, ImageShape shape = ImageShape::image2d);

    // No move: a handle is never empty.
    Image(const Image&) = default;
    Image& operator=(const Image&) = default;

    Device device() const;
    ImageFormat format() const;
    ImageShape shape() const;
    /// In texels. An array's layers are its last dimension.
    const Extent& extent() const;
    /// Of the texels, packed.
    std::size_t size_bytes() const;

    friend bool operator==(const Image&, const Image&) = default;

private:
    friend detail::Access;
    explicit Image(std::shared_ptr<detail::ImageState> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::ImageState> state_;
};

}  // namespace rondo
