#pragma once

#include <cstddef>
#include <memory>

#include "rondo/device.hpp"
#include "rondo/host_view.hpp"

namespace rondo {

/// How host memory is laid out, in bytes.
struct HostLayout {
    std::size_t alignment = 64;  ///< Of the first element: a power of two. The element's own alignment always holds.
    std::size_t padding = 0;     ///< The least room after the last element. It starts as zeros.
};

namespace detail {

/// The span covers the padding too.
RONDO_API HostSpan allocate_host(const Device& device, std::size_t count, const DataType& type, HostLayout layout);

template <class T>
HostView<T> padded_view(HostSpan memory, std::size_t count) {
    auto view =
        HostView<T>::wrap(static_cast<T*>(const_cast<void*>(memory.data)), memory.size, std::move(memory.owner));
    view.set_limit(count);
    return view;
}

}  // namespace detail

/// Pinned memory for `count` elements, not initialised, with the padding between the view's limit and its capacity.
/// It is freed when its last view and transfer are gone.
///
/// @throws OutOfMemory with the size asked for and the limit.
template <Element T>
HostView<T> allocate_host(const Device& device, std::size_t count, HostLayout layout = {}) {
    return detail::padded_view<T>(detail::allocate_host(device, count, data_type_of<T>, layout), count);
}

/// Keeps the program's own memory page-locked while a copy of it lives. Overlapping pins are counted; dropping the
/// last one waits for the transfers that use the memory.
class RONDO_API Pinned {
public:
    Pinned() = default;

    /// Whether transfers of the memory go at the pinned rate. False where the driver cannot lock it (see
    /// DeviceInfo::has_pinning); transfers work all the same.
    bool active() const { return regions_ != nullptr; }

private:
    template <class T>
    friend Pinned pin(const Device& device, const HostView<T>& view);
    Pinned(const Device& device, const detail::HostSpan& memory);

    std::shared_ptr<const void> regions_;
};

/// Page-locks the window of `view`, and holds its owner for as long.
template <class T>
[[nodiscard]] Pinned pin(const Device& device, const HostView<T>& view) {
    return Pinned(device, detail::host_span(view));
}

}  // namespace rondo
