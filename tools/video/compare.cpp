#include <chrono>
#include <cmath>

#include "files/video_program.hpp"
#include "video/commands.hpp"
#include "video/head_start.hpp"
#include "video/json.hpp"

namespace rondo::tool {

namespace {

/// One of the two videos.
class Side {
public:
    Side(const Queue& queue, const std::string& name, const Reading& reading)
        : reader_(open_input(queue, name, reading)), pipeline_(reader_, {.from = reading.from, .to = reading.to}) {}

    /// Nothing at the end, or where the source fails after its first frame.
    std::optional<ffmpeg::PipelineFrame> next() {
        try {
            std::optional<ffmpeg::PipelineFrame> frame = pipeline_.next();
            if (!frame && frames_ == 0) throw CorruptData(name() + " has no frames to compare");
            frames_ += frame ? 1 : 0;
            return frame;
        } catch (const Error& error) {
            const bool is_of_source = dynamic_cast<const CorruptData*>(&error) != nullptr ||
                                      dynamic_cast<const FileError*>(&error) != nullptr;
            if (frames_ == 0 || !is_of_source) throw;
            problem_ = error.what();
            return std::nullopt;
        }
    }

    const ffmpeg::Reader& reader() const { return reader_; }
    const ffmpeg::Pipeline& pipeline() const { return pipeline_; }
    const std::string& name() const { return reader_.info().name; }
    std::size_t frames() const { return frames_; }
    const std::string& problem() const { return problem_; }

private:
    ffmpeg::Reader reader_;
    ffmpeg::Pipeline pipeline_;
    std::size_t frames_ = 0;
    std::string problem_;
};

/// Brings two frames to one format: the first one's, as far as the measures take it.
class Matcher {
public:
    void match(const Side& first, ffmpeg::PipelineFrame& a, const Side& second, ffmpeg::PipelineFrame& b) {
        if (const std::pair formats(a.format(), b.format()); formats != formats_) {
            plan(first, a.format(), second, b.format());
            formats_ = formats;
        }
        if (for_first_) first.pipeline().apply(*for_first_, a);
        if (for_second_) second.pipeline().apply(*for_second_, b);
        b.pixels = b.pixels.described_as(a.format());
    }

private:
    void plan(const Side& first, video::FrameFormat a, const Side& second, video::FrameFormat b) {
        for_first_ = for_second_ = std::nullopt;
        const auto add = [](std::optional<video::Chain>& chain, video::FrameFormat& format, const auto& stage) {
            format = stage(video::Chain()).output_format(format);
            chain = stage(chain.value_or(video::Chain()));
        };
        const auto upright = [](const video::Chain& chain) { return chain.upright(); };
        if (a.orientation.mirrored != b.orientation.mirrored ||
            a.orientation.clockwise_degrees != b.orientation.clockwise_degrees) {
            add(for_first_, a, upright);
            add(for_second_, b, upright);
        }
        // A Writer rounds an odd size to an even one, and the height of interlaced 4:2:0 to a multiple of four.
        const video::Rectangle common{0, 0, std::min(a.width, b.width), std::min(a.height, b.height)};
        if (std::max(a.width, b.width) > common.width + 1 || std::max(a.height, b.height) > common.height + 2) {
            throw CorruptData(fmt::format("{} is {}x{}, but {} is {}x{}; resize one of them with `rondo video`",
                                          first.name(), a.width, a.height, second.name(), b.width, b.height));
        }
        const auto crop = [&](const video::Chain& chain) { return chain.crop(common); };
        if (a.width != common.width || a.height != common.height) add(for_first_, a, crop);
        if (b.width != common.width || b.height != common.height) add(for_second_, b, crop);
        if (!pixel_info(a.pixels).has_integers()) {
            add(for_first_, a, [](const video::Chain& chain) {
                return chain.convert(video::PixelFormat::rgb48, video::ConvertOptions{.keeps_transfer = true});
            });
        }
        if (have_same_samples(a, b)) return;
        add(for_second_, b, [&](const video::Chain& chain) { return chain.convert(a.pixels, a.colour); });
    }

    static bool have_same_samples(const video::FrameFormat& a, const video::FrameFormat& b) {
        const auto is_hdr = [](const video::FrameFormat& format) {
            return format.colour.transfer == video::Transfer::pq || format.colour.transfer == video::Transfer::hlg;
        };
        const bool has_one_light = a.colour.transfer == b.colour.transfer || (!is_hdr(a) && !is_hdr(b));
        return a.pixels == b.pixels && a.colour.matrix == b.colour.matrix && a.colour.range == b.colour.range &&
               has_one_light;
    }

    std::optional<std::pair<video::FrameFormat, video::FrameFormat>> formats_;
    std::optional<video::Chain> for_first_;
    std::optional<video::Chain> for_second_;
};

double decibels_of(double relative_error) {
    return -10 * std::log10(relative_error);
}

/// Sums over frames. Squared errors are relative to the peak's square.
struct Totals {
    std::size_t frames = 0;
    double error = 0;
    double worst_error = 0;
    std::size_t worst_frame = 0;
    std::optional<double> similarity = 0;  ///< Nothing if a frame is too small for it.
    std::vector<Json> each;

    void add(const Queue& queue, const ffmpeg::PipelineFrame& a, const ffmpeg::PipelineFrame& b, bool lists,
             bool as_json) {
        constexpr std::size_t ssim_window = 8;
        const video::FrameFormat& format = a.format();
        const video::PixelInfo& info = pixel_info(format.pixels);
        const double peak = std::exp2(info.bits) - 1;
        const double own_error = video::mean_squared_error(queue, a.pixels, b.pixels).overall / (peak * peak);
        const std::size_t smallest = info.component_count > 1 ? 1 : 0;
        std::optional<double> own_similarity;
        if (std::min(format.component_width(smallest), format.component_height(smallest)) >= ssim_window) {
            own_similarity = video::ssim(queue, a.pixels, b.pixels).overall;
        }
        if (own_error > worst_error || frames == 0)
            std::tie(worst_error, worst_frame) = std::pair(own_error, a.number());
        ++frames;
        error += own_error;
        similarity = similarity && own_similarity ? std::optional(*similarity + *own_similarity) : std::nullopt;
        if (lists && as_json) {
            each.push_back(
                Json::object({{"frame", a.number()}, {"psnr", decibels_of(own_error)}, {"ssim", own_similarity}}));
        } else if (lists) {
            fmt::print("{} {:.3f} {:.6f}\n", a.number(), decibels_of(own_error), own_similarity.value_or(NAN));
        }
    }

    double psnr() const { return decibels_of(error / static_cast<double>(frames)); }
    std::optional<double> ssim() const {
        return similarity ? std::optional(*similarity / static_cast<double>(frames)) : std::nullopt;
    }
};

}  // namespace

ExitStatus run_compare(const CompareRequest& request, const Reading& reading) {
    files::end_at_signals(ffmpeg::remove_unfinished_files);
    if (request.first == "-" && request.second == "-")
        throw InvalidArgument("only one of the two can be standard input");
    const Queue queue(Device::open());
    HeadStart head_start(queue.device(), {request.first, request.second}, reading);
    head_start.add([](const Queue& own, const video::FrameFormat& format) {
        const video::DeviceFrame frame = blank_frame(own, format);
        video::mean_squared_error(own, frame, frame);
        video::ssim(own, frame, frame);
    });
    Side first(queue, request.first, reading);
    Side second(queue, request.second, reading);

    files::ProgressLine line;
    const bool shows_progress = reading.shows_progress() && !request.lists_frames && isatty(STDERR_FILENO) != 0;
    const auto start = std::chrono::steady_clock::now();
    Matcher matcher;
    Totals totals;
    auto a = first.next();
    auto b = second.next();
    for (; a && b; a = first.next(), b = second.next()) {
        matcher.match(first, *a, second, *b);
        totals.add(queue, *a, *b, request.lists_frames, reading.prints_json);
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
        if (shows_progress) line.draw({totals.frames, first.reader().expected_frames(), elapsed.count()});
    }
    while (a) a = first.next();
    while (b) b = second.next();
    line.clear();

    std::string problem = first.problem().empty() ? second.problem() : first.problem();
    if (problem.empty() && first.frames() != second.frames()) {
        problem = fmt::format("{} has {} frames and {} has {}, so only the first {} were compared", first.name(),
                              first.frames(), second.name(), second.frames(), totals.frames);
    }
    if (reading.prints_json) {
        Json::Members result{{"frames", totals.frames},
                             {"frames_of_each", Json::array({first.frames(), second.frames()})},
                             {"identical", totals.error == 0 && problem.empty()},
                             {"psnr", totals.psnr()},
                             {"ssim", totals.ssim()},
                             {"lowest_psnr", decibels_of(totals.worst_error)},
                             {"lowest_psnr_frame", totals.worst_frame},
                             {"complete", problem.empty()},
                             {"problem", Json::unless_empty(problem)}};
        if (request.lists_frames) result.emplace_back("each_frame", Json::array(totals.each));
        fmt::print("{}\n", Json::object(result).text());
    } else {
        fmt::print("frames  {}\nPSNR    {:.3f} dB (lowest: {:.3f} dB, frame {})\n", totals.frames, totals.psnr(),
                   decibels_of(totals.worst_error), totals.worst_frame);
        if (totals.ssim()) fmt::print("SSIM    {:.6f}\n", *totals.ssim());
    }
    return files::tell_outcome("rondo", {.problem = problem}) ? success : incomplete;
}

}  // namespace rondo::tool
