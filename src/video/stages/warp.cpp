// warp and remap, which differ only in their map.

#include "video/chain/homography.hpp"
#include "video/chain/stage.hpp"
#include "video/light/light.hpp"
#include "video/stages/checks.hpp"

namespace rondo::video {

namespace fusion {

constexpr StageOption warp_options[] = {
    {"size", "", "the new width and height, as 1280x720"},
    {"matrix", "", "from the input's pixels to the output's, row by row: six numbers, as 1/0/20/0/1/10, or nine"},
    {"filter", "bilinear", "nearest, bilinear, bicubic, bicubic_sharp or lanczos"},
    {"border", "filled", "what lies beyond the picture: filled, repeated, mirrored, mirrored_on_pixel or wrapped"},
    {"fill", "0/0/0", "R, G and B of the fill, from 0 to 1"},
    {"fill_alpha", "0", "its alpha, for a picture that has that"},
};

extern const StageKind warp_kind{
    {"warp", "An affine or perspective warp, with OpenCV's matrix. The result is progressive.", warp_options},
    [](const Chain& chain, const GivenOptions& given) {
        const auto [width, height] = given["size"].size();
        return chain.warp(width, height, given["matrix"].matrix(),
                          {given["filter"].named<ResizeFilter>(), given["border"].named<Border>(),
                           given["fill"].triple(), given["fill_alpha"].number<float>()});
    }};

struct Warping : WarpOptions {
    std::size_t width;
    std::size_t height;
    /// A Homography is the user's, of pixels' indices.
    decltype(Sample::map) map;

    void check(const char* action) const {
        check_size(action, width, height);
        check_named(action, filter, border);
        check_fill(action, fill);
        check_between(action, "the fill's alpha", fill_alpha, 0, 1);
        if (filter == ResizeFilter::area) {
            detail::refuse("{}: the filter cannot be area; shrink the picture with a resize first", action);
        }
    }
};

struct WarpStage : StageOf<Warping, warp_kind> {
    using StageOf::StageOf;

    bool maps_on_device() const override { return !std::holds_alternative<Homography>(options.map); }

    std::vector<std::string> values(Parameters) const override {
        if (maps_on_device())
            detail::refuse("to_string: the chain has a remap or matrices on the device, and so no text");
        return {size_text(options.width, options.height),
                text_of(std::get<Homography>(options.map)),
                text_of(options.filter),
                text_of(options.border),
                text_of(options.fill),
                text_of(options.fill_alpha)};
    }

    void lower(Lowering& picture) const override {
        if (options.width != 0 && options.height != 0) picture.check_has_pixels("warp");
        Values fill = sdr_colour_in(picture.format, options.fill);
        if (pixel_info(picture.format.pixels).has_alpha()) fill[alpha_channel] = options.fill_alpha;
        Sample step{options.width,  options.height,
                    options.map,    Filter::of({options.filter, false, ResizeEdges::repeated}),
                    options.border, fill};
        if (auto* matrix = std::get_if<Homography>(&step.map)) *matrix = for_points(*matrix);
        picture.add(std::move(step));
    }
};

}  // namespace fusion

Chain Chain::warp(std::size_t width, std::size_t height, const Homography& matrix, const WarpOptions& options) const {
    const fusion::Warping warping{options, width, height, matrix};
    warping.check("Chain::warp");
    if (!fusion::is_invertible(matrix)) {
        detail::refuse(
            "Chain::warp: the matrix ({}) cannot be inverted; it must be finite, with a determinant other "
            "than 0, and an affine one ends in 0, 0, 1",
            fmt::join(matrix, ", "));
    }
    return then(std::make_shared<fusion::WarpStage>(warping));
}

Chain Chain::warp(std::size_t width, std::size_t height, const Buffer<const float>& matrices,
                  const WarpOptions& options) const {
    const fusion::Warping warping{options, width, height, fusion::Matrices{matrices}};
    warping.check("Chain::warp");
    if (matrices.size() % std::tuple_size_v<Homography> != 0) {
        detail::refuse("Chain::warp: the matrices are {} floats, but each has nine; end an affine one in 0, 0, 1",
                       matrices.size());
    }
    return then(std::make_shared<fusion::WarpStage>(warping));
}

Chain Chain::remap(std::size_t width, std::size_t height, const Buffer<const Vec<float, 2>>& coordinates,
                   const RemapOptions& options) const {
    const fusion::Warping warping{{options.filter, options.border, options.fill, options.fill_alpha},
                                  width,
                                  height,
                                  fusion::Coordinates{coordinates.as<float>(), options.relative}};
    warping.check("Chain::remap");
    if (coordinates.size() != width * height) {
        detail::refuse("Chain::remap: there are {} coordinates, but {}x{} has {} pixels; give one for each",
                       coordinates.size(), width, height, width * height);
    }
    return then(std::make_shared<fusion::WarpStage>(warping));
}

}  // namespace rondo::video
