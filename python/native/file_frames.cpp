#include "file_frames.hpp"

#include <numeric>

#include "pictures.hpp"
#include "rondo/video/transfer.hpp"

namespace rondo::python {

namespace {

using video::PixelFormat;

/// Fewer frames than this are read past, which is no slower than a seek.
constexpr std::size_t frames_worth_a_seek = 16;
/// Decoders that work side by side leave this many frames on the host at a time.
constexpr std::size_t frames_gathered_at_once = 128;

/// Whether the result's pixel format is the chain's choice, and not the input's.
bool names_pixel_format(const video::Chain& chain, video::FrameFormat input) {
    const PixelFormat result = chain.output_format(input).pixels;
    if (result != input.pixels) return true;
    input.pixels = result == PixelFormat::yuv444p ? PixelFormat::yuv444p16 : PixelFormat::yuv444p;
    return chain.output_format(input).pixels == result;
}

/// What software gives in place of NVDEC's format.
PixelFormat planar_twin(PixelFormat pixels) {
    if (pixels == PixelFormat::nv12) return PixelFormat::yuv420p;
    if (pixels == PixelFormat::p010) return PixelFormat::yuv420p10;
    return pixels == PixelFormat::p016 ? PixelFormat::yuv420p16 : pixels;
}

FrameBatch batch_of(std::size_t count) {
    return {{}, std::vector<video::FrameFormat>(count), std::vector<ffmpeg::Properties>(count)};
}

}  // namespace

ffmpeg::Reader& FileFrames::idle_reader() {
    current_.reset();
    pipeline_.reset();
    return reader_;
}

void FileFrames::set_range(std::size_t start, std::size_t stop, std::size_t step) {
    start_ = recipe_.only_goes_forward ? std::max(start, start_) : start;
    stop_ = stop;
    step_ = std::max<std::size_t>(step, 1);
}

FrameBatch FileFrames::next(std::size_t count) {
    if (failure_) std::rethrow_exception(failure_);
    FrameBatch batch = batch_of(start_ < stop_ ? std::min(count, (stop_ - start_ - 1) / step_ + 1) : 0);
    std::size_t made = 0;
    try {
        for (; made < batch.formats.size() && start_ < stop_; ++made) {
            const ffmpeg::PipelineFrame* const frame = frame_from(start_);
            if (frame == nullptr || frame->number() >= stop_) break;
            if (!put(batch, made, frame->pixels, frame->properties)) break;
            start_ = frame->number() + std::min(step_, SIZE_MAX - frame->number());
        }
    } catch (...) {
        failure_ = std::current_exception();
        if (made == 0) throw;
    }
    batch.formats.resize(made);
    batch.properties.resize(made);
    batch.ready = queue_.mark(Timing::off);
    return batch;
}

FrameBatch FileFrames::gather(std::span<const std::size_t> numbers, bool side_by_side) {
    FrameBatch batch = batch_of(numbers.size());
    const auto put_or_refuse = [&](std::size_t slot, const auto& frame, const ffmpeg::Properties& properties) {
        if (put(batch, slot, frame, properties)) return;
        throw InvalidArgument("VideoReader: frame " + std::to_string(numbers[slot]) + " is " +
                              to_string(plan_->output) + ", but another of the batch is " + to_string(*batch_format_) +
                              "; give a chain with a resize or a letterbox");
    };
    std::vector<std::size_t> slots(numbers.size());
    std::iota(slots.begin(), slots.end(), 0);
    std::ranges::sort(slots, {}, [&](std::size_t slot) { return numbers[slot]; });

    for (std::size_t first = 0; first < slots.size(); first += frames_gathered_at_once) {
        const auto part = std::span(slots).subspan(first, std::min(frames_gathered_at_once, slots.size() - first));
        std::vector<std::size_t> wanted;
        for (const std::size_t slot : part) wanted.push_back(numbers[slot]);
        std::vector<ffmpeg::DecodedFrame> decoded;
        if (side_by_side) decoded = idle_reader().read_frames(wanted);

        for (std::size_t i = 0; i < part.size(); ++i) {
            // A frame that is to be deinterlaced needs its neighbours.
            if (side_by_side && !(recipe_.deinterlaces && is_interlaced(decoded[i].format().fields))) {
                const auto layout = video::FrameLayout::aligned(decoded[i].format());
                const video::DeviceFrame uploaded(layout, queue_.scratch<std::uint8_t>(layout.size_bytes()));
                video::upload(queue_, decoded[i].host, uploaded);
                put_or_refuse(part[i], uploaded, decoded[i].properties);
            } else if (const ffmpeg::PipelineFrame* const frame = frame_from(wanted[i])) {
                put_or_refuse(part[i], frame->pixels, frame->properties);
            } else {
                return {};
            }
        }
    }
    batch.ready = queue_.mark(Timing::off);
    return batch;
}

const ffmpeg::PipelineFrame* FileFrames::frame_from(std::size_t number) {
    if (current_ && current_->number() == number) return &*current_;
    const bool is_on_the_way = recipe_.only_goes_forward || (number >= due_ && number - due_ < frames_worth_a_seek);
    if (!pipeline_ || !is_on_the_way) start_pipeline(number);
    while (!current_ || current_->number() < number) {
        current_.reset();
        current_ = pipeline_->next();
        if (!current_) return nullptr;
        due_ = current_->number() + 1;
    }
    return &*current_;
}

void FileFrames::start_pipeline(std::size_t number) {
    ffmpeg::Reader& reader = idle_reader();
    if (!recipe_.only_goes_forward) {
        try {
            reader.seek_frame(number);
        } catch (const InvalidArgument&) {
            if (number <= reader.frame_count()) throw;
            number = reader.frame_count();
            reader.seek_frame(number);
        }
        if (recipe_.deinterlaces && number > 0) {
            // Only an interlaced frame needs the one before it, which may cost a whole group of pictures.
            const std::optional<ffmpeg::DecodedFrame> first = reader.read();
            reader.seek_frame(first && is_interlaced(first->format().fields) ? number - 1 : number);
        }
    }
    due_ = number;
    ffmpeg::PipelineOptions options;
    if (recipe_.deinterlaces) options.deinterlace.emplace();
    pipeline_.emplace(reader, options);
}

const FileFrames::Plan& FileFrames::plan_for(const video::FrameFormat& input) {
    if (plan_ && plan_->input == input) return *plan_;
    video::Chain chain = recipe_.chain.chain;
    if (!names_pixel_format(chain, input)) {
        if (recipe_.ends_in_rgb) {
            chain = chain.convert(PixelFormat::rgb);
        } else if (const PixelFormat twin = planar_twin(input.pixels); twin != input.pixels) {
            chain = chain.convert(twin, video::ConvertOptions{.keeps_transfer = true});
        }
    }
    return plan_.emplace(Plan{input, chain, chain.output_format(input)});
}

bool FileFrames::put(FrameBatch& batch, std::size_t slot, const video::ConstDeviceFrame& frame,
                     const ffmpeg::Properties& properties) {
    const Plan& plan = plan_for(frame.format());
    const auto layout = video::FrameLayout::packed(plan.output);
    const std::size_t bytes = layout.size_bytes();
    if (!batch.span.storage) {
        batch.span = queue_.allocate(detail::checked_bytes("VideoReader", batch.formats.size(), bytes),
                                     sample_type_of(plan.output), PooledQueue::Reuse::settled);
        batch_format_ = plan.output;
    }
    const auto shape_of = [](const auto& format) { return std::tie(format.pixels, format.width, format.height); };
    if (shape_of(plan.output) != shape_of(*batch_format_)) return false;

    recipe_.chain.on(queue_);
    plan.chain.run(queue_, frame, {layout, batch.span.write_on<std::uint8_t>(queue_).slice(slot * bytes, bytes)});
    batch.formats[slot] = plan.output;
    batch.properties[slot] = properties;
    return true;
}

}  // namespace rondo::python
