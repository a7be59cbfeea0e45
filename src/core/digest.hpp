#pragma once

#include <string>
#include <string_view>

#include "language/source.hpp"
#include "rondo/device_info.hpp"

namespace rondo::detail {

/// 128 bits of XXH3, as 32 hexadecimal digits.
std::string digest(std::string_view bytes);

/// Names a build by all that decides its result: the preprocessed source, the options, the device, the driver and
/// Rondo's own version.
std::string build_key(const language::Source& source, const DeviceInfo& device);

}  // namespace rondo::detail
