#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "rondo/device.hpp"
#include "support/work_folder.hpp"

namespace rondo::test {

/// Runs commands in a folder of their own, on one device.
class Probe : public WorkFolder {
public:
    explicit Probe(const Device& device)
        : settings_(fmt::format("export RONDO_BACKEND={} RONDO_DEVICE={} RONDO_CACHE_DIR=off; ",
                                to_string(device.info().backend), device.info().index)) {}

    /// All that the command printed, with its status if it failed.
    std::string printed(const std::string& command) const {
        const CommandResult result = run(settings_ + command);
        return result.out + result.err + (result.status != 0 ? fmt::format("status {}", result.status) : "");
    }

private:
    std::string settings_;
};

inline std::size_t occurrences(std::string_view text, std::string_view word) {
    std::size_t count = 0;
    for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) ++count;
    return count;
}

}  // namespace rondo::test
