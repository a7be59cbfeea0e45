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
#include "rondo/video/chain.hpp"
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

    bool is_ever_wide() const { return widens || shape == Shape::box; }

    /// Bilinear, and no wider when shrinking.
    static Filter two_taps() { return {Shape::triangle, false, ResizeEdges::repeated}; }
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

// The step that samples through a map of coordinates.

/// Lays a region, whose size only the device knows, onto the picture.
struct RegionFit {
    enum class Kind : std::uint8_t { stretched, in_shape, as_it_is };

    Kind kind = Kind::stretched;
    /// The share of the room to spare that lies before it, and then how far it is moved, in whole pixels.
    Point centring{};
    Point offset{};
    /// Of the room to spare. Without it, the region's fill serves.
    std::optional<Values> bars{};
};

/// Nine floats for each picture of a run, from the input's indices to the output's.
struct Matrices {
    Buffer<const float> entries;
};

/// The input's indices, or the way to them, for each pixel of the output.
struct Coordinates {
    Buffer<const float> pairs;
    bool are_relative = false;
};

/// Makes a progressive picture, from the earlier field. A Homography takes the input's Points to the output's.
struct Sample {
    std::size_t width;
    std::size_t height;
    std::variant<RegionFit, Homography, Matrices, Coordinates> map;
    Filter filter;
    /// For all but a RegionFit, which goes by the filter's edges.
    Border border = Border::filled;
    /// Without it, the regions' own.
    std::optional<Values> fill{};

    /// Lowering sets these for the step that takes a region: the flips and turns that come first, and the options.
    std::optional<Mapping> region_moves{};
    bool reads_around = false;
};

// Steps that compute on a pixel. Affine is one, too.

/// A frame as planes of floats, after a chain of its own. Their rows are padded to `pitch`.
struct Inset {
    static std::size_t pitch(std::size_t width) { return (width + 15) / 16 * 16; }

    Chain chain;
    ConstDeviceFrame frame;
};

/// Calls `function(Run*, NUMBERS)` of a file of kernels/video/stages/, with the table as a third argument if there is
/// one.
struct Compute {
    std::string_view file;
    std::string_view function;
    std::vector<float> numbers;  ///< How many there are must not depend on a size or a parameter.
    Terms terms = colour_terms;
    std::function<Buffer<const float>(const Device&)> table{};
    /// In place of a table. The numbers then start with those of `position_at`.
    std::optional<Inset> inset{};
};

/// A user's own function of the pixel and its place.
struct Operator {
    const Op* op;
};

using Step = std::variant<Window, Mirror, Transpose, Weave, Resample, Sample, Smooth, Keep, Affine, Compute, Operator>;

/// What becomes of the size, the fields and, in a transposition, the pixel aspect.
FrameFormat format_after(const Step& step, FrameFormat format);
/// `mapping`, and then what the step does to a picture of `format`. It takes a map on the device for none.
Mapping mapping_after(const Step& step, const FrameFormat& format, Mapping mapping);

}  // namespace rondo::video::fusion
