#pragma once

// The parts of a Job for a pass with a Sample.

#include "video/chain/axes.hpp"

namespace rondo::video::fusion {

SampledLayerJob sampled_layer_job(const Pass& pass, const Layer& layer, const FieldChoice& fields);
SamplerJob sampler_job(const Pass& pass);

}  // namespace rondo::video::fusion
