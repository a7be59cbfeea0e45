// Finds what moves in a video, cuts it out for a network, and labels or blurs it. The boxes never leave the device.

#include "command_line.hpp"
#include "embedded_files.hpp"

namespace ffmpeg = rondo::ffmpeg;
namespace video = rondo::video;

namespace {

constexpr std::size_t most_boxes = 16;

/// Stands in for a detector: it compares each frame with the one before, on a coarse grid.
class MotionFinder {
public:
    MotionFinder(const rondo::Queue& queue, int threshold) : queue_(queue), threshold_(threshold) {}

    /// The largest come first.
    video::RegionList find(const video::ConstDeviceFrame& frame) {
        std::swap(now_, before_);
        shrink_.run(queue_, frame, now_);
        video::difference(queue_, now_, std::exchange(is_first_, false) ? now_ : before_, change_);
        queue_.launch(propose_, {grid.width, grid.height}, change_.plane(0).bytes, threshold_, proposals_, scores_);
        video::suppress_overlaps(queue_, {proposals_, scores_}, kept_, {.overlap = 0, .least_score = 4});
        const video::RegionList boxes(kept_.regions, kept_.count);
        shrink_.map_to_input(queue_, frame, boxes, kept_.regions);
        return boxes;
    }

private:
    static constexpr video::FrameFormat grid{video::PixelFormat::rgb, 128, 72};

    rondo::Queue queue_;
    int threshold_;
    rondo::Device device_ = queue_.device();
    video::Chain shrink_ = video::Chain().resize(grid.width, grid.height).convert(grid.pixels);
    rondo::Kernel propose_ =
        rondo::Program(device_, tracking::embedded_files().at("track/propose.cl")).kernel("propose");
    video::DeviceFrame now_ = video::allocate_frame(device_, grid);
    video::DeviceFrame before_ = video::allocate_frame(device_, grid);
    video::DeviceFrame change_{video::FrameLayout::packed(grid), {device_, 3 * grid.width * grid.height}};
    bool is_first_ = true;
    rondo::Buffer<video::Region> proposals_{device_, grid.width * grid.height};
    rondo::Buffer<float> scores_{device_, proposals_.size()};
    video::KeptDetections kept_{.count = {device_, 1}, .regions = {device_, most_boxes}};
};

}  // namespace

int main(int argc, char** argv) {
    std::string input;
    std::string output;
    std::string crops_path;
    bool blurs = false;
    int threshold = 30;
    CLI::App app("Finds what moves in a video, and labels or blurs it.", "track");
    app.add_option("INPUT", input, "Any video file")->required();
    app.add_option("OUTPUT", output, "A video file, of the kind that its extension says")->required();
    app.add_option("--crops", crops_path, "A NumPy file for what is cut out: 16 slots for each frame");
    app.add_flag("--blur", blurs, "Pixelate what moves, in place of labelling it");
    app.add_option("--threshold", threshold, "The least change, in 8-bit steps (default: 30)")
        ->check(CLI::Range(1, 255));

    return example::run(app, argc, argv, [&](const ffmpeg::ReaderOptions& reading) {
        for (const std::string& path : {output, crops_path}) example::check_distinct(input, path);
        example::check_distinct(output, crops_path);
        const rondo::Queue queue(rondo::Device::open());
        const ffmpeg::Reader reader(queue, input, reading);
        ffmpeg::Writer writer(queue.device(), output);
        std::optional<ffmpeg::Writer> array;
        if (!crops_path.empty()) array.emplace(queue.device(), crops_path, ffmpeg::WriterOptions{.container = "npy"});

        MotionFinder finder(queue, threshold);
        const auto upright = video::Chain().upright();
        const auto hide = video::Chain().pixelate(16);
        const auto cut_out = video::Chain().letterbox(64, 64).convert(video::PixelFormat::rgb_planar_float);
        const auto slot = video::FrameLayout::packed({video::PixelFormat::rgb_planar_float, 64, 64});
        const rondo::Buffer<float> tensor(queue.device(), most_boxes * slot.size_bytes() / sizeof(float));
        const std::vector<video::Rgba> palette{{1, 1, 1}, {0, 0, 0}};
        std::vector<std::string> labels(most_boxes);
        for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = fmt::format("motion {}", i + 1);
        std::optional<video::Font> font;

        example::ProgressLine line;
        ffmpeg::Pipeline pipeline(reader, {.progress = line.drawer()});
        ffmpeg::Report report = pipeline.run(writer, [&](ffmpeg::PipelineFrame& frame) {
            const video::DeviceFrame picture = pipeline.scratch_frame(upright.output_format(frame.format()));
            upright.run(queue, frame.pixels, picture);
            frame.pixels = picture;
            const video::RegionList boxes = finder.find(picture);

            queue.fill(tensor, 0);
            cut_out.run(queue, picture, boxes, tensor);  // A network would take `tensor` here, on the device.
            for (std::size_t i = 0; array && i < most_boxes; ++i) {
                const auto bytes = tensor.as<std::uint8_t>().slice(i * slot.size_bytes(), slot.size_bytes());
                array->write(queue, video::DeviceFrame(slot, bytes), {});
            }

            if (blurs) return hide.run_in_place(queue, picture, boxes);
            const std::size_t size = std::clamp<std::size_t>(picture.height() / 40, 12, 200);
            if (!font) font.emplace(size);
            draw_boxes(queue, picture, boxes,
                       {.thickness = static_cast<float>(size) / 6, .palette = palette, .labels = labels, .font = font});
        });
        if (array) ffmpeg::finish(*array, report);
        line.finish(report, queue.device());
        return report;
    });
}
