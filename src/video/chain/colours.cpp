#include "video/chain/colours.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rondo::video::fusion {

namespace {

constexpr Values all_ones{1, 1, 1, 1};

bool holds_integers(const PixelInfo& pixels) {
    return pixels.sample == SampleType::uint8 || pixels.sample == SampleType::uint16;
}

/// Of red, green and blue in luma.
std::array<double, 3> luma_shares(ColourMatrix matrix) {
    constexpr std::array<std::array<double, 2>, 3> red_and_blue{{{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}}};
    const auto [red, blue] = red_and_blue.at(static_cast<std::size_t>(matrix));
    return {red, 1 - red - blue, blue};
}

Affine rgb_to_yuv(ColourMatrix matrix) {
    const auto [r, g, b] = luma_shares(matrix);
    const double u = 2 * (1 - b);
    const double v = 2 * (1 - r);
    return {{{{r, g, b}, {-r / u, -g / u, 0.5}, {0.5, -g / v, -b / v}, {0, 0, 0, 1}}}};
}

Affine yuv_to_rgb(ColourMatrix matrix) {
    const auto [r, g, b] = luma_shares(matrix);
    const double u = 2 * (1 - b);
    const double v = 2 * (1 - r);
    return {{{{1, 0, v}, {1, -b * u / g, -r * v / g}, {1, u, 0}, {0, 0, 0, 1}}}};
}

/// Grey has no chroma, and a format without alpha is opaque.
Affine only_components_of(PixelFormat format) {
    const unsigned count = pixel_info(format).component_count;
    const double chroma = count > 1 ? 1 : 0;
    const double alpha = count > 3 ? 1 : 0;
    return Affine::scaling({1, chroma, chroma, alpha}, {0, 0, 0, 1 - alpha});
}

bool is_rgb(const FrameFormat& format) {
    return pixel_info(format.pixels).model == ColourModel::rgb;
}

Affine conversion(const FrameFormat& from, const FrameFormat& to) {
    Affine map = Affine::scaling(all_ones);
    if (!is_rgb(from) && !is_rgb(to) && from.colour.matrix == to.colour.matrix) {
        return only_components_of(to.pixels);
    }
    if (!is_rgb(from)) map = yuv_to_rgb(from.colour.matrix);
    if (!is_rgb(to)) map = map.then(rgb_to_yuv(to.colour.matrix));
    return map.then(only_components_of(to.pixels));
}

/// A stored value is `zero + unit * value`.
struct Coding {
    double zero = 0;
    double unit = 1;
};

double largest_code(const PixelInfo& pixels) {
    return holds_integers(pixels) ? std::ldexp(1, static_cast<int>(pixels.bits)) - 1 : 1;
}

Coding coding_of(const PixelInfo& pixels, ColourRange range, unsigned component) {
    if (!holds_integers(pixels) || pixels.model == ColourModel::rgb) return {0, largest_code(pixels)};
    const double byte_step = std::ldexp(1, static_cast<int>(pixels.bits) - 8);
    const bool limited = range == ColourRange::limited;
    if (component == 0) return limited ? Coding{16 * byte_step, 219 * byte_step} : Coding{0, largest_code(pixels)};
    return {128 * byte_step, limited ? 224 * byte_step : largest_code(pixels)};
}

unsigned channel_of(const PixelInfo& pixels, unsigned component) {
    const Component& place = pixels.components.at(component);
    return place.plane + place.offset;
}

Affine decoding(const PixelInfo& pixels, ColourRange range) {
    Affine map;
    for (unsigned i = 0; i < pixels.component_count; ++i) {
        const auto [zero, unit] = coding_of(pixels, range, i);
        map.rows[i][channel_of(pixels, i)] = std::ldexp(1 / unit, -static_cast<int>(pixels.shift));
        map.rows[i].back() = -zero / unit;
    }
    return map.then(only_components_of(pixels.format));
}

Affine encoding(const PixelInfo& pixels, ColourRange range) {
    Affine map;
    for (unsigned i = 0; i < pixels.component_count; ++i) {
        const auto [zero, unit] = coding_of(pixels, range, i);
        map.rows[channel_of(pixels, i)][i] = unit / largest_code(pixels);
        map.rows[channel_of(pixels, i)].back() = zero / largest_code(pixels);
    }
    return map;
}

Affine normalising(const Normalise& stage) {
    Values scale = all_ones;
    Values offset{};
    for (std::size_t i = 0; i < stage.mean.size(); ++i) {
        scale[i] = 1.0 / stage.deviation[i];
        offset[i] = -stage.mean[i] * scale[i];
    }
    return Affine::scaling(scale, offset);
}

/// Follows a picture's values through all the passes.
class ColourTracer {
public:
    explicit ColourTracer(const FrameFormat& input)
        : format_(input), stored_(pixel_info(input.pixels)), may_clip_(holds_integers(stored_)) {}

    ColourProgram trace(Stages pass, bool is_last) {
        program_ = {};
        program_.maps.push_back(decoding(stored_, format_.colour.range));
        for (const Stage& stage : pass) take(stage);
        stored_ = is_last ? pixel_info(format_.pixels) : intermediate_pixels(format_.pixels);
        if (is_last && !holds_integers(stored_)) clip();
        apply(encoding(stored_, format_.colour.range));
        return std::move(program_);
    }

private:
    void take(const Stage& stage) {
        if (stage.as<Convert>() != nullptr) {
            const FrameFormat before = std::exchange(format_, colour_after({&stage, 1}, format_));
            apply(conversion(before, format_));
            if (is_normalised_ && !(is_rgb(before) && is_rgb(format_))) may_clip_ = false;
        } else if (const auto* normalise = stage.as<Normalise>()) {
            const Affine map = normalising(*normalise);
            apply(map.then(only_components_of(format_.pixels)));
            for (Values& values : black_and_white_) values = map(values);
            is_normalised_ = true;
        } else if (const auto* resize = stage.as<Resize>(); resize != nullptr && resize->bars) {
            const auto [r, g, b] = resize->bars->fill;
            program_.fill = conversion({PixelFormat::rgb}, format_)({r, g, b, 1});
        } else if (stage.as<Map>() != nullptr) {
            clip();
            program_.maps.push_back(only_components_of(format_.pixels));
        }
    }

    void apply(const Affine& map) {
        program_.maps.back() = program_.maps.back().then(map);
        if (program_.maps.size() == 1) program_.fill = map(program_.fill);
    }

    /// RGB from integers stays between black and white, as it would in an integer format.
    void clip() {
        if (!std::exchange(may_clip_, false) || !is_rgb(format_)) return;
        auto [lowest, highest] = black_and_white_;
        for (std::size_t i = 0; i < lowest.size(); ++i) {
            if (lowest[i] > highest[i]) std::swap(lowest[i], highest[i]);
        }
        program_.limits = {lowest, highest};
    }

    FrameFormat format_;
    PixelInfo stored_;
    bool may_clip_;
    bool is_normalised_ = false;
    std::array<Values, 2> black_and_white_{Values{}, all_ones};
    ColourProgram program_;
};

}  // namespace

Affine Affine::scaling(const Values& scale, const Values& offset) {
    Affine map;
    for (std::size_t i = 0; i < most_channels; ++i) {
        map.rows[i][i] = scale[i];
        map.rows[i].back() = offset[i];
    }
    return map;
}

Affine Affine::then(const Affine& next) const {
    Affine both;
    for (std::size_t row = 0; row < most_channels; ++row) {
        both.rows[row].back() = next.rows[row].back();
        for (std::size_t column = 0; column <= most_channels; ++column) {
            for (std::size_t i = 0; i < most_channels; ++i)
                both.rows[row][column] += next.rows[row][i] * rows[i][column];
        }
    }
    return both;
}

Values Affine::operator()(const Values& values) const {
    const Affine constant = scaling({}, values).then(*this);
    Values result{};
    for (std::size_t i = 0; i < most_channels; ++i) result[i] = constant.rows[i].back();
    return result;
}

unsigned Affine::terms() const {
    unsigned terms = 0;
    for (std::size_t row = 0; row < most_channels; ++row) {
        double total = 0;
        for (std::size_t column = 0; column < most_channels; ++column) total += std::abs(rows[row][column]);
        for (std::size_t column = 0; column < most_channels; ++column) {
            if (std::abs(rows[row][column]) > 1e-12 * total) terms |= 1U << (most_channels * row + column);
        }
    }
    return terms;
}

std::vector<ColourProgram> colour_programs(std::span<const Stages> passes, const FrameFormat& input) {
    ColourTracer tracer(input);
    std::vector<ColourProgram> programs;
    for (const Stages& pass : passes) programs.push_back(tracer.trace(pass, &pass == &passes.back()));
    return programs;
}

}  // namespace rondo::video::fusion
