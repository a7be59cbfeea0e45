#pragma once

#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "chains.hpp"
#include "pooled_queue.hpp"
#include "rondo/ffmpeg/pipeline.hpp"

namespace rondo::python {

struct FrameRecipe {
    ReadingChain chain;
    /// Whether a chain that names no pixel format ends in RGB. Otherwise it ends in the same planes for every decoder.
    bool ends_in_rgb = true;
    bool deinterlaces = true;
    /// Whether the source can be read only once, from its start.
    bool only_goes_forward = false;
};

/// Frames of one shape, packed one after another.
struct FrameBatch {
    Span span;
    std::vector<video::FrameFormat> formats;
    std::vector<ffmpeg::Properties> properties;
    Event ready;
};

/// Makes a Reader's frames into batches, in any order. One thread uses it at a time.
class FileFrames {
public:
    /// `queue` is the Reader's.
    FileFrames(const ffmpeg::Reader& reader, const PooledQueue& queue, FrameRecipe recipe)
        : reader_(reader), queue_(queue), recipe_(std::move(recipe)) {}

    /// For the calls that any thread may make.
    const ffmpeg::Reader& reader() const { return reader_; }
    /// For the rest. It ends the reading ahead.
    ffmpeg::Reader& idle_reader();

    /// Sets what `next` gives, as Python's `range` does.
    void set_range(std::size_t start, std::size_t stop, std::size_t step);
    /// Up to `count` frames; none at the end. A change of shape or a failure ends the batch before it.
    FrameBatch next(std::size_t count);
    /// Those frames, in that order; none if one of them is past the end. With `side_by_side`, several decoders work.
    ///
    /// @throws InvalidArgument if their shapes differ.
    FrameBatch gather(std::span<const std::size_t> numbers, bool side_by_side);

private:
    struct Plan {
        video::FrameFormat input;
        video::Chain chain;
        video::FrameFormat output;
    };

    /// The first frame from that number on, valid until the next call; null at the end.
    const ffmpeg::PipelineFrame* frame_from(std::size_t number);
    void start_pipeline(std::size_t number);
    const Plan& plan_for(const video::FrameFormat& input);
    /// False, and nothing done, if the frame would not have the shape of the others.
    bool put(FrameBatch& batch, std::size_t slot, const video::ConstDeviceFrame& frame,
             const ffmpeg::Properties& properties);

    ffmpeg::Reader reader_;
    PooledQueue queue_;
    FrameRecipe recipe_;
    std::optional<Plan> plan_;
    std::optional<video::FrameFormat> batch_format_;  ///< Of the first frame that the present batch got.

    std::size_t start_ = 0;
    std::size_t stop_ = SIZE_MAX;
    std::size_t step_ = 1;
    std::exception_ptr failure_;

    std::optional<ffmpeg::Pipeline> pipeline_;
    std::optional<ffmpeg::PipelineFrame> current_;
    std::size_t due_ = 0;  ///< The number after that of the pipeline's latest frame.
};

}  // namespace rondo::python
