#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>

#include "rondo/detail/handles.hpp"

namespace rondo::detail {
class LutState;
}  // namespace rondo::detail

namespace rondo::video {

inline constexpr std::size_t max_lut_1d_size = 65536;
inline constexpr std::size_t max_lut_3d_size = 129;
inline constexpr std::size_t max_cube_bytes = std::size_t{128} << 20;

/// A colour look-up table in the `.cube` format: 1D, 3D, or a 1D shaper and then a 3D table. Copies share it, and its
/// memory on each device.
class RONDO_API Lut {
public:
    /// @throws InvalidArgument if the file cannot be read.
    /// @throws CorruptData, naming the line, for text that is no such table or is past a limit.
    explicit Lut(const std::filesystem::path& path);
    /// From such a file's contents.
    static Lut parse(std::string_view text);

    // No move: a handle is never empty.
    Lut(const Lut&) = default;
    Lut& operator=(const Lut&) = default;

private:
    friend detail::Access;
    explicit Lut(std::shared_ptr<detail::LutState> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::LutState> state_;
};

}  // namespace rondo::video
