#pragma once

// Shapes and rasterises text, through Raqm (HarfBuzz and FriBiDi), FreeType and Fontconfig. In a build without them,
// nothing can be opened.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace rondo::video {

/// A byte for each pixel, and its place from the pen's.
struct GlyphBitmap {
    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> coverage;
};

/// In pixels, from the top left corner of the first line.
struct ShapedText {
    struct Pen {
        unsigned glyph;
        int x;
        int y;
    };

    std::vector<Pen> pens;
    int width = 0;
    int height = 0;
};

/// One thread uses it at a time.
class Typeface {
public:
    virtual ~Typeface() = default;

    /// With no file, the system's sans-serif. Throws as Font's constructors.
    static std::unique_ptr<Typeface> open(const std::filesystem::path* file, std::size_t size);

    virtual ShapedText shape(std::string_view text) = 0;
    virtual GlyphBitmap rasterise(unsigned glyph) = 0;
};

}  // namespace rondo::video
