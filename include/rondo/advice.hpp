#pragma once

#include <cstdint>
#include <optional>

namespace rondo {

/// Where shared memory lies: with the host, or with the buffer's device.
enum class Location : std::uint8_t { host, device };

/// How shared memory will be used. It changes the speed, never the result.
struct Advice {
    bool read_mostly = false;  ///< Each reader keeps a copy.
    std::optional<Location> preferred_location;
    bool accessed_by_host = false;  ///< Stays mapped for the host, wherever it lies.
    bool accessed_by_device = false;

    friend bool operator==(const Advice&, const Advice&) = default;
};

/// What the driver reports for the whole of a shared buffer.
struct SharedAttributes {
    Advice advice;
    std::optional<Location> last_prefetch_location;
};

}  // namespace rondo
