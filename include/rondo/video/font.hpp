#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>

#include "rondo/detail/handles.hpp"
#include "rondo/export.hpp"

namespace rondo::detail {
class FontState;
}  // namespace rondo::detail

namespace rondo::video {

inline constexpr std::size_t max_font_size = 1024;
inline constexpr std::size_t max_text_bytes = 4096;

/// Of the box that a text is drawn in, in pixels.
struct TextSize {
    std::size_t width = 0;
    std::size_t height = 0;

    friend bool operator==(const TextSize&, const TextSize&) = default;
};

/// A typeface at one size. Its copies share the glyphs that it keeps on each device, so keep it from frame to frame.
/// Any number of threads and queues may use it at once.
class RONDO_API Font {
public:
    /// Whether this build of Rondo can draw text. Otherwise the constructors throw Unsupported.
    static bool is_supported();

    /// The system's sans-serif typeface, with an em of `size` pixels.
    ///
    /// @throws InvalidArgument if no font is installed.
    explicit Font(std::size_t size);
    /// A TrueType, OpenType or other outline font.
    ///
    /// @throws InvalidArgument, naming the file, if it is missing or is no such font.
    Font(const std::filesystem::path& file, std::size_t size);

    // No move: a handle is never empty.
    Font(const Font&) = default;
    Font& operator=(const Font&) = default;

    TextSize measure(std::string_view text) const;

private:
    friend detail::Access;

    std::shared_ptr<detail::FontState> state_;
};

}  // namespace rondo::video
