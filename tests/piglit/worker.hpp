#pragma once

// A worker is a process that runs tests, so that a crash or a device fault costs little. It reads lines of
// "FIRST_CASE PATH" from its standard input, a socket, and answers there with "STATUS DETAIL" for each case from that
// one on.

#include <cstddef>
#include <string>

namespace rondo::piglit {

struct TargetChoice {
    std::string name = "rondo";  ///< "rondo", "driver" or "nvrtc".
    std::size_t device = 0;      ///< An index into `devices()`.

    /// Whether the build is each file's only case.
    bool only_builds() const { return name == "nvrtc"; }
};

/// The life of a worker. It ends with its input, or after answering "crash".
void serve(const TargetChoice& choice);

}  // namespace rondo::piglit
