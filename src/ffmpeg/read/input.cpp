#include "ffmpeg/read/input.hpp"

#include <thread>

#include "ffmpeg/names.hpp"

namespace rondo::ffmpeg {

namespace {

constexpr int io_buffer_bytes = 1 << 16;

const AVInputFormat* named_input_format(const Source& source) {
    const std::string name = in_lower_case(source.options.container);
    if (name.empty()) return nullptr;
    const AVInputFormat* format = av_find_input_format(name.c_str());
    if (format == nullptr) refuse("ffmpeg::Reader: FFmpeg has no container {}; see `ffmpeg -demuxers`", name);
    if (source.kind == Source::Kind::bytes && (format->flags & AVFMT_NOFILE) != 0 && name != "image2") {
        refuse("ffmpeg::Reader: {} reads no file; use from_url or from_capture", name);
    }
    return format;
}

void add_input_options(Dictionary& options, const Source& source) {
    if (source.protocols != nullptr) options.set("protocol_whitelist", source.protocols);
    options.set("pattern_type", source.kind == Source::Kind::pictures ? "sequence" : "none");
    // A transport stream's video goes on where a joined file gives it another id.
    options.set("merge_pmt_versions", "1");
    if (source.kind == Source::Kind::url) {
        options.set("rtsp_flags", "prefer_tcp");
        options.set("overrun_nonfatal", "1");
        // A key frame comes in one burst, which the usual buffer of a socket does not hold.
        if (scheme_of(source.url) == "udp") options.set("buffer_size", std::to_string(4 << 20));
    }
    for (const auto& [key, value] : source.options.container_options) options.set(key, value);
}

bool is_network_error(int status) {
    return is_one_of(status, {AVERROR(ETIMEDOUT), AVERROR(ECONNRESET), AVERROR(ECONNREFUSED), AVERROR(EPIPE),
                              AVERROR(ENETUNREACH), AVERROR(EHOSTUNREACH), AVERROR(ENODEV), AVERROR(EIO)});
}

}  // namespace

ByteReader::ByteReader(const ByteSource& bytes, Watchdog& watchdog) : bytes_(bytes), watchdog_(watchdog) {
    const auto read = [](void* self, std::uint8_t* into, int size) {
        return static_cast<ByteReader*>(self)->read({into, static_cast<std::size_t>(size)});
    };
    const auto seek = [](void* self, std::int64_t offset, int whence) {
        return static_cast<ByteReader*>(self)->seek(offset, whence);
    };
    std::unique_ptr<std::uint8_t, FreeWith<av_free>> buffer(
        allocated(static_cast<std::uint8_t*>(av_malloc(io_buffer_bytes))));
    io_ = allocated(
        avio_alloc_context(buffer.get(), io_buffer_bytes, 0, this, read, nullptr, bytes.size ? +seek : nullptr));
    static_cast<void>(buffer.release());
}

ByteReader::~ByteReader() {
    av_freep(&io_->buffer);
    avio_context_free(&io_);
}

int ByteReader::read(std::span<std::uint8_t> into) noexcept try {
    if (failure_ || watchdog_.is_spent()) return AVERROR_EXIT;
    watchdog_.feed();
    const std::size_t count = bytes_.read(position_, into, watchdog_);
    position_ += static_cast<std::int64_t>(count);
    if (count > 0) return static_cast<int>(count);
    return watchdog_.is_spent() ? AVERROR_EXIT : AVERROR_EOF;
} catch (...) {
    failure_ = std::current_exception();
    return AVERROR_EXIT;
}

std::int64_t ByteReader::seek(std::int64_t offset, int whence) noexcept try {
    // A damaged index can name any place, and the system refuses those near the largest number.
    constexpr std::int64_t farthest = std::int64_t{1} << 62;
    whence &= ~AVSEEK_FORCE;
    if (whence == AVSEEK_SIZE) return bytes_.size();
    if (whence != SEEK_SET) offset = av_sat_add64(offset, whence == SEEK_END ? bytes_.size() : position_);
    if (offset < 0 || offset > farthest) return AVERROR(EINVAL);
    return position_ = offset;
} catch (...) {
    failure_ = std::current_exception();
    return AVERROR_EXIT;
}

Input::Input(SharedSource source, std::function<void(const std::string&)> take_message)
    : source_(std::move(source)), watchdog_(source_->options.timeout, source_->options.stop) {
    container_.reset(allocated(avformat_alloc_context()));
    messages_.emplace(container_.get(), std::move(take_message));
    Dictionary options;
    add_input_options(options, *source_);
    open(options);
    for (const auto& [key, value] : source_->options.container_options) {
        if (!options.has(key)) continue;
        refuse("ffmpeg::Reader: {0} has no option {1}; see `ffmpeg -h demuxer={0}`", container_->iformat->name, key);
    }
    is_open_ = true;
    watchdog_.feed();
    probing_status_ = avformat_find_stream_info(container_.get(), nullptr);
    // After any other failure, the packets that came before it are still to be read.
    if (source_->options.stop.stop_requested()) check_source(AVERROR_EXIT);

    const bool has_length = container_->duration > 0;
    const bool has_seekable_io = container_->pb != nullptr && (container_->pb->seekable & AVIO_SEEKABLE_NORMAL) != 0;
    const bool is_whole_playlist =
        has_length && is_one_of<std::string_view>(container_->iformat->name, {"hls", "dash"});
    is_live_ = source_->kind == Source::Kind::capture || (source_->kind == Source::Kind::url && !has_length);
    if (has_seekable_io && container_->iformat->name != std::string_view("hls")) is_live_ = false;
    is_seekable_ = !is_live_ && (has_seekable_io || is_whole_playlist || source_->kind == Source::Kind::pictures);
}

void Input::open(Dictionary& options) {
    const AVInputFormat* const format = named_input_format(*source_);
    if (source_->kind == Source::Kind::bytes) container_->pb = &bytes_.emplace(source_->bytes, watchdog_).io();
    // A device would wait in its driver, where nothing ends the wait.
    if (source_->kind == Source::Kind::capture) container_->flags |= AVFMT_FLAG_NONBLOCK;
    container_->interrupt_callback.opaque = this;
    container_->interrupt_callback.callback = [](void* self) {
        Input& input = *static_cast<Input*>(self);
        input.note_progress();
        return (input.bytes_ ? input.watchdog_.is_spent() : input.watchdog_.has_fired()) ? 1 : 0;
    };
    AVFormatContext* container = container_.release();
    const int status = avformat_open_input(&container, source_->url.c_str(), format, options.address());
    container_.reset(container);
    if (status < 0) refuse_opening(status);
}

void Input::refuse_opening(int status) {
    const std::string action = "ffmpeg::Reader: cannot open " + source_->name;
    if (bytes_ && bytes_->failure()) std::rethrow_exception(bytes_->failure());
    watchdog_.check<CannotOpen>(action);
    if (status == AVERROR_PROTOCOL_NOT_FOUND) {
        refuse<Unsupported>("{}: this FFmpeg lacks the protocol; see `ffmpeg -protocols`", action);
    }
    if (source_->is_remote() && status != AVERROR_INVALIDDATA) check_file_status<CannotOpen>(status, action);
    if (bytes_ && bytes_->io().bytes_read == 0 && status == AVERROR_INVALIDDATA) {
        refuse<CorruptData>("ffmpeg::Reader: {} is empty", source_->name);
    }
    refuse<CorruptData>("ffmpeg::Reader: {} is not a video file, or its header is damaged or cut off: {}",
                        source_->name, error_text(status));
}

/// RTSP and playlists have no bytes of their own to count, so packets count too.
void Input::note_progress() {
    if (!is_open_ || !container_ || bytes_) return;
    if (container_->pb != nullptr &&
        std::exchange(bytes_seen_, container_->pb->bytes_read) != container_->pb->bytes_read)
        watchdog_.feed();
    for (AVStream* stream : streams_of(*container_)) {
        if ((stream->event_flags & AVSTREAM_EVENT_FLAG_NEW_PACKETS) != 0) watchdog_.feed();
        stream->event_flags &= ~AVSTREAM_EVENT_FLAG_NEW_PACKETS;
    }
}

std::optional<std::int64_t> Input::size() const {
    if (!is_seekable_ || container_->pb == nullptr) return std::nullopt;
    const std::int64_t bytes = avio_size(container_->pb);
    return bytes >= 0 ? std::optional(bytes) : std::nullopt;
}

int Input::read(AVPacket& packet) {
    if (source_->options.stop.stop_requested()) return AVERROR_EXIT;
    watchdog_.feed();
    int status = av_read_frame(container_.get(), &packet);
    // Some demuxers of files answer damage in this way, and for ever.
    while (status == AVERROR(EAGAIN) && source_->is_remote() && !watchdog_.has_fired()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        status = av_read_frame(container_.get(), &packet);
    }
    return status;
}

int Input::seek(int stream, std::int64_t place, int flags) {
    watchdog_.feed();
    return av_seek_frame(container_.get(), stream, place, flags);
}

void Input::check_source(int status) {
    const std::string action = "ffmpeg::Reader: cannot read " + source_->name;
    if (bytes_ && bytes_->failure()) std::rethrow_exception(bytes_->failure());
    watchdog_.check(action);
    if (status == AVERROR(ENOMEM) && source_->is_remote()) check_status(status, action);
    if (!source_->is_remote()) return;
    if (container_->pb != nullptr && container_->pb->error != AVERROR_EOF)
        check_file_status(container_->pb->error, action);
    if (is_network_error(status)) check_file_status(status, action);
    // RTSP's demuxer calls a lost connection the end. A server that has only finished still answers.
    if (status == AVERROR_EOF && is_live_ && container_->iformat->name == std::string_view("rtsp")) {
        watchdog_.feed();
        const int answer = av_read_pause(container_.get());
        watchdog_.check(action);
        if (is_one_of(answer, {-1, AVERROR_EOF})) check_file_status(AVERROR(ECONNRESET), action);
    }
}

}  // namespace rondo::ffmpeg
