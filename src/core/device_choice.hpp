#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rondo/device_info.hpp"

namespace rondo::detail {

/// What one back end has. Asking starts its driver.
struct Offer {
    std::vector<DeviceInfo> devices;
    std::string absence_reason;
};
using AskBackend = std::function<Offer(Backend)>;

/// The devices that a value of RONDO_DEVICE names, among `devices`.
std::vector<DeviceInfo> matching_devices(const std::vector<DeviceInfo>& devices, std::string_view setting);

/// The best device of `backend`, or of any, that a value of RONDO_DEVICE allows.
DeviceInfo choose_device(std::optional<Backend> backend, std::string_view device_setting, const AskBackend& ask);

}  // namespace rondo::detail
