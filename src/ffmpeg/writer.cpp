#include "rondo/ffmpeg/writer.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <mutex>
#include <utility>

#include "ffmpeg/encoder.hpp"
#include "ffmpeg/muxer.hpp"
#include "ffmpeg/output_file.hpp"
#include "ffmpeg/read_tags.hpp"
#include "ffmpeg/reader_state.hpp"
#include "ffmpeg/tag_choice.hpp"
#include "ffmpeg/tags.hpp"

namespace rondo::ffmpeg {

namespace {

/// The packets that a Reader has passed, perhaps on another thread.
class Mailbox {
public:
    void put(OwnedPacket packet) {
        const std::lock_guard lock(mutex_);
        packets_.push_back(std::move(packet));
    }

    std::vector<OwnedPacket> take_all() {
        const std::lock_guard lock(mutex_);
        return std::exchange(packets_, {});
    }

private:
    std::mutex mutex_;
    std::vector<OwnedPacket> packets_;
};

/// With a duration and a frame rate. @throws InvalidArgument for numbers that make no sense.
Properties completed(Properties properties) {
    constexpr std::int64_t latest = std::int64_t{1} << 61;
    const AVRational unit = properties.time_base;
    if (!is_positive(unit) || properties.duration < 0 || properties.duration > INT_MAX ||
        properties.timestamp < -latest || properties.timestamp > latest) {
        refuse("Writer::write: a timestamp of {} and a duration of {} in units of {}/{} s are no time",
               properties.timestamp, properties.duration, unit.num, unit.den);
    }
    if (!std::isfinite(properties.orientation.clockwise_degrees)) {
        refuse("Writer::write: {} degrees are no orientation", properties.orientation.clockwise_degrees);
    }
    if (!is_positive(properties.pixel_aspect)) properties.pixel_aspect = {0, 1};
    if (!is_positive(properties.frame_rate)) {
        properties.duration = std::max<std::int64_t>(properties.duration, 1);
        properties.frame_rate = av_inv_q(av_mul_q(unit, {static_cast<int>(properties.duration), 1}));
    }
    if (properties.duration == 0) properties.duration = av_rescale_q(1, av_inv_q(properties.frame_rate), unit);
    return properties;
}

struct FirstFrame {
    Properties properties;
    bool has_alpha = false;
};

/// What a player will find at the start of a file; nothing if FFmpeg cannot read it.
std::optional<FirstFrame> first_frame_of(const Device& device, const std::filesystem::path& path) try {
    Demuxer demuxer(path);
    const OwnedFrame frame = Decoder(demuxer, device, {.threads = 1}, std::nullopt).next();
    if (!frame) return std::nullopt;
    inherit_tags(*frame, demuxer.video());
    return FirstFrame{properties_of(*frame, demuxer, std::nullopt), has_alpha(picture_of(*frame).pixels)};
} catch (const Error&) {
    return std::nullopt;
}

}  // namespace

class Writer::State {
public:
    State(const Device& device, const std::filesystem::path& path, WriterOptions options)
        : device_(device), path_(path), options_(std::move(options)), container_(path, options_.container) {
        check_writer_options(container_, options_);
        file_.emplace(path);
        muxer_.emplace(container_, file_->io(), path, notes_);
    }

    const Container& container() const { return container_; }
    const Notes& notes() const { return notes_; }

    void carry_over(Demuxer& source) {
        check_open("Writer::carry_over");
        if (encoder_ || carried_packets_ || source.has_started()) {
            refuse("Writer::carry_over: call it once, before the first frame is read or written");
        }
        closing_on_failure([&] { muxer_->carry_over(source); });
        carried_packets_ = std::make_shared<Mailbox>();
        source.send_other_packets_to([receiver = std::weak_ptr(carried_packets_)](OwnedPacket packet) {
            if (const auto mailbox = receiver.lock()) mailbox->put(std::move(packet));
        });
    }

    void write(const video::ConstHostFrame& frame, const Properties& given) {
        check_open("Writer::write");
        if (frame.empty()) refuse("Writer::write: the frame has no pixels; download a device frame first");
        const auto [format, properties] = choose_tags(frame.format(), completed(given));
        const Picture picture = picture_of(format);
        const bool is_first = !encoder_;
        if (is_first) encoder_.emplace(device_, choose_encoder(container_, options_, picture, properties), notes_);
        encoder_->check_takes(picture);
        closing_on_failure([&] {
            if (is_first) muxer_->start(encoder_->context(), encoder_->tags());
            encoder_->send(frame.described_as(format), properties, muxer_->place_frame(properties));
            write_packets();
        });
    }

    void finish() {
        check_open("Writer::finish");
        if (!encoder_) refuse("Writer::finish: no frame was written to {}", path_.string());
        closing_on_failure([&] {
            encoder_->send_end();
            write_packets();
            muxer_->finish();
            file_->close();
            note_what_is_lost();
            file_->commit();
        });
        close();
    }

private:
    void check_open(const char* action) const {
        if (!file_) refuse("{}: {} is finished, or has failed; make a new Writer", action, path_.string());
    }

    void close() {
        carried_packets_.reset();
        muxer_.reset();
        encoder_.reset();
        file_.reset();
    }

    template <class Work>
    void closing_on_failure(const Work& work) try {
        work();
    } catch (...) {
        close();
        throw;
    }

    void write_packets() {
        if (carried_packets_) {
            for (const OwnedPacket& packet : carried_packets_->take_all()) muxer_->write_carried(*packet);
        }
        while (const OwnedPacket packet = encoder_->next_packet()) muxer_->write_video(*packet);
    }

    /// What survives depends on the codec, the container and FFmpeg's version, so the file itself is asked.
    void note_what_is_lost() {
        if (file_->temporary().empty() || container_.is_null()) return;
        const std::optional<FirstFrame> stored = first_frame_of(device_, file_->temporary());
        if (!stored) return notes_.add("FFmpeg cannot read the file back without being told its format");
        const double delay = stored->properties.seconds() - muxer_->start_seconds();
        if (std::abs(delay) > 0.001 && !container_.has_no_timestamps()) {
            notes_.add(fmt::format("{} moved the timestamps by {:.3f} s", container_.name(), delay));
        }
        const char* const codec = avcodec_get_name(encoder_->context().codec_id);
        if (encoder_->has_encoded_alpha() && !stored->has_alpha) {
            notes_.add(fmt::format("alpha was dropped: {} in {} does not keep it", codec, container_.name()));
        }
        const std::vector<std::string_view> lost = lost_tags(encoder_->picture(), encoder_->tags(), stored->properties);
        if (lost.empty()) return;
        notes_.add(
            fmt::format("{} in {} does not keep these tags: {}", codec, container_.name(), fmt::join(lost, ", ")));
    }

    Device device_;
    std::filesystem::path path_;
    WriterOptions options_;
    Container container_;
    Notes notes_;
    std::optional<OutputFile> file_;
    std::optional<Encoder> encoder_;
    std::optional<Muxer> muxer_;
    std::shared_ptr<Mailbox> carried_packets_;
};

Writer::Writer(const Device& device, const std::filesystem::path& path, const WriterOptions& options)
    : state_(std::make_shared<State>(device, path, options)) {}

void Writer::carry_over(Reader& source) {
    state_->carry_over(source.state_->demuxer);
}

bool Writer::stores_orientation() const {
    return state_->container().stores_orientation();
}

void Writer::write(const video::ConstHostFrame& frame, const Properties& properties) {
    state_->write(frame, properties);
}

void Writer::finish() {
    state_->finish();
}

const std::vector<std::string>& Writer::notes() const {
    return state_->notes().all();
}

}  // namespace rondo::ffmpeg
