#pragma once

#include <cstddef>
#include <memory>

#include "core/device_state.hpp"

namespace rondo::detail {

struct ImageState {
    ImageState(std::shared_ptr<DeviceState> home, const backend::ImageDescription& what)
        : device(std::move(home)), description(what) {}
    ImageState(const ImageState&) = delete;
    ImageState& operator=(const ImageState&) = delete;
    ~ImageState() { device->release_memory(std::move(native), reserved); }

    const std::shared_ptr<DeviceState> device;
    const backend::ImageDescription description;
    std::shared_ptr<const void> owner;       ///< Of a program's own image.
    std::unique_ptr<backend::Image> native;  ///< Null for an empty one.
    std::size_t reserved = 0;
    bool writable = true;  ///< By kernels.
};

}  // namespace rondo::detail
