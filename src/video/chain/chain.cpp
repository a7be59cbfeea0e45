// Chain's stages and what can be asked of it. run.cpp has the rest.

#include "rondo/video/chain.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "algorithm/preamble.hpp"
#include "core/refuse.hpp"
#include "video/chain/state.hpp"
#include "video/format_checks.hpp"

namespace rondo::video {

namespace {

void check_filter(const char* action, ResizeFilter filter) {
    if (filter > ResizeFilter::area) detail::refuse("{}: {} is not a ResizeFilter", action, static_cast<int>(filter));
}

void check_resize(const char* action, const fusion::Resize& resize) {
    check_filter(action, resize.options.filter);
    check_format(action, {PixelFormat::grey, resize.width, resize.height});
}

void check_finite(const char* action, const char* name, const std::array<float, 3>& values) {
    if (!std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); })) {
        detail::refuse("{}: the {} is ({}), but must be finite", action, name, fmt::join(values, ", "));
    }
}

std::string type_of(const detail::OpParameter& parameter) {
    return (parameter.table ? "Buffer of " : "") + algorithm::type_name(*parameter.type);
}

}  // namespace

Chain::Chain() : state_(std::make_shared<detail::ChainState>(std::vector<fusion::Stage>(), ResizeFilter::bilinear)) {}

template <class Action>
Chain Chain::then(const Action& action) const {
    std::vector<fusion::Stage> stages = state_->stages();
    stages.push_back({action});
    Chain longer = *this;
    longer.state_ = std::make_shared<detail::ChainState>(std::move(stages), state_->chroma_filter());
    return longer;
}

Chain Chain::crop(const Rectangle& part) const {
    return then(fusion::Crop{part});
}

Chain Chain::resize(std::size_t width, std::size_t height, const ResizeOptions& options) const {
    const fusion::Resize stage{width, height, options, std::nullopt};
    check_resize("Chain::resize", stage);
    return then(stage);
}

Chain Chain::letterbox(std::size_t width, std::size_t height, const LetterboxOptions& options) const {
    const fusion::Resize stage{
        width, height, {options.filter, options.antialias}, fusion::Bars{options.fill, options.centred}};
    check_resize("Chain::letterbox", stage);
    check_finite("Chain::letterbox", "fill", options.fill);
    return then(stage);
}

Chain Chain::flip_horizontally() const {
    return then(fusion::Flip{0});
}

Chain Chain::flip_vertically() const {
    return then(fusion::Flip{1});
}

Chain Chain::turn(int quarter_turns) const {
    switch (static_cast<unsigned>(quarter_turns) % 4) {
        case 1:
            return flip_vertically().then(fusion::Transpose{});
        case 2:
            return flip_vertically().flip_horizontally();
        case 3:
            return flip_horizontally().then(fusion::Transpose{});
        default:
            return *this;
    }
}

Chain Chain::convert(PixelFormat pixels, const std::optional<Colour>& colour) const {
    check_format("Chain::convert", {pixels, 0, 0, colour.value_or(Colour{})});
    return then(fusion::Convert{pixels, colour});
}

Chain Chain::normalise(const std::array<float, 3>& mean, const std::array<float, 3>& deviation) const {
    check_finite("Chain::normalise", "mean", mean);
    check_finite("Chain::normalise", "deviation", deviation);
    if (!std::all_of(deviation.begin(), deviation.end(), [](float value) { return std::isnormal(value); })) {
        detail::refuse("Chain::normalise: the deviation is ({}), but is a divisor; use 1 to leave a scale as it is",
                       fmt::join(deviation, ", "));
    }
    return then(fusion::Normalise{mean, deviation});
}

Chain Chain::blur(double sigma, std::optional<std::size_t> radius) const {
    if (!std::isfinite(sigma) || sigma < 0) {
        detail::refuse("Chain::blur: sigma is {}, but must be finite and not negative", sigma);
    }
    const double reach = radius ? static_cast<double>(*radius) : std::ceil(3 * sigma);
    if (reach > fusion::max_blur_radius) {
        detail::refuse("Chain::blur: the radius is {}, but at most {}; shrink the picture first, or blur it twice",
                       reach, fusion::max_blur_radius);
    }
    if (sigma == 0 || reach == 0) return *this;
    return then(fusion::Blur{sigma, static_cast<std::size_t>(reach)});
}

Chain Chain::map(const Op& op) const {
    Chain longer = then(fusion::Map{op});
    const std::vector<detail::OpParameter>& added = detail::parameters_of(op);
    longer.parameters_.insert(longer.parameters_.end(), added.begin(), added.end());
    return longer;
}

Chain Chain::with_chroma_filter(ResizeFilter filter) const {
    check_filter("Chain::with_chroma_filter", filter);
    Chain changed = *this;
    changed.state_ = std::make_shared<detail::ChainState>(state_->stages(), filter);
    return changed;
}

Chain Chain::with_parameter(const Op& holder) const {
    const detail::OpParameter& given = detail::parameters_of(holder).front();
    Chain changed = *this;
    bool is_known = false;
    for (detail::OpParameter& parameter : changed.parameters_) {
        if (parameter.name != given.name) continue;
        if (type_of(parameter) != type_of(given)) {
            detail::refuse("Chain::with: \"{}\" is a {}, but a {} was given; cast the value", given.name,
                           type_of(parameter), type_of(given));
        }
        parameter = given;
        is_known = true;
    }
    if (!is_known) {
        detail::refuse("Chain::with: no operator has a parameter \"{}\"; give it one with Op::with", given.name);
    }
    return changed;
}

FrameFormat Chain::output_format(const FrameFormat& input) const {
    check_format("Chain::output_format", input);
    return fusion::format_after(state_->stages(), input);
}

Mapping Chain::mapping(const FrameFormat& input) const {
    check_format("Chain::mapping", input);
    return fusion::mapping_of(state_->stages(), input);
}

std::size_t Chain::kernel_count() const {
    return state_->passes().size();
}

}  // namespace rondo::video
