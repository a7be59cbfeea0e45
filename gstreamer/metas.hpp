#pragma once

#include "conversion.hpp"

namespace rondo::gstreamer {

/// Gives `output` a meta of `input`: as it is if it is still true, moved with the picture if it can be, or not at all.
void carry_meta(const Conversion& conversion, GstMeta* meta, GstBuffer* input, GstBuffer* output);

}  // namespace rondo::gstreamer
