#include "rondo/ffmpeg/reader.hpp"

#include "ffmpeg/frame_views.hpp"
#include "ffmpeg/read/container_crop.hpp"
#include "ffmpeg/read/reader_state.hpp"
#include "ffmpeg/read_tags.hpp"
#include "ffmpeg/tag_choice.hpp"
#include "rondo/detail/host_copies.hpp"

namespace rondo::ffmpeg {

namespace {

constexpr const char* reading = "ffmpeg::Reader";

ReaderOptions checked_options(const Device& device, ReaderOptions options, std::stop_token stop) {
    constexpr std::size_t most_threads = 1024;
    constexpr std::size_t most_live_frames = 1024;
    if (options.held_frames < 2) refuse("{}: held_frames is {}, but must be at least 2", reading, options.held_frames);
    if (options.threads > most_threads) {
        refuse("{}: {} threads are more than the limit of {}", reading, options.threads, most_threads);
    }
    if (options.live_frames == 0 || options.live_frames > most_live_frames) {
        refuse("{}: live_frames is {}, but must be from 1 to {}", reading, options.live_frames, most_live_frames);
    }
    if (options.timeout && !(options.timeout->count() > 0)) {
        refuse("{}: the timeout is {} s, but must be above 0", reading, options.timeout->count());
    }
    if (!(options.reconnect.count() >= 0)) {
        refuse("{}: reconnect is {} s, but must not be below 0", reading, options.reconnect.count());
    }
    if (options.on_device && device.info().backend != Backend::cuda) {
        refuse<Unsupported>("{}: on_device needs the CUDA back end, but {} is open on {}; leave it off", reading,
                            device.info().name, to_string(device.info().backend));
    }
    options.stop = std::move(stop);
    return options;
}

/// The decoder's memory also has room for the frames that wait in live mode.
ReaderOptions with_room_for_live_frames(ReaderOptions options) {
    if (options.live) options.held_frames += options.live_frames;
    return options;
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

Reader::State::State(const Queue& frame_queue, ReaderOptions given,
                     const std::function<Source(const ReaderOptions&)>& open)
    : queue(frame_queue),
      programs_stop(given.stop, [this] { stop.request_stop(); }),
      options(checked_options(queue.device(), std::move(given), stop.get_token())),
      feed(std::make_shared<PacketFeed>(std::make_shared<Source>(open(with_room_for_live_frames(options))))),
      cursor(feed, queue.device(), DecoderPool(queue.device(), feed->source()->options.held_frames)),
      converter(queue.device()) {}

Reader::State::~State() {
    if (live_frames) stop.request_stop();
}

std::optional<DecodedFrame> Reader::State::read() {
    check_not_cancelled();
    wait_for_queue();
    // Not before now, so that a Writer can still carry over from the start.
    if (options.live && !live_frames) live_frames.emplace(cursor, feed->damage(), options.live_frames);
    const SourceFrame next = live_frames ? live_frames->read() : cursor.read();
    check_not_cancelled();
    if (!next.frame) {
        check_ending();
        return std::nullopt;
    }
    return frame_of(next);
}

DecodedFrame Reader::State::frame_of(const SourceFrame& next) {
    const AVFrame* const frame = next.frame.get();
    const AVStream& stream = **next.stream;
    const video::Fields fields = fields_of(*frame, stream);
    const auto described = [&](const auto& view) {
        video::FrameFormat format = described_by(next.properties, view.format());
        format.fields = fields;
        return view.described_as(format);
    };

    DecodedFrame result;
    if (frame->hw_frames_ctx != nullptr) {
        const video::ConstDeviceFrame whole = described(view_on_device(reading, queue, *frame));
        result.device = whole.crop(shown_part(stream, whole.format()));
    } else if (is_given_as_stored(static_cast<AVPixelFormat>(frame->format), options)) {
        result.host = cropped(described(view_on_host(reading, *frame)), stream);
    } else {
        result.host = cropped(described(converted(*frame, fields)), stream);
    }
    result.properties = marked_as_read(next.properties, result.format());
    result.properties.origin.width = result.format().width;
    result.properties.origin.height = result.format().height;
    return result;
}

FrameCursor& Reader::State::idle_cursor(const char* action) {
    check_not_cancelled();
    if (live_frames) refuse("{}: a Reader in live mode takes it only before its first frame is read", action);
    return cursor;
}

void Reader::State::check_not_cancelled() const {
    if (stop.stop_requested()) refuse<Cancelled>("{}: reading {} was cancelled", reading, feed->outline().info.name);
}

/// Queued work holds its frames, so without this the pool would grow, and NVDEC would run out of surfaces.
void Reader::State::wait_for_queue() {
    work_on_frames.push_back(queue.mark(Timing::off));
    if (work_on_frames.size() < options.held_frames) return;
    const Event oldest = work_on_frames.front();
    work_on_frames.pop_front();
    oldest.wait();
}

void Reader::State::check_ending() {
    feed->check_source();
    if (!feed->damage().has_damage()) return;
    const std::size_t frames = cursor.position();
    const Outline& outline = feed->outline();
    // The length of a clock that may jump says nothing.
    const std::size_t stated = outline.clock != ClockKind::may_jump ? outline.stated_frames : 0;
    feed->damage().set_missing_frames(stated - std::min(stated, frames));
    const Losses losses = feed->damage().losses();
    const std::string counts = to_string(losses);
    refuse<CorruptData>("{}: {} gave {} frames, but {}{}", reading, outline.info.name, frames, losses.damage,
                        counts.empty() ? "" : " (" + counts + ")");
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

video::ConstHostFrame Reader::State::cropped(const video::ConstHostFrame& frame, const AVStream& stream) {
    const video::Rectangle part = shown_part(stream, frame.format());
    if (is_viewable(frame.format(), part)) return frame.crop(part);
    const video::HostFrame result = pooled_frame(cropped_frames, queue.device(), format_of_part(frame.format(), part));
    copy_part(frame, part, result);
    detail::count_host_copy(queue.device(), video::FrameLayout::packed(result.format()).size_bytes());
    return result;
}

Reader::Reader(const Queue& queue, const std::filesystem::path& path, const ReaderOptions& options)
    : state_(std::make_shared<State>(queue, options, [&](const auto& own) { return Source::of_path(path, own); })) {}

Reader Reader::from_url(const Queue& queue, const std::string& url, const ReaderOptions& options) {
    return Reader(std::make_shared<State>(queue, options, [&](const auto& own) { return Source::of_url(url, own); }));
}

Reader Reader::from_capture(const Queue& queue, const std::string& device, const ReaderOptions& options) {
    return Reader(
        std::make_shared<State>(queue, options, [&](const auto& own) { return Source::of_capture(device, own); }));
}

Reader Reader::from_memory(const Queue& queue, const HostView<const std::uint8_t>& bytes,
                           const ReaderOptions& options) {
    return Reader(
        std::make_shared<State>(queue, options, [&](const auto& own) { return Source::of_memory(bytes, own); }));
}

Reader Reader::from_stream(const Queue& queue, ReadBytes read, SeekBytes seek, const ReaderOptions& options) {
    const auto open = [&](const auto& own) { return Source::of_callbacks(std::move(read), std::move(seek), own); };
    return Reader(std::make_shared<State>(queue, options, open));
}

std::optional<DecodedFrame> Reader::read() {
    return state_->read();
}

std::vector<DecodedFrame> Reader::read_frames(std::span<const std::size_t> numbers) {
    return state_->read_frames(numbers);
}

void Reader::seek_frame(std::size_t number) {
    state_->idle_cursor("Reader::seek_frame").seek_frame(number);
}

void Reader::seek(double seconds) {
    state_->idle_cursor("Reader::seek").seek(seconds);
}

std::size_t Reader::frame_count() {
    return state_->idle_cursor("Reader::frame_count").frame_count();
}

std::size_t Reader::frame_number_at(double seconds) {
    const char* const action = "Reader::frame_number_at";
    return state_->idle_cursor(action).number_at(action, seconds);
}

std::vector<std::size_t> Reader::key_frames() {
    return state_->idle_cursor("Reader::key_frames").index("Reader::key_frames").key_numbers();
}

double Reader::duration() {
    return state_->idle_cursor("Reader::duration").duration();
}

std::size_t Reader::expected_frames() const {
    return state_->feed->outline().expected_frames;
}

void Reader::cancel() const {
    state_->stop.request_stop();
}

Losses Reader::losses() const {
    return state_->feed->damage().losses();
}

const SourceInfo& Reader::info() const {
    return state_->feed->outline().info;
}

std::size_t Reader::held_frames() const {
    return state_->options.held_frames;
}

const Queue& Reader::queue() const {
    return state_->queue;
}

}  // namespace rondo::ffmpeg
