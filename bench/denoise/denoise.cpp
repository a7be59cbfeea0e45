// `denoise` from a file to nowhere, against FFmpeg decoding that file and dropping its frames.
//
// Each run opens the file and ends with its last frame. With a GPU the file is a clip played over and over, so that a
// run is more than its start.

extern "C" {
#include <libavformat/avformat.h>
}

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <stdexcept>

#include "pipeline.hpp"
#include "support/bench.hpp"

namespace rondo::bench {
namespace {

struct DenoiseCase {
    const char* name;
    const char* clip;
    std::size_t clip_frames;
    std::size_t gpu_repeats;
    bool on_device;
};

constexpr DenoiseCase denoise_cases[] = {
    {"denoise/h264-432p", "car-detection.mp4", 377, 20, false},
    {"denoise/h264-720p-444", "cockatoo.mp4", 280, 10, false},
    {"denoise/hevc-1080p-10bit", "hdr10-video-with-sdr-container.mp4", 28, 20, false},
    {"denoise/h264-4K", "portrait_4k60.mp4", 18, 30, false},
    {"denoise/nvdec-hevc-1080p-10bit", "hdr10-video-with-sdr-container.mp4", 28, 20, true},
    {"denoise/nvdec-h264-4K", "portrait_4k60.mp4", 18, 15, true},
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
        const std::size_t repeats = has_gpu ? test.gpu_repeats : 1;
        frames_ = repeats * test.clip_frames;

        path_ = std::filesystem::temp_directory_path() / "rondo-bench-XXXXXX";
        const int descriptor = mkstemp(path_.data());
        expect_success(descriptor);
        close(descriptor);
        write(std::filesystem::path(folder) / test.clip, repeats);
    }
    RepeatedClip(const RepeatedClip&) = delete;
    RepeatedClip& operator=(const RepeatedClip&) = delete;
    ~RepeatedClip() { unlink(path_.c_str()); }

    const std::string& path() const { return path_; }
    std::size_t frames() const { return frames_; }

private:
    void write(const std::filesystem::path& clip, std::size_t repeats) const {
        AVFormatContext* output = nullptr;
        expect_success(avformat_alloc_output_context2(&output, nullptr, "nut", nullptr));
        const std::shared_ptr<AVFormatContext> owner(output, avformat_free_context);
        const VideoInput first(clip);
        AVStream& stream = *avformat_new_stream(output, nullptr);
        expect_success(avcodec_parameters_copy(stream.codecpar, first.stream->codecpar));
        stream.codecpar->codec_tag = 0;
        stream.time_base = first.stream->time_base;
        expect_success(avio_open(&output->pb, ("file:" + path_).c_str(), AVIO_FLAG_WRITE));
        expect_success(avformat_write_header(output, nullptr));
        for (std::int64_t i = 0; i < static_cast<std::int64_t>(repeats); ++i) {
            const VideoInput input(clip);
            while (AVPacket* packet = input.next_packet()) {
                packet->stream_index = 0;
                packet->pts += 2 * i * input.stream->duration;
                packet->dts += 2 * i * input.stream->duration;
                av_packet_rescale_ts(packet, input.stream->time_base, stream.time_base);
                expect_success(av_write_frame(output, packet));
            }
        }
        expect_success(av_write_trailer(output));
        expect_success(avio_closep(&output->pb));
    }

    std::string path_;
    std::size_t frames_ = 0;
};

std::size_t decode_alone(const std::string& path, bool on_device) {
    const VideoInput input(path);
    const auto decoder = owning(avcodec_alloc_context3(input.codec), avcodec_free_context);
    expect_success(avcodec_parameters_to_context(decoder.get(), input.stream->codecpar));
    decoder->thread_count = on_device ? 1 : 0;
    if (on_device) ffmpeg::decode_on_device(*decoder, device_for(Backend::cuda));
    expect_success(avcodec_open2(decoder.get(), input.codec, nullptr));

    const auto frame = owning(av_frame_alloc(), av_frame_free);
    std::size_t frames = 0;
    for (bool has_more = true; has_more;) {
        const AVPacket* packet = input.next_packet();
        has_more = packet != nullptr;
        expect_success(avcodec_send_packet(decoder.get(), packet));
        while (avcodec_receive_frame(decoder.get(), frame.get()) == 0) {
            if ((frame->format == AV_PIX_FMT_CUDA) == on_device) ++frames;
        }
    }
    return frames;
}

std::size_t denoise_to_nowhere(const Queue& queue, const std::string& path, bool on_device) {
    ffmpeg::Reader reader(queue, path, {.on_device = on_device});
    ffmpeg::Writer writer(queue.device(), "/dev/null");
    example::DenoisePipeline pipeline(queue, {}, writer);
    std::size_t frames = 0;
    while (const auto frame = reader.read()) {
        pipeline.add(*frame);
        if (frame->on_device() == on_device) ++frames;
    }
    pipeline.flush();
    writer.finish();
    return frames;
}

/// `process` takes a path, and returns the frames that were decoded where they should be.
template <class Process>
Work work_on_clip(const DenoiseCase& test, Process process) {
    av_log_set_level(AV_LOG_FATAL);
    const auto clip = std::make_shared<RepeatedClip>(test);
    const auto run = [=] {
        const std::size_t frames = process(clip->path());
        if (frames != clip->frames()) throw std::runtime_error(fmt::format("{} frames of {}", frames, clip->frames()));
    };
    return {.run = run, .amount = clip->frames(), .unit = "frames"};
}

const Registration denoise_registration([] {
    for (const DenoiseCase& test : denoise_cases) {
        add_rondo(test.name, [test](const Device& device) {
            if (test.on_device && device.info().backend != Backend::cuda) throw Skipped("NVDEC needs CUDA");
            return work_on_clip(test, [test, queue = Queue(device)](const std::string& path) {
                return denoise_to_nowhere(queue, path, test.on_device);
            });
        });
        add(test.name, test.on_device ? "decoding-cuda" : "decoding", [test] {
            if (test.on_device) device_for(Backend::cuda);
            return work_on_clip(test, [test](const std::string& path) { return decode_alone(path, test.on_device); });
        });
    }
});

}  // namespace
}  // namespace rondo::bench
