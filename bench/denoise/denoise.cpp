// `denoise` from a file to nowhere, against FFmpeg decoding that file and dropping its frames.
//
// The file is a clip played over and over. A run goes from its frame 32 to its end, so it leaves out the start, where
// both sides open the file and allocate. The `start` cases time just that.

extern "C" {
#include <libavformat/avformat.h>
}

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>

#include "pipeline.hpp"
#include "read_ahead.hpp"
#include "support/bench.hpp"

namespace rondo::bench {
namespace {

constexpr std::size_t starting_frames = 32;

struct DenoiseCase {
    const char* name;
    const char* clip;
    std::int64_t gpu_repeats;  ///< Without a GPU, the clip is played only as often as needed.
    bool on_device = false;
    bool times_start = false;
};

constexpr DenoiseCase denoise_cases[] = {
    {"denoise/h264-4K", "portrait_4k60.mp4", 12},
    {"denoise/hevc-1080p-10bit", "hdr10-video-with-sdr-container.mp4", 9},
    {"denoise/h264-432p", "car-detection.mp4", 10},
    {"denoise/nvdec-h264-4K", "portrait_4k60.mp4", 8, true},
    {"denoise/nvdec-hevc-1080p-10bit", "hdr10-video-with-sdr-container.mp4", 16, true},
    {"denoise/start-h264-4K", "portrait_4k60.mp4", 4, false, true},
};

void expect_success(int status) {
    if (status < 0) throw std::runtime_error(fmt::format("FFmpeg failed with status {}", status));
}

/// Owns one of FFmpeg's objects.
template <class T>
std::shared_ptr<T> owning(T* object, void (*free)(T**)) {
    return {object, [free](T* held) { free(&held); }};
}

struct VideoInput {
    explicit VideoInput(const std::filesystem::path& path) {
        AVFormatContext* opened = nullptr;
        expect_success(avformat_open_input(&opened, ("file:" + path.string()).c_str(), nullptr, nullptr));
        file = owning(opened, avformat_close_input);
        expect_success(avformat_find_stream_info(opened, nullptr));
        const int index = av_find_best_stream(opened, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
        expect_success(index);
        stream = opened->streams[index];
    }

    /// Null at the end.
    AVPacket* next_packet() const {
        do {
            av_packet_unref(packet.get());
            if (av_read_frame(file.get(), packet.get()) < 0) return nullptr;
        } while (packet->stream_index != stream->index);
        return packet.get();
    }

    std::shared_ptr<AVFormatContext> file;
    AVStream* stream = nullptr;
    const AVCodec* codec = nullptr;
    std::shared_ptr<AVPacket> packet = owning(av_packet_alloc(), av_packet_free);
};

/// A temporary file of a clip's packets, several times over.
class RepeatedClip {
public:
    explicit RepeatedClip(const DenoiseCase& test) {
        const char* folder = std::getenv("RONDO_CLIPS_DIR");
        if (folder == nullptr) throw Skipped("RONDO_CLIPS_DIR does not name the folder of clips");
        const bool has_gpu =
            std::ranges::any_of(devices(), [](const auto& info) { return info.type == DeviceType::gpu; });

        path_ = std::filesystem::temp_directory_path() / "rondo-bench-XXXXXX";
        const int descriptor = mkstemp(path_.data());
        expect_success(descriptor);
        close(descriptor);
        write(std::filesystem::path(folder) / test.clip, has_gpu ? test.gpu_repeats : 1);
    }
    RepeatedClip(const RepeatedClip&) = delete;
    RepeatedClip& operator=(const RepeatedClip&) = delete;
    ~RepeatedClip() { unlink(path_.c_str()); }

    const std::string& path() const { return path_; }
    std::size_t frames() const { return frames_; }

private:
    void write(const std::filesystem::path& clip, std::int64_t repeats) {
        AVFormatContext* output = nullptr;
        expect_success(avformat_alloc_output_context2(&output, nullptr, "nut", nullptr));
        const std::shared_ptr<AVFormatContext> owner(output, avformat_free_context);
        const VideoInput input(clip);
        AVStream& stream = *avformat_new_stream(output, nullptr);
        expect_success(avcodec_parameters_copy(stream.codecpar, input.stream->codecpar));
        stream.codecpar->codec_tag = 0;
        stream.time_base = input.stream->time_base;
        expect_success(avio_open(&output->pb, ("file:" + path_).c_str(), AVIO_FLAG_WRITE));
        expect_success(avformat_write_header(output, nullptr));
        std::vector<std::shared_ptr<AVPacket>> packets;
        while (const AVPacket* packet = input.next_packet()) {
            packets.push_back(owning(av_packet_clone(packet), av_packet_free));
        }
        for (std::int64_t i = 0; i < repeats || frames_ < 2 * starting_frames; ++i) {
            for (const auto& original : packets) {
                const auto packet = owning(av_packet_clone(original.get()), av_packet_free);
                packet->stream_index = 0;
                packet->pts += 2 * i * input.stream->duration;
                packet->dts += 2 * i * input.stream->duration;
                av_packet_rescale_ts(packet.get(), input.stream->time_base, stream.time_base);
                expect_success(av_write_frame(output, packet.get()));
                ++frames_;
            }
        }
        expect_success(av_write_trailer(output));
        expect_success(avio_closep(&output->pb));
    }

    std::string path_;
    std::size_t frames_ = 0;
};

void expect_place(bool is_on_device, bool should_be) {
    if (is_on_device != should_be) throw std::runtime_error("NVDEC did not decode a frame");
}

class DecodingAlone {
public:
    DecodingAlone(const std::string& path, bool on_device) : input_(path), on_device_(on_device) {
        expect_success(avcodec_parameters_to_context(decoder_.get(), input_.stream->codecpar));
        decoder_->thread_count = on_device ? 1 : 0;
        if (on_device) ffmpeg::decode_on_device(*decoder_, device_for(Backend::cuda));
        expect_success(avcodec_open2(decoder_.get(), input_.codec, nullptr));
    }

    /// Takes a frame; false at the end.
    bool step() {
        int status = 0;
        while ((status = avcodec_receive_frame(decoder_.get(), frame_.get())) == AVERROR(EAGAIN)) {
            expect_success(avcodec_send_packet(decoder_.get(), input_.next_packet()));
        }
        if (status == 0) expect_place(frame_->format == AV_PIX_FMT_CUDA, on_device_);
        return status == 0;
    }

private:
    VideoInput input_;
    bool on_device_;
    std::shared_ptr<AVCodecContext> decoder_ = owning(avcodec_alloc_context3(input_.codec), avcodec_free_context);
    std::shared_ptr<AVFrame> frame_ = owning(av_frame_alloc(), av_frame_free);
};

class DenoisingToNowhere {
public:
    DenoisingToNowhere(const std::string& path, bool on_device, const Queue& queue)
        : on_device_(on_device),
          frames_(ffmpeg::Reader(queue, path, {.on_device = on_device})),
          writer_(queue.device(), "/dev/null"),
          pipeline_(queue, {}, writer_) {}

    bool step() {
        if (const auto frame = frames_.read()) {
            expect_place(frame->on_device(), on_device_);
            pipeline_.add(*frame);
            return true;
        }
        pipeline_.flush();
        writer_.finish();
        return false;
    }

private:
    bool on_device_;
    example::ReadAhead frames_;
    ffmpeg::Writer writer_;
    example::DenoisePipeline pipeline_;
};

template <class Side, class... Extras>
Work work_on_clip(const DenoiseCase& test, const Extras&... extras) {
    av_log_set_level(AV_LOG_FATAL);
    const auto clip = std::make_shared<RepeatedClip>(test);
    const auto side = std::make_shared<std::optional<Side>>();
    const auto start = [=] {
        side->emplace(clip->path(), test.on_device, extras...);
        for (std::size_t i = 0; i < starting_frames; ++i) (*side)->step();
    };
    if (test.times_start) return {.run = start, .reset = [side] { side->reset(); }};

    const auto run = [=] {
        std::size_t frames = starting_frames;
        while ((*side)->step()) ++frames;
        if (frames != clip->frames()) throw std::runtime_error(fmt::format("{} frames of {}", frames, clip->frames()));
    };
    return {.run = run, .amount = clip->frames() - starting_frames, .unit = "frames", .reset = start};
}

const Registration denoise_registration([] {
    for (const DenoiseCase& test : denoise_cases) {
        add_rondo(test.name, [test](const Device& device) {
            if (test.on_device && device.info().backend != Backend::cuda) throw Skipped("NVDEC needs CUDA");
            return work_on_clip<DenoisingToNowhere>(test, Queue(device));
        });
        add(test.name, test.on_device ? "decoding-cuda" : "decoding",
            [test] { return work_on_clip<DecodingAlone>(test); });
    }
});

}  // namespace
}  // namespace rondo::bench
