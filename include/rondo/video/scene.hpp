#pragma once

#include "rondo/video/frame_window.hpp"

namespace rondo::video {

/// The shape of window that a scene score needs. A larger one serves too.
inline constexpr WindowShape scene_window{.before = 2};

/// A score from this up is a cut.
inline constexpr float default_scene_threshold = 0.25F;

/// How unlike the frame before it the present one is, once motion is allowed for: from 0 to 1, and 0 where a history
/// starts. Waits for the window's queue.
///
/// @throws InvalidArgument for pixels that are not integers, or a shape smaller than `scene_window`.
RONDO_API float scene_score(const FrameWindow& window);
/// Writes it to `score[0]`, and does not wait. A Readback brings such scores to the host.
RONDO_API void scene_score_into(const FrameWindow& window, const Buffer<float>& score);

}  // namespace rondo::video
