#include "video/chain_reference.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "video/chain_reference_planes.hpp"

namespace rondo::test::reference {

namespace {

using namespace rondo::video;

template <class T>
double sample_at(const std::uint8_t* place) {
    T value{};
    std::memcpy(&value, place, sizeof(T));
    return static_cast<double>(value);
}

/// The code of the value 0, and the codes from there to the value 1.
std::pair<double, double> code_scale(const FrameFormat& format, unsigned component) {
    const PixelInfo& info = pixel_info(format.pixels);
    if (!info.has_integers()) return {0, 1};
    const double codes = 1 << info.bits;
    const bool is_chroma = info.model == ColourModel::yuv && component > 0 && component < 3;
    if (info.model == ColourModel::rgb || info.model == ColourModel::bayer || component == 3 ||
        format.colour.range == ColourRange::full) {
        return {is_chroma ? codes / 2 : 0, codes - 1};
    }
    return {(is_chroma ? 128 : 16) * codes / 256, (is_chroma ? 224 : 219) * codes / 256};
}

/// Where a component's sample is among those of a packed frame.
std::size_t sample_index(const FrameFormat& format, unsigned component, int x, int y) {
    const PixelInfo& info = pixel_info(format.pixels);
    const auto [plane, offset, step] = info.components[component];
    std::size_t bytes = y * format.row_bytes(plane);
    for (unsigned i = 0; i < plane; ++i) bytes += format.plane_height(i) * format.row_bytes(i);
    return bytes / info.sample_bytes + x * step + offset;
}

Grid grid_of(const FrameFormat& format, unsigned component) {
    Grid grid{Axis{static_cast<int>(format.width)}, Axis{static_cast<int>(format.height)}};
    const PixelInfo& info = pixel_info(format.pixels);
    if (info.model != ColourModel::yuv || component % 3 == 0) return grid;
    // Left, centre, top left, top, bottom left, bottom.
    constexpr std::array<std::array<double, 2>, 6> sites{{{0, 0.5}, {0.5, 0.5}, {0, 0}, {0.5, 0}, {0, 1}, {0.5, 1}}};
    grid[0].step = 1 << info.chroma_shift_x;
    grid[1].step = 1 << info.chroma_shift_y;
    for (const int axis : {0, 1})
        grid[axis].site = sites[static_cast<int>(format.colour.siting)][axis] * (grid[axis].step - 1);
    return grid;
}

std::pair<double, double> red_and_blue(ColourMatrix matrix) {
    if (matrix == ColourMatrix::bt601) return {0.299, 0.114};
    return matrix == ColourMatrix::bt709 ? std::pair{0.2126, 0.0722} : std::pair{0.2627, 0.0593};
}

bool holds_rgb(const FrameFormat& format) {
    const ColourModel model = pixel_info(format.pixels).model;
    return model == ColourModel::rgb || model == ColourModel::bayer;
}

Pixel kept_by(const FrameFormat& format, Pixel pixel) {
    const unsigned count = pixel_info(format.pixels).component_count;
    if (count < 3 && !holds_rgb(format)) pixel[1] = pixel[2] = 0;
    if (count < 4) pixel[3] = 1;
    return pixel;
}

Pixel converted(Pixel pixel, const FrameFormat& from, const FrameFormat& to) {
    if (!holds_rgb(from)) {
        const auto [kr, kb] = red_and_blue(from.colour.matrix);
        const double r = pixel[0] + 2 * (1 - kr) * pixel[2];
        const double b = pixel[0] + 2 * (1 - kb) * pixel[1];
        pixel = {r, (pixel[0] - kr * r - kb * b) / (1 - kr - kb), b, pixel[3]};
    }
    if (!holds_rgb(to)) {
        const auto [kr, kb] = red_and_blue(to.colour.matrix);
        const double y = kr * pixel[0] + (1 - kr - kb) * pixel[1] + kb * pixel[2];
        pixel = {y, (pixel[2] - y) / (2 * (1 - kb)), (pixel[0] - y) / (2 * (1 - kr)), pixel[3]};
    }
    return kept_by(to, pixel);
}

bool filters(const Stage& stage) {
    return std::holds_alternative<Resize>(stage) || std::holds_alternative<Letterbox>(stage) ||
           std::holds_alternative<Blur>(stage) || std::holds_alternative<Sharpen>(stage);
}

/// Four components on one grid.
struct Layer {
    explicit Layer(const Grid& grid) : planes(4, Samples(grid)) {}

    const Grid& grid() const { return planes[0].grid; }

    void transform(const std::function<Pixel(Pixel, Point)>& change) {
        for (int y = 0; y < grid()[1].count(); ++y) {
            for (int x = 0; x < grid()[0].count(); ++x) {
                const Pixel pixel =
                    change({planes[0].at(x, y), planes[1].at(x, y), planes[2].at(x, y), planes[3].at(x, y)},
                           {grid()[0].position(x), grid()[1].position(y)});
                for (int c = 0; c < 4; ++c) planes[c].at(x, y) = pixel[c];
            }
        }
    }

    /// Filters the colour by its share of `alpha`, which is filtered too.
    void filter(Samples& alpha, const std::function<Samples(const Samples&)>& change) {
        for (double& value : alpha.values) value = std::max(value, 0x1p-24);
        const Samples total = change(alpha);
        for (Samples& plane : std::span(planes).first(3)) {
            std::ranges::transform(plane.values, alpha.values, plane.values.begin(), std::multiplies());
            plane = change(plane);
            std::ranges::transform(plane.values, total.values, plane.values.begin(), std::divides());
        }
        alpha = total;
    }

    std::vector<Samples> planes;
};

/// Makes one grid of the output. Until it is first resampled, the picture is the sum of two layers: what came from the
/// source's luma and alpha, and what came from its chroma, with the alpha that each chroma sample covers.
class Picture {
public:
    Picture(const Recipe& recipe, const FrameFormat& format, const std::vector<double>& samples, const Grid& goal)
        : recipe_(recipe), format_(format), goal_(goal), clips_(pixel_info(format.pixels).has_integers()) {
        const PixelInfo& info = pixel_info(format.pixels);
        layers_ = {Layer(grid_of(format, 0)), Layer(grid_of(format, 1))};
        for (unsigned c = 0; c < info.component_count; ++c) {
            Samples& plane = layers_[c % 3 == 0 ? 0 : 1].planes[c];
            const auto [zero, unit] = code_scale(format, c);
            for (int y = 0; y < plane.grid[1].count(); ++y) {
                for (int x = 0; x < plane.grid[0].count(); ++x) {
                    plane.at(x, y) = (samples[sample_index(format, c, x, y)] - zero) / unit;
                }
            }
        }
        if (info.model == ColourModel::bayer) {
            const Samples mosaic = layers_[0].planes[0];
            for (int c = 0; c < 3; ++c) layers_[0].planes[c] = demosaiced(mosaic, info.red_site, c);
        }
        apply_affine([&](Pixel pixel) { return kept_by(format_, pixel); });
        const auto shrunk = [&](const Samples& plane, int axis) {
            const int step = layers_[1].grid()[axis].step;
            const int count = layers_[1].grid()[axis].count();
            Samples whole = windowed(plane, axis, 0, count * step, NAN);
            for (std::size_t i = 0; i < whole.values.size(); ++i) {
                if (std::isnan(whole.values[i]))
                    whole.values[i] = whole.values[i - (axis == 0 ? 1 : whole.grid[0].count())];
            }
            return resampled(whole, axis, {count}, {ResizeFilter::area}, Edges::repeated);
        };
        layers_[1].planes[3].values = shrunk(shrunk(layers_[0].planes[3], 0), 1).values;
    }

    Layer finish() {
        for (; stage_ < recipe_.stages.size(); ++stage_) std::visit(*this, recipe_.stages[stage_]);
        resample(goal_, {recipe_.chroma_filter}, Edges::repeated);
        if (!pixel_info(format_.pixels).has_integers()) clip();
        return layers_[0];
    }

    void operator()(const Rectangle& part) {
        each_plane([&](const Samples& plane) {
            return windowed(windowed(plane, 0, static_cast<int>(part.x), static_cast<int>(part.width)), 1,
                            static_cast<int>(part.y), static_cast<int>(part.height));
        });
    }

    void operator()(const Resize& stage) {
        resample(wanted_grid(static_cast<int>(stage.width), static_cast<int>(stage.height)), stage.options,
                 edges_of(stage.options));
    }

    void operator()(const Letterbox& stage) {
        const std::array size{static_cast<int>(stage.width), static_cast<int>(stage.height)};
        const Grid& now = layers_[0].grid();
        const int limiting = 1.0 * size[0] / now[0].pixels <= 1.0 * size[1] / now[1].pixels ? 0 : 1;
        Grid inner = wanted_grid(size[0], size[1]);
        std::array<int, 2> corner{};
        for (const int axis : {0, 1}) {
            const double exact = 1.0 * now[axis].pixels * size[limiting] / now[limiting].pixels;
            const int length = std::max(static_cast<int>(std::lround(exact)), 1);
            corner[axis] = stage.options.centred ? (size[axis] - length) / 2 : 0;
            inner[axis] = inner[axis].window(corner[axis], length);
        }
        const video::ResizeOptions options{stage.options.filter, stage.options.antialias, stage.options.edges};
        resample(inner, options, edges_of(options));
        surround(corner, size, stage.options.fill);
    }

    void operator()(const Pad& stage) {
        const std::array size{static_cast<int>(stage.width), static_cast<int>(stage.height)};
        const std::array given{stage.options.x, stage.options.y};
        Grid inner = wanted_grid(size[0], size[1]);
        std::array<int, 2> corner{};
        for (const int axis : {0, 1}) {
            const int length = layers_[0].grid()[axis].pixels;
            corner[axis] = static_cast<int>(given[axis].value_or((size[axis] - length) / 2));
            inner[axis] = inner[axis].window(corner[axis], length);
        }
        resample(inner, {recipe_.chroma_filter}, Edges::repeated);
        surround(corner, size, stage.options.fill);
    }

    void operator()(const Sharpen& stage) {
        Picture sharp = *this;
        sharp.bring_together();
        (*this)(Blur{stage.sigma, static_cast<std::size_t>(std::ceil(3 * stage.sigma))});
        bring_together();
        for (int c = 0; c < 3; ++c) {
            std::vector<double>& values = sharp.layers_[0].planes[c].values;
            std::ranges::transform(values, layers_[0].planes[c].values, values.begin(),
                                   [&](double own, double soft) { return own + stage.amount * (own - soft); });
        }
        layers_ = sharp.layers_;
    }

    void operator()(const AdjustOptions& stage) {
        bring_together();
        const FrameFormat yuv{PixelFormat::yuva444p, 0, 0, format_.colour};
        layers_[0].transform([&](Pixel pixel, Point) {
            pixel = converted(pixel, format_, yuv);
            const double luma = stage.contrast * (pixel[0] - 0.5) + 0.5 + stage.brightness;
            pixel = {luma > 0 ? std::pow(luma, 1.0 / stage.gamma) : luma, pixel[1] * stage.saturation,
                     pixel[2] * stage.saturation, pixel[3]};
            return converted(pixel, yuv, format_);
        });
    }

    void operator()(const Flip& stage) {
        each_plane([&](const Samples& plane) { return flipped(plane, stage.horizontally ? 0 : 1); });
    }

    void operator()(const Turn& stage) {
        for (int i = 0; i < (stage.quarters & 3); ++i) {
            each_plane([](const Samples& plane) { return flipped(transposed(plane), 0); });
        }
    }

    void operator()(const Blur& stage) {
        const auto radius = static_cast<int>(stage.radius);
        filter([&](const Samples& plane) {
            return blurred(blurred(plane, 0, stage.sigma, radius), 1, stage.sigma, radius);
        });
    }

    void operator()(const Convert& stage) {
        const FrameFormat before = format_;
        format_.pixels = stage.pixels;
        format_.colour = stage.colour.value_or(before.colour);
        apply_affine([&](Pixel pixel) { return converted(pixel, before, format_); });
        if (is_normalised_ && !(holds_rgb(before) && holds_rgb(format_))) clips_ = false;
    }

    void operator()(const Normalise& stage) {
        const auto normalised = [&](Pixel pixel) {
            for (int c = 0; c < 3; ++c) pixel[c] = (pixel[c] - stage.mean[c]) / stage.deviation[c];
            return pixel;
        };
        apply_affine([&](Pixel pixel) { return kept_by(format_, normalised(pixel)); });
        black_ = normalised(black_);
        white_ = normalised(white_);
        is_normalised_ = true;
    }

    void operator()(const Map& stage) {
        const int width = layers_[0].grid()[0].pixels;
        const int height = layers_[0].grid()[1].pixels;
        bring_together();
        clip();
        layers_[0].transform([&](Pixel pixel, Point position) {
            return kept_by(format_, stage.on_host(pixel, position, {1.0 * width, 1.0 * height}));
        });
    }

private:
    void each_plane(const std::function<Samples(const Samples&)>& change) {
        for (Layer& layer : layers_)
            std::transform(layer.planes.begin(), layer.planes.end(), layer.planes.begin(), change);
    }

    void filter(const std::function<Samples(const Samples&)>& change) {
        for (Layer& layer : layers_) layer.filter(layer.planes[3], change);
    }

    /// For a stage that needs all of a pixel in one place.
    void bring_together() {
        const Grid& now = layers_[0].grid();
        resample(wanted_grid(now[0].pixels, now[1].pixels), {recipe_.chroma_filter}, Edges::repeated);
    }

    void surround(const std::array<int, 2>& corner, const std::array<int, 2>& size, const std::array<float, 3>& rgb) {
        const Pixel fill = converted({rgb[0], rgb[1], rgb[2], 1}, {PixelFormat::rgb}, format_);
        for (int c = 0; c < 4; ++c) {
            Samples& plane = layers_[0].planes[c];
            for (const int axis : {0, 1}) plane = windowed(plane, axis, -corner[axis], size[axis], fill[c]);
        }
    }

    /// The map's constant part goes to the first layer alone, but for alpha, which both have.
    void apply_affine(const std::function<Pixel(Pixel)>& map) {
        layers_[0].transform([&](Pixel pixel, Point) { return map(pixel); });
        if (layers_.size() == 1) return;
        const Pixel constant = map({});
        layers_[1].transform([&](Pixel pixel, Point) {
            pixel = map(pixel);
            for (int c = 0; c < 3; ++c) pixel[c] -= constant[c];
            return pixel;
        });
    }

    void resample(const Grid& grid, const ResizeOptions& options, Edges edges) {
        filter([&](const Samples& plane) {
            return resampled(resampled(plane, 0, grid[0], options, edges), 1, grid[1], options, edges);
        });
        if (layers_.size() == 1) return;
        for (int c = 0; c < 3; ++c) {
            std::vector<double>& sum = layers_[0].planes[c].values;
            std::transform(sum.begin(), sum.end(), layers_[1].planes[c].values.begin(), sum.begin(), std::plus());
        }
        layers_.pop_back();
    }

    void clip() {
        if (!std::exchange(clips_, false) || !holds_rgb(format_)) return;
        layers_[0].transform([&](Pixel pixel, Point) {
            for (int c = 0; c < 4; ++c) {
                pixel[c] = std::clamp(pixel[c], std::min(black_[c], white_[c]), std::max(black_[c], white_[c]));
            }
            return pixel;
        });
    }

    /// For this stage's result: the grid that the later stages turn into the output's, or every pixel if one of them
    /// filters.
    Grid wanted_grid(int width, int height) const {
        return pulled_back(stage_ + 1, width, height).value_or(Grid{Axis{width}, Axis{height}});
    }

    std::optional<Grid> pulled_back(std::size_t index, int width, int height) const {
        if (index == recipe_.stages.size()) return goal_;
        const Stage& stage = recipe_.stages[index];
        if (filters(stage)) return std::nullopt;
        if (const auto* pad = std::get_if<Pad>(&stage)) {
            // An operator before a pad has a pass of its own.
            const auto is_map = [](const Stage& other) { return std::holds_alternative<Map>(other); };
            const auto before = std::span(recipe_.stages).first(index);
            const auto last_filter = std::find_if(before.rbegin(), before.rend(), filters);
            const auto later = pulled_back(index + 1, static_cast<int>(pad->width), static_cast<int>(pad->height));
            if (!later || std::any_of(before.rbegin(), last_filter, is_map)) return std::nullopt;
            return Grid{
                (*later)[0].window(static_cast<int>(pad->options.x.value_or((pad->width - width) / 2)), width),
                (*later)[1].window(static_cast<int>(pad->options.y.value_or((pad->height - height) / 2)), height)};
        }
        const auto* part = std::get_if<Rectangle>(&stage);
        const int quarters = std::holds_alternative<Turn>(stage) ? std::get<Turn>(stage).quarters & 3 : 0;
        std::array next = quarters % 2 == 0 ? std::array{width, height} : std::array{height, width};
        if (part != nullptr) next = {static_cast<int>(part->width), static_cast<int>(part->height)};
        const std::optional<Grid> later = pulled_back(index + 1, next[0], next[1]);
        if (!later) return later;

        Grid grid = *later;
        for (int i = 0; i < quarters; ++i) grid = {grid[1], grid[0].mirrored()};
        if (const auto* flip = std::get_if<Flip>(&stage)) {
            Axis& axis = grid[flip->horizontally ? 0 : 1];
            axis = axis.mirrored();
        }
        if (part == nullptr) return grid;
        return Grid{grid[0].window(-static_cast<int>(part->x), width),
                    grid[1].window(-static_cast<int>(part->y), height)};
    }

    const Recipe& recipe_;
    std::size_t stage_ = 0;
    FrameFormat format_;
    Grid goal_;
    std::vector<Layer> layers_;
    bool clips_;
    bool is_normalised_ = false;
    Pixel black_{};
    Pixel white_{1, 1, 1, 1};
};

struct Extender {
    Chain operator()(const Rectangle& part) const { return chain.crop(part); }
    Chain operator()(const Resize& stage) const { return chain.resize(stage.width, stage.height, stage.options); }
    Chain operator()(const Letterbox& stage) const { return chain.letterbox(stage.width, stage.height, stage.options); }
    Chain operator()(Flip stage) const {
        return stage.horizontally ? chain.flip_horizontally() : chain.flip_vertically();
    }
    Chain operator()(Turn stage) const { return chain.turn(stage.quarters); }
    Chain operator()(const Blur& stage) const { return chain.blur(stage.sigma, stage.radius); }
    Chain operator()(const Convert& stage) const { return chain.convert(stage.pixels, stage.colour); }
    Chain operator()(const Normalise& stage) const { return chain.normalise(stage.mean, stage.deviation); }
    Chain operator()(const Map& stage) const { return chain.map(stage.op); }
    Chain operator()(const Pad& stage) const { return chain.pad(stage.width, stage.height, stage.options); }
    Chain operator()(const Sharpen& stage) const { return chain.sharpen(stage.amount, {stage.sigma}); }
    Chain operator()(const AdjustOptions& stage) const { return chain.adjust(stage); }

    const Chain& chain;
};

}  // namespace

Chain then(const Chain& chain, const Stage& stage) {
    return std::visit(Extender{chain}, stage);
}

Chain Recipe::chain() const {
    Chain made = Chain().with_chroma_filter(chroma_filter);
    for (const Stage& stage : stages) made = then(made, stage);
    return made;
}

std::vector<double> samples_of(const FrameFormat& format, const std::vector<std::uint8_t>& bytes) {
    const PixelInfo& info = pixel_info(format.pixels);
    constexpr std::array readers{sample_at<std::uint8_t>, sample_at<std::uint16_t>, sample_at<half>, sample_at<float>};
    std::vector<double> samples(bytes.size() / info.sample_bytes);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        samples[i] = readers[static_cast<int>(info.sample)](&bytes[i * info.sample_bytes]) / (1 << info.shift);
    }
    return samples;
}

std::vector<double> run(const Recipe& recipe, const FrameFormat& format, const std::vector<std::uint8_t>& bytes) {
    const std::vector<double> input = samples_of(format, bytes);
    const FrameFormat result = recipe.chain().output_format(format);
    const PixelInfo& info = pixel_info(result.pixels);
    std::vector<double> output(FrameLayout::packed(result).size_bytes() / info.sample_bytes,
                               255);  // What RGBX's fourth byte is.
    std::optional<Layer> layer;
    for (unsigned c = 0; c < info.component_count; ++c) {
        const Grid grid = grid_of(result, c);
        if (!layer || layer->grid() != grid) layer = Picture(recipe, format, input, grid).finish();
        const auto [zero, unit] = code_scale(result, c);
        for (int y = 0; y < grid[1].count(); ++y) {
            // The last pair of packed 4:2:2 repeats a lone luma.
            const int spare = c == 0 && info.plane_count == 1 && info.chroma_shift_x > 0 ? grid[0].count() % 2 : 0;
            for (int x = 0; x < grid[0].count() + spare; ++x) {
                const double code = zero + unit * layer->planes[c].at(std::min(x, grid[0].count() - 1), y);
                output[sample_index(result, c, x, y)] =
                    info.has_integers() ? std::clamp(code, 0.0, (1 << info.bits) - 1.0) : code;
            }
        }
    }
    return output;
}

}  // namespace rondo::test::reference
