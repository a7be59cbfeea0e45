#pragma once

#include <optional>

#include "rondo/video/region.hpp"
#include "span.hpp"

namespace rondo::python {

/// A call's regions: on the device or on the host, and perhaps with a count on the device.
struct Regions {
    std::optional<Span> on_device;
    HostView<const video::Region> on_host;
    std::optional<Span> count;

    video::RegionList on(const Queue& queue) const {
        if (!count) return all_on(queue);
        return {all_on(queue), count->read_on<std::uint64_t>(queue)};
    }

    video::RegionList all_on(const Queue& queue) const {
        if (on_device) return on_device->read_on<video::Region>(queue);
        return on_host.span();
    }
};

}  // namespace rondo::python
