#pragma once

// NVDEC's frames, used where they lie. Both calls throw Unsupported unless the device is on the CUDA back end.

#include "rondo/ffmpeg/decoder_pool.hpp"
#include "rondo/queue.hpp"
#include "rondo/video/frame.hpp"

namespace rondo::ffmpeg {

/// Gives `decoder` a hardware device on Rondo's own context, and `held_frames` surfaces beyond its needs. A stream that
/// NVDEC cannot decode still gives software frames, so look at each frame's `format`.
///
/// @throws Unsupported if FFmpeg was built without CUDA.
/// @throws InvalidArgument if the decoder is open already.
RONDO_API void decode_on_device(AVCodecContext& decoder, const Device& device,
                                std::size_t held_frames = default_held_frames);

/// The pixels of an AV_PIX_FMT_CUDA frame, without a copy; otherwise as `host_frame`. Later work on `queue` follows
/// what the decoder has put on its stream so far. The decoder gets the surface back when the result and the work that
/// uses it are gone.
///
/// @throws InvalidArgument for any other frame, or one of another CUDA context than the queue's.
RONDO_API video::ConstDeviceFrame device_frame(const Queue& queue, const AVFrame& frame);

}  // namespace rondo::ffmpeg
