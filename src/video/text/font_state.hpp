#pragma once

// What a Font and its copies share: the typeface, and an atlas of its glyphs on each device.

#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "video/regions/painter.hpp"
#include "video/text/typeface.hpp"

namespace rondo::detail {

class FontState {
public:
    FontState(const std::filesystem::path* file, std::size_t size);

    /// Queues the upload of the glyphs that the device lacks. @throws InvalidArgument, naming `action`.
    video::Lettering letter(const char* action, const Queue& queue, std::span<const std::string> texts);
    video::TextSize measure(std::string_view text);

private:
    struct PlacedText {
        std::vector<video::Glyph> glyphs;
        std::int32_t width = 0;
        std::int32_t height = 0;
        /// Among the atlas's bytes taken as Glyphs. A text that comes again is kept there, and needs no more uploads.
        std::optional<std::uint32_t> first_in_atlas{};
    };

    /// Bytes are only ever added to its memory. A full one is replaced, and work in flight keeps the old.
    struct Atlas {
        Buffer<std::uint8_t> memory;
        std::size_t used = 0;
        std::vector<std::uint8_t> pending;  ///< The bytes that follow those.
        std::size_t text_bytes = 0;
        Event uploaded;
        /// With their places from the pen.
        std::unordered_map<unsigned, video::Glyph> glyphs;
        std::unordered_map<std::string, PlacedText> texts;
    };

    const video::Glyph& glyph_in(Atlas& atlas, unsigned index);
    PlacedText place(Atlas& atlas, std::string_view text);
    static void keep_in(Atlas& atlas, PlacedText& text);
    video::Lettering gather(Atlas& atlas, std::span<const std::string> texts);

    std::mutex mutex_;
    std::unique_ptr<video::Typeface> typeface_;
    std::int32_t margin_;
    std::list<Atlas> atlases_;
};

}  // namespace rondo::detail
