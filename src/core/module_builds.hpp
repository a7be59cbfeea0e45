#pragma once

// From a preprocessed source to a back end's module, through the disk cache.

#include <memory>
#include <string>

#include "core/device_state.hpp"

namespace rondo::detail {

/// Compiles the whole source now, unless the disk cache has `key`.
std::unique_ptr<backend::Module> build_module(DeviceState& device, const language::Source& source,
                                              const language::Outline& outline, const std::string& key);

/// Starts to compile each kernel that the disk cache lacks, on its own and on other threads. The module's `function`
/// waits for that one kernel, and throws its errors. The module has no binary, and `device` must outlive it.
std::unique_ptr<backend::Module> start_module(DeviceState& device, language::Source source,
                                              const language::Outline& outline, const std::string& key);

}  // namespace rondo::detail
