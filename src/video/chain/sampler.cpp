#include "video/chain/sampler.hpp"

#include <algorithm>

#include "video/chain/homography.hpp"

namespace rondo::video::fusion {

namespace {

float part_of(const Point& point, std::size_t axis) {
    return static_cast<float>(axis == 0 ? point.x : point.y);
}

/// Where the target's samples lie along one axis of the Sample's result.
SamplerJob::Axis result_axis(const Pass& pass, const Sample& sample, std::size_t axis) {
    const std::size_t target_axis = pass.mapping.swaps_axes ? 1 - axis : axis;
    const auto in_result = [&](double position) { return part_of(pass.mapping.to_input({position, position}), axis); };
    const auto size = static_cast<double>(axis == 0 ? sample.width : sample.height);
    SamplerJob::Axis made{.size = static_cast<float>(size),
                          .per_size = static_cast<float>(1 / std::max(size, 1.0)),
                          .shown_length = static_cast<float>(axis == 0 ? pass.sample_aspect : 1)};
    for (const std::size_t grid : {0, 1}) {
        const Sampling target(pass.target, grid, target_axis, std::nullopt);
        made.sites[grid] = in_result(target.position(0));
        made.middles[grid] = in_result(target.middle(0));
        made.steps[grid] = in_result(target.position(1)) - made.sites[grid];
    }
    if (const auto* fit = std::get_if<RegionFit>(&sample.map)) {
        made.centring = part_of(fit->centring, axis);
        made.offset = part_of(fit->offset, axis);
    }
    return made;
}

}  // namespace

SampledLayerJob sampled_layer_job(const Pass& pass, const Layer& layer, const FieldChoice& fields) {
    SampledLayerJob made{.axes = {}, .first_row = static_cast<std::int32_t>(fields.source.value_or(0))};
    for (const std::size_t axis : {0, 1}) {
        const Sampling source(pass.source, layer.kind(), axis, fields.source);
        // The nearest sample is the one that covers a place.
        made.axes[axis] = {static_cast<float>(layer.takes_one_tap[axis] ? source.middle(0) : source.position(0)),
                           static_cast<float>(1 / source.pitch()), static_cast<std::int32_t>(source.count() - 1)};
    }
    return made;
}

SamplerJob sampler_job(const Pass& pass) {
    const Sample& sample = pass.sample.value();
    SamplerJob made;
    for (const std::size_t axis : {0, 1}) {
        made.axes[axis] = result_axis(pass, sample, axis);
        made.start[axis] = static_cast<float>(pass.filtered[axis].first);
        made.length[axis] = static_cast<float>(pass.filtered[axis].end - pass.filtered[axis].first);
        made.direction[axis] = pass.is_mirrored[axis] ? -1 : 1;
    }
    if (const auto* matrix = std::get_if<Homography>(&sample.map)) {
        std::ranges::transform(inverted(*matrix), made.matrix.begin(),
                               [](double value) { return static_cast<float>(value); });
    }
    return made;
}

}  // namespace rondo::video::fusion
