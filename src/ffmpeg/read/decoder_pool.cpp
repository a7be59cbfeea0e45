#include "rondo/ffmpeg/decoder_pool.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <array>
#include <map>
#include <mutex>
#include <optional>

#include "ffmpeg/formats.hpp"
#include "ffmpeg/read/decoder_choice.hpp"
#include "ffmpeg/versions.hpp"
#include "rondo/host_pool.hpp"

namespace rondo::ffmpeg {

namespace {

constexpr std::size_t plane_alignment = 64;
/// Decoders read a vector's length past a plane.
constexpr std::size_t plane_padding = 128;
/// A damaged header can ask for any size, so beyond this, frames are allocated only as they are needed.
constexpr std::size_t most_reserved_bytes = std::size_t{1} << 30;

struct DecoderLayout {
    std::array<int, 4> line_sizes{};
    std::array<std::size_t, 4> offsets{};
    std::size_t size = 0;
};

/// Has the line sizes of FFmpeg's own frames, since some decoders take no change of them in a stream.
DecoderLayout layout_for(AVCodecContext& decoder, const AVFrame& frame) {
    const char* const action = "laying out a frame";
    const auto format = static_cast<AVPixelFormat>(frame.format);
    int width = frame.width;
    int height = frame.height;
    std::array<int, AV_NUM_DATA_POINTERS> alignments{};
    avcodec_align_dimensions2(&decoder, &width, &height, alignments.data());

    // The width is rounded up, not each line size: decoders count on the ratio between them.
    DecoderLayout layout;
    const auto is_multiple = [](int size, int alignment) { return size % alignment == 0; };
    for (int unit = 1;; unit *= 2) {
        check_status(av_image_fill_linesizes(layout.line_sizes.data(), format, FFALIGN(width, unit)), action);
        if (std::equal(layout.line_sizes.begin(), layout.line_sizes.end(), alignments.begin(), is_multiple)) break;
    }

    std::array<std::ptrdiff_t, 4> pitches{};
    std::ranges::copy(layout.line_sizes, pitches.begin());
    std::array<std::size_t, 4> sizes{};
    check_status(av_image_fill_plane_sizes(sizes.data(), format, height, pitches.data()), action);
    for (std::size_t i = 0; i < sizes.size() && sizes[i] != 0; ++i) {
        layout.offsets[i] = layout.size;
        layout.size += FFALIGN(sizes[i] + plane_padding, plane_alignment);
    }
    return layout;
}

/// References, frames that wait for their turn, and those being decoded.
std::size_t frames_in_decoder(const AVCodecContext& decoder) {
    int references = 3;
    if (decoder.codec_id == AV_CODEC_ID_H264) references = decoder.refs + 1;
    if (is_one_of(decoder.codec_id, {AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9})) references = 9;
    const int threads = (decoder.active_thread_type & FF_THREAD_FRAME) != 0 ? decoder.thread_count : 1;
    const int frames = references + decoder.has_b_frames + threads + 1;
    return static_cast<std::size_t>(frames);
}

bool takes_our_memory(const AVCodecContext& decoder, const AVFrame& frame) {
    return decoder.codec_type == AVMEDIA_TYPE_VIDEO && (decoder.codec->capabilities & AV_CODEC_CAP_DR1) != 0 &&
           decoder.hw_frames_ctx == nullptr && pixel_format(static_cast<AVPixelFormat>(frame.format)).has_value();
}

/// Unless the data are damaged. The others, such as those for screen recordings, count on zeros.
bool writes_whole_frames(AVCodecID id) {
    return is_common_predictive(id) || is_one_of(id, {AV_CODEC_ID_MJPEG, AV_CODEC_ID_PRORES, AV_CODEC_ID_DNXHD});
}

AVBufferRef* buffer_that_holds(HostView<std::uint8_t> memory) {
    auto holder = std::make_unique<HostView<std::uint8_t>>(std::move(memory));
    const auto drop = [](void* view, std::uint8_t*) { delete static_cast<HostView<std::uint8_t>*>(view); };
    AVBufferRef* buffer = allocated(av_buffer_create(holder->data(), holder->size(), drop, holder.get(), 0));
    static_cast<void>(holder.release());
    return buffer;
}

}  // namespace

class DecoderPool::State {
public:
    State(const Device& device, std::size_t held_frames) : device_(device), held_frames_(held_frames) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        const std::lock_guard lock(directory().mutex);
        directory().pools.erase(key_);
    }

    static std::shared_ptr<State> make(const Device& device, std::size_t held_frames) {
        auto state = std::make_shared<State>(device, held_frames);
        const std::lock_guard lock(directory().mutex);
        state->key_ = ++directory().last_key;
        directory().pools.emplace(state->key_, state);
        return state;
    }

    void attach(AVCodecContext& decoder) {
        const std::lock_guard lock(mutex_);
        last_users_.clear();
        decoder.opaque = reinterpret_cast<void*>(key_);
        decoder.get_buffer2 = [](AVCodecContext* caller, AVFrame* frame, int flags) {
            const std::shared_ptr<State> state = find(reinterpret_cast<std::uintptr_t>(caller->opaque));
            return state ? state->get_buffer(*caller, *frame, flags)
                         : avcodec_default_get_buffer2(caller, frame, flags);
        };
        declare_callbacks_thread_safe(decoder);
    }

    int get_buffer(AVCodecContext& decoder, AVFrame& frame, int flags) noexcept try {
        if (!takes_our_memory(decoder, frame)) return avcodec_default_get_buffer2(&decoder, &frame, flags);
        const DecoderLayout layout = layout_for(decoder, frame);
        const HostView<std::uint8_t> memory = pool_for(decoder, layout.size).acquire();
        // What a decoder leaves unwritten must show neither old heap nor another video.
        if (!was_last_for(decoder, memory.data()) || !writes_whole_frames(decoder.codec_id))
            std::ranges::fill(memory, 0);
        frame.buf[0] = buffer_that_holds(memory);
        for (std::size_t i = 0; i < layout.offsets.size(); ++i) {
            frame.data[i] = layout.line_sizes[i] != 0 ? frame.buf[0]->data + layout.offsets[i] : nullptr;
            frame.linesize[i] = layout.line_sizes[i];
        }
        frame.extended_data = frame.data;
        return 0;
    } catch (const std::exception&) {
        return AVERROR(ENOMEM);
    }

    std::size_t allocated() {
        const std::lock_guard lock(mutex_);
        return pool_ ? pool_->allocated() : 0;
    }

private:
    /// A decoder's `opaque` is a key to this, not a pointer, so that the decoder may outlive its pool.
    struct Directory {
        std::mutex mutex;
        std::map<std::uintptr_t, std::weak_ptr<State>> pools;
        std::uintptr_t last_key = 0;
    };

    static Directory& directory() {
        static Directory& instance = *new Directory;
        return instance;
    }

    static std::shared_ptr<State> find(std::uintptr_t key) {
        const std::lock_guard lock(directory().mutex);
        const auto entry = directory().pools.find(key);
        return entry != directory().pools.end() ? entry->second.lock() : nullptr;
    }

    /// Somewhat smaller frames stay in the pool that there is, since a stream that adapts its size soon goes back.
    HostPool<std::uint8_t> pool_for(const AVCodecContext& decoder, std::size_t size) {
        const std::lock_guard lock(mutex_);
        if (!pool_ || size > pool_->frame_size() || size < pool_->frame_size() / 8) {
            const std::size_t most = most_reserved_bytes / size;
            const std::size_t reserve = std::min(frames_in_decoder(decoder) + std::min(held_frames_, most), most);
            pool_.emplace(device_, size, HostPoolOptions{.alignment = plane_alignment, .reserve = reserve});
            last_users_.clear();
        }
        return *pool_;
    }

    /// Whether the memory holds an earlier frame of this decoder's. Its threads have contexts of their own.
    bool was_last_for(const AVCodecContext& decoder, const void* memory) {
        const std::lock_guard lock(mutex_);
        const void* const user = decoder.opaque != nullptr ? decoder.opaque : &decoder;
        return std::exchange(last_users_[memory], user) == user;
    }

    const Device device_;
    const std::size_t held_frames_;
    std::uintptr_t key_ = 0;
    std::mutex mutex_;
    std::optional<HostPool<std::uint8_t>> pool_;
    std::map<const void*, const void*> last_users_;
};

DecoderPool::DecoderPool(const Device& device, std::size_t held_frames) : state_(State::make(device, held_frames)) {}

void DecoderPool::attach(AVCodecContext& decoder) const {
    if (avcodec_is_open(&decoder) != 0) refuse("DecoderPool::attach: the decoder is open; attach before avcodec_open2");
    if (decoder.opaque != nullptr || decoder.get_buffer2 != avcodec_default_get_buffer2) {
        refuse("DecoderPool::attach: the decoder's opaque or get_buffer2 is in use; call get_buffer from your own");
    }
    state_->attach(decoder);
}

int DecoderPool::get_buffer(AVCodecContext& decoder, AVFrame& frame, int flags) const noexcept {
    return state_->get_buffer(decoder, frame, flags);
}

std::size_t DecoderPool::allocated() const {
    return state_->allocated();
}

}  // namespace rondo::ffmpeg
