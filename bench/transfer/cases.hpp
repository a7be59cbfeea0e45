#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace rondo::bench {

enum class Direction : std::uint8_t { upload, download };

/// One copy between pinned memory and the device, waited for.
struct TransferCase {
    std::string name;
    Direction direction;
    std::size_t bytes;
};

inline std::vector<TransferCase> transfer_cases() {
    const std::vector<std::pair<std::string, std::size_t>> sizes{
        {"4KiB", 4 << 10}, {"64KiB", 64 << 10}, {"1MiB", 1 << 20}, {"32MiB", 32 << 20}, {"1GiB", 1 << 30}};
    std::vector<TransferCase> all;
    for (const auto& [name, bytes] : sizes) {
        all.push_back({"transfer/upload-" + name, Direction::upload, bytes});
        all.push_back({"transfer/download-" + name, Direction::download, bytes});
    }
    return all;
}

}  // namespace rondo::bench
