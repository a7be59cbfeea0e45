#pragma once

// The steps that every stage lowers to. The planner and the emitter know these, and no stage.

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "rondo/algorithm/op.hpp"
#include "rondo/video/chain_mapping.hpp"
#include "rondo/video/chain_options.hpp"
#include "rondo/video/frame_format.hpp"
#include "video/chain/affine.hpp"

namespace rondo::video::fusion {

inline constexpr std::size_t max_blur_radius = 255;

// Steps that move the picture.

/// The picture becomes this rectangle of itself. With a fill, the rectangle may reach outside.
struct Window {
    std::ptrdiff_t x = 0;
    std::ptrdiff_t y = 0;
    std::size_t width = 0;
    std::size_t height = 0;
    std::optional<Values> fill{};
};

struct Mirror {
    std::size_t axis;  ///< 0 for x.
};

/// The picture must not be interlaced.
struct Transpose {};

/// The two fields of an interlaced picture become one progressive picture, with every row kept.
struct Weave {};

// Steps that filter along each axis.

enum class Shape : std::int8_t { nearest, triangle, catmull_rom, sharp_cubic, lanczos, box };

struct Filter {
    Shape shape = Shape::triangle;
    bool widens = true;  ///< When shrinking. A box always has the width of a new pixel.
    ResizeEdges edges = ResizeEdges::repeated;

    static Filter of(const ResizeOptions& options);
};

/// What a Resample does with an interlaced picture.
enum class FieldRule : std::uint8_t {
    in_place,  ///< Each field keeps its rows' places in the frame.
    apart,     ///< Each field is scaled as a picture of its own.
    first,     ///< The result is progressive, from the earlier field.
};

/// The top left corner stays in its place.
struct Resample {
    std::size_t width;
    std::size_t height;
    Point scale;  ///< New pixels for each old one.
    Filter filter;
    FieldRule fields = FieldRule::in_place;
};

/// A Gaussian, with edges repeated.
struct Smooth {
    double sigma;
    std::size_t radius;

    static double usual_radius(double sigma) { return std::ceil(3 * sigma); }
};

/// Takes in the picture as it is now, as the second source of the next Compute. Only a Smooth may come between.
struct Keep {};

// Steps that compute on a pixel. Affine is one, too.

/// Calls `function(Run*, NUMBERS)` of a file of kernels/video/stages/, with the table as a third argument if there is
/// one.
struct Compute {
    std::string_view file;
    std::string_view function;
    std::vector<float> numbers;  ///< How many there are must not depend on a size or a parameter.
    Terms terms = colour_terms;
    std::function<Buffer<const float>(const Device&)> table{};
};

/// A user's own function of the pixel and its place.
struct Operator {
    const Op* op;
};

using Step = std::variant<Window, Mirror, Transpose, Weave, Resample, Smooth, Keep, Affine, Compute, Operator>;

/// What becomes of the size, the fields and, in a transposition, the pixel aspect.
FrameFormat format_after(const Step& step, FrameFormat format);
/// `mapping`, and then what the step does to a picture of `format`.
Mapping mapping_after(const Step& step, const FrameFormat& format, Mapping mapping);

}  // namespace rondo::video::fusion
