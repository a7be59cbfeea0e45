// The Python package: a launch, and a file to batches of normalised tensors, with the opening of the file.

#include "files/clips.hpp"
#include "launch/cases.hpp"
#include "rondo/ffmpeg.hpp"
#include "support/bench.hpp"
#include "support/programs.hpp"

namespace rondo::bench {
namespace {

// batches.py has the same numbers.
constexpr std::size_t frames_in_batch = 16;
constexpr std::size_t network_side = 224;
constexpr const char* network_chain =
    "upright,resize=224x224,convert=rgb_planar_float,normalise=0.485/0.456/0.406:deviation=0.229/0.224/0.225";

struct BatchCase {
    const char* name;
    const char* clip;
    std::size_t gpu_repeats;
    bool uses_nvdec;
};

constexpr BatchCase batch_cases[] = {
    {"python/batches-h264-432p", small_clip, 8, false},
    {"python/batches-nvdec-h264-432p", small_clip, 8, true},
    {"python/batches-h264-4K", large_clip, 8, false},
    {"python/batches-nvdec-h264-4K", large_clip, 8, true},
    {"python/batches-hevc-1080p-10bit", hdr_clip, 4, false},
    {"python/batches-nvdec-hevc-1080p-10bit", hdr_clip, 8, true},
};

Work script_work(const std::string& script, std::vector<std::string> arguments, std::size_t amount,
                 const std::string& unit, const std::shared_ptr<const void>& owner = nullptr) {
    arguments.insert(arguments.begin(), RONDO_BUILT_PYTHON_PATH);
    const auto process = std::make_shared<PythonPeer>(script, arguments);
    return {.run = [process, amount, owner] { expect_frames(process->run(), amount); }, .amount = amount, .unit = unit};
}

Work launches_by(const std::string& who, const char* kernel) {
    return script_work(
        "python/launches.py",
        {who, std::string(source(kernel)), std::to_string(empty_launch::launches), std::to_string(empty_launch::items)},
        empty_launch::launches, "");
}

bool has_any_gpu() {
    return std::ranges::any_of(devices(), [](const DeviceInfo& info) { return info.type == DeviceType::gpu; });
}

std::shared_ptr<LongClip> clip_for(const BatchCase& test, bool can_use_nvdec) {
    if (test.uses_nvdec && !can_use_nvdec) throw Skipped("NVDEC needs CUDA");
    return std::make_shared<LongClip>(test.clip, has_any_gpu() ? test.gpu_repeats : 2);
}

Work batches_by(const std::string& who, const BatchCase& test, bool can_use_nvdec) {
    const auto clip = clip_for(test, can_use_nvdec);
    return script_work("python/batches.py", {who, clip->path(), test.uses_nvdec ? "nvdec" : "software", network_chain},
                       clip->frames(), "frames", clip);
}

std::size_t make_batches(const Queue& queue, const std::string& path, bool uses_nvdec, const video::Chain& chain,
                         const Buffer<float>& tensor) {
    ffmpeg::Pipeline pipeline(ffmpeg::Reader(queue, path, {.on_device = uses_nvdec}), {.held_frames = frames_in_batch});
    std::vector<video::ConstDeviceFrame> batch;
    const ffmpeg::Report report = pipeline.run([&](const ffmpeg::PipelineFrame& frame) {
        batch.push_back(frame.pixels);
        if (batch.size() < frames_in_batch) return;
        chain.run(queue, batch, tensor);
        batch.clear();
    });
    chain.run(queue, batch, tensor);
    queue.finish();
    return report.progress.frames;
}

/// The tensor stays on the device, so on OpenCL it has no download.
Work batches_in_cpp(const BatchCase& test, const Device& device) {
    const auto clip = clip_for(test, device.info().backend == Backend::cuda);
    const auto run = [test, clip, queue = Queue(device), chain = video::Chain::parse(network_chain),
                      tensor = Buffer<float>(device, frames_in_batch * 3 * network_side * network_side)] {
        expect_frames(make_batches(queue, clip->path(), test.uses_nvdec, chain, tensor), clip->frames());
    };
    return {.run = run, .amount = clip->frames(), .unit = "frames"};
}

const Registration python_registration([] {
    add_rondo("python/launch", [](const Device& device) {
        return launches_by(to_string(device.info().backend), "launch/kernels/empty.cl");
    });
    add("python/launch", "cupy", [] { return launches_by("cupy", "launch/kernels/empty.cu"); });

    for (const BatchCase& test : batch_cases) {
        add_rondo(test.name, [test](const Device& device) {
            return batches_by(to_string(device.info().backend), test, device.info().backend == Backend::cuda);
        });
        for (const Backend backend : all_backends()) {
            add(test.name, "c++-" + to_string(backend), [=] { return batches_in_cpp(test, device_for(backend)); });
        }
        for (const char* who : {"opencv", "torchcodec", "torchcodec-threads"}) {
            if (!test.uses_nvdec) add(test.name, who, [=] { return batches_by(who, test, false); });
        }
    }
});

}  // namespace
}  // namespace rondo::bench
