// The reader of `.cube` files: a table that it takes is one that kernels can index.

#include "video/cube_file.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "rondo/error.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    const rondo::video::Cube cube = rondo::video::parse_cube({reinterpret_cast<const char*>(data), size}, "the input");
    std::size_t entries = 0;
    for (const rondo::video::CubeTable& table : cube.tables) {
        if (table.side < 2 || table.first_entry != entries) std::abort();
        entries += table.entry_count();
        for (std::size_t c = 0; c < 3; ++c) {
            const float scale = 1 / (table.highest[c] - table.lowest[c]);
            if (!std::isfinite(scale) || scale <= 0) std::abort();
        }
    }
    if (entries == 0 || cube.entries.size() != 4 * entries) std::abort();
    if (!std::ranges::all_of(cube.entries, [](float value) { return std::isfinite(value); })) std::abort();
    return 0;
} catch (const rondo::CorruptData&) {
    return 0;
}
