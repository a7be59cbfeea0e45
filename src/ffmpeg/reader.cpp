#include "rondo/ffmpeg/reader.hpp"

#include "ffmpeg/frame_views.hpp"
#include "ffmpeg/reader_state.hpp"
#include "ffmpeg/tags.hpp"

namespace rondo::ffmpeg {

namespace {

constexpr const char* reading = "ffmpeg::Reader";

void check_reader_options(const Device& device, const ReaderOptions& options) {
    constexpr std::size_t most_threads = 1024;
    if (options.held_frames < 2) refuse("{}: held_frames is {}, but must be at least 2", reading, options.held_frames);
    if (options.threads > most_threads) {
        refuse("{}: {} threads are more than the limit of {}", reading, options.threads, most_threads);
    }
    if (options.on_device && device.info().backend != Backend::cuda) {
        refuse<Unsupported>("{}: on_device needs the CUDA back end, but {} is open on {}; leave it off", reading,
                            device.info().name, to_string(device.info().backend));
    }
}

}  // namespace

Reader::State::State(const Queue& frame_queue, const std::filesystem::path& path, const ReaderOptions& options)
    : queue(frame_queue),
      held_frames(options.held_frames),
      demuxer(path),
      decoder(demuxer, queue.device(), options, DecoderPool(queue.device(), held_frames)),
      converter(queue.device()) {}

std::optional<DecodedFrame> Reader::State::read() {
    wait_for_queue();
    const OwnedFrame frame = decoder.next();
    if (!frame) {
        check_ending();
        return std::nullopt;
    }
    inherit_tags(*frame, demuxer.video());
    last_properties = properties_of(*frame, demuxer, last_properties);

    DecodedFrame result{.properties = *last_properties};
    if (frame->hw_frames_ctx != nullptr) {
        result.device = view_on_device(reading, queue, *frame);
    } else if (pixel_format(static_cast<AVPixelFormat>(frame->format))) {
        result.host = view_on_host(reading, *frame);
    } else {
        result.host = converted(*frame);
    }
    ++frames_read;
    return result;
}

/// Queued work holds its frames, so without this the pool would grow, and NVDEC would run out of surfaces.
void Reader::State::wait_for_queue() {
    work_on_frames.push_back(queue.mark(Timing::off));
    if (work_on_frames.size() < held_frames) return;
    const Event oldest = work_on_frames.front();
    work_on_frames.pop_front();
    oldest.wait();
}

void Reader::State::check_ending() const {
    const std::string& damage = demuxer.damage().empty() ? decoder.damage() : demuxer.damage();
    if (damage.empty()) return;
    refuse<CorruptData>("{}: {} gave {} frames, but {}", reading, demuxer.path().string(), frames_read, damage);
}

video::ConstHostFrame Reader::State::converted(const AVFrame& frame) {
    const Picture source = picture_of(frame);
    Picture target = source;
    target.pixels = av_pixel_format(nearest_pixel_format(source.pixels));
    const video::FrameLayout layout = video::FrameLayout::aligned(frame_format_of(reading, target));
    if (!converted_frames || converted_frames->frame_size() != layout.size_bytes()) {
        converted_frames.emplace(queue.device(), layout.size_bytes(),
                                 HostPoolOptions{.padding = swscale_padding, .reserve = 1});
    }
    const video::HostFrame result(layout, converted_frames->acquire());
    converter.convert(frame, source, *borrowing_frame(result), target);
    return result;
}

Reader::Reader(const Queue& queue, const std::filesystem::path& path, const ReaderOptions& options) {
    check_reader_options(queue.device(), options);
    state_ = std::make_shared<State>(queue, path, options);
}

std::optional<DecodedFrame> Reader::read() {
    return state_->read();
}

std::size_t Reader::expected_frames() const {
    AVFormatContext& container = state_->demuxer.container();
    AVStream& stream = state_->demuxer.video();
    if (stream.nb_frames > 0) return static_cast<std::size_t>(stream.nb_frames);
    const AVRational rate = av_guess_frame_rate(&container, &stream, nullptr);
    if (container.duration <= 0 || !is_positive(rate)) return 0;
    const std::int64_t frames = av_rescale_q(container.duration, AVRational{1, AV_TIME_BASE}, av_inv_q(rate));
    return static_cast<std::size_t>(std::max<std::int64_t>(frames, 0));
}

}  // namespace rondo::ffmpeg
