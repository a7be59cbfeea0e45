#pragma once

// What the short examples share. Each checks its own result, and exits with 0, 1 for a failure or 77 for a skip.

#include <rondo/rondo.hpp>
#include <string>
#include <string_view>

namespace example {

/// Calls `body` with the device that RONDO_BACKEND and RONDO_DEVICE choose, and gives the exit status.
int run(void (*body)(const rondo::Device&));

/// Ends the example as skipped unless the device has `feature`.
void require(bool present, const std::string& feature);

/// Prints `claim` if it holds, and ends the example as failed if not.
void check(bool holds, const std::string& claim);

/// The text of a kernel file under examples/, which the build compiles in: "vector_add/add.cl".
std::string_view source(std::string_view path);

}  // namespace example
