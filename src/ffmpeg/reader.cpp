#include "rondo/ffmpeg/reader.hpp"

#include "ffmpeg/container_crop.hpp"
#include "ffmpeg/frame_views.hpp"
#include "ffmpeg/read_tags.hpp"
#include "ffmpeg/reader_state.hpp"
#include "ffmpeg/tag_choice.hpp"
#include "rondo/detail/host_copies.hpp"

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

/// A frame from `pool`, which is made anew for another size.
video::HostFrame pooled_frame(std::optional<HostPool<std::uint8_t>>& pool, const Device& device,
                              const video::FrameFormat& format) {
    const video::FrameLayout layout = video::FrameLayout::aligned(format);
    if (!pool || pool->frame_size() != layout.size_bytes()) {
        pool.emplace(device, layout.size_bytes(), HostPoolOptions{.padding = swscale_padding, .reserve = 1});
    }
    return {layout, pool->acquire()};
}

}  // namespace

Reader::State::State(const Queue& frame_queue, const std::filesystem::path& path, const ReaderOptions& given_options)
    : queue(frame_queue),
      options(given_options),
      demuxer(path),
      decoder(demuxer, queue.device(), options, DecoderPool(queue.device(), options.held_frames)),
      converter(queue.device()) {}

std::optional<DecodedFrame> Reader::State::read() {
    wait_for_queue();
    const OwnedFrame frame = decoder.next();
    if (!frame) {
        check_ending();
        return std::nullopt;
    }
    const AVStream& stream = demuxer.video();
    inherit_tags(*frame, stream);
    // swscale makes RGB of it, which these no longer describe.
    if (is_xyz(static_cast<AVPixelFormat>(frame->format))) {
        frame->color_primaries = AVCOL_PRI_UNSPECIFIED;
        frame->color_trc = AVCOL_TRC_UNSPECIFIED;
    }
    last_properties = properties_of(*frame, demuxer, last_properties);
    const video::Fields fields = fields_of(*frame, stream);
    const auto described = [&](const auto& view) {
        video::FrameFormat format = described_by(*last_properties, view.format());
        format.fields = fields;
        return view.described_as(format);
    };

    DecodedFrame result;
    if (frame->hw_frames_ctx != nullptr) {
        const video::ConstDeviceFrame whole = described(view_on_device(reading, queue, *frame));
        result.device = whole.crop(shown_part(stream, whole.format()));
    } else if (is_given_as_stored(static_cast<AVPixelFormat>(frame->format), options)) {
        result.host = cropped(described(view_on_host(reading, *frame)));
    } else {
        result.host = cropped(described(converted(*frame, fields)));
    }
    result.properties = marked_as_read(*last_properties, result.format());
    ++frames_read;
    return result;
}

/// Queued work holds its frames, so without this the pool would grow, and NVDEC would run out of surfaces.
void Reader::State::wait_for_queue() {
    work_on_frames.push_back(queue.mark(Timing::off));
    if (work_on_frames.size() < options.held_frames) return;
    const Event oldest = work_on_frames.front();
    work_on_frames.pop_front();
    oldest.wait();
}

void Reader::State::check_ending() const {
    const std::string& damage = demuxer.damage().empty() ? decoder.damage() : demuxer.damage();
    if (damage.empty()) return;
    refuse<CorruptData>("{}: {} gave {} frames, but {}", reading, demuxer.path().string(), frames_read, damage);
}

video::ConstHostFrame Reader::State::converted(const AVFrame& frame, video::Fields fields) {
    Picture source = picture_of(frame);
    source.is_interlaced = is_interlaced(fields);
    Picture target = source;
    target.pixels = av_pixel_format(nearest_pixel_format(source.pixels));
    const video::HostFrame result = pooled_frame(converted_frames, queue.device(), frame_format_of(reading, target));
    converter.convert(frame, source, *borrowing_frame(result), target);
    return result;
}

video::ConstHostFrame Reader::State::cropped(const video::ConstHostFrame& frame) {
    const video::Rectangle part = shown_part(demuxer.video(), frame.format());
    if (is_viewable(frame.format(), part)) return frame.crop(part);
    const video::HostFrame result = pooled_frame(cropped_frames, queue.device(), format_of_part(frame.format(), part));
    copy_part(frame, part, result);
    detail::count_host_copy(queue.device(), video::FrameLayout::packed(result.format()).size_bytes());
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
