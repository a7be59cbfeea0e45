#include "rondo/ffmpeg/pipeline.hpp"

#include "ffmpeg/av.hpp"
#include "ffmpeg/deinterlace_stage.hpp"
#include "ffmpeg/leased_frame.hpp"
#include "ffmpeg/read_ahead.hpp"
#include "rondo/video/frame_ring.hpp"
#include "rondo/video/transfer.hpp"

namespace rondo::ffmpeg {

namespace {

constexpr std::size_t most_held_frames = 1024;
/// More of NVDEC's own surfaces than this would leave its decoder too few.
constexpr std::size_t most_held_surfaces = 2;
/// A time that was printed with six decimals still names its frame.
constexpr double end_tolerance = 1e-6;

PipelineOptions checked(PipelineOptions options) {
    if (options.held_frames == 0 || options.held_frames > most_held_frames) {
        refuse("ffmpeg::Pipeline: held_frames is {}, but must be from 1 to {}", options.held_frames, most_held_frames);
    }
    const double from = options.from.value_or(0);
    if (!(from >= 0) || !(options.to.value_or(HUGE_VAL) > from)) {
        refuse("ffmpeg::Pipeline: nothing lies from {} s to {} s; the start must be 0 or later, and before the end",
               from, options.to.value_or(HUGE_VAL));
    }
    return options;
}

/// Whether the whole picture is still there, the same way round.
bool only_scales(const video::Chain& chain, const video::FrameFormat& before, const video::FrameFormat& after) {
    if (!chain.has_mapping()) return false;
    const video::Mapping mapping = chain.mapping(before);
    const video::Point corner =
        mapping.to_output({static_cast<double>(before.width), static_cast<double>(before.height)});
    return !mapping.warp && !mapping.swaps_axes && mapping.offset == video::Point{} &&
           std::hypot(corner.x - static_cast<double>(after.width), corner.y - static_cast<double>(after.height)) < 0.01;
}

/// Keeps a problem that the report has already.
void add_losses(Report& report, const Losses& losses) {
    report.losses = losses;
    if (!losses.any() || !report.problem.empty()) return;
    const std::string counts = to_string(losses);
    const std::string start = fmt::format("{} gave {} frames", report.source, report.progress.frames);
    if (losses.damage.empty()) {
        report.problem = fmt::format("{}, with {}", start, counts);
    } else {
        report.problem = fmt::format("{}, but {}{}", start, losses.damage, counts.empty() ? "" : " (" + counts + ")");
    }
}

double seconds_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

void finish(Writer& writer, Report& report) {
    const auto start = std::chrono::steady_clock::now();
    const std::filesystem::path wanted = writer.path();
    report.is_complete() ? writer.finish() : writer.rescue();
    report.progress.elapsed_seconds += seconds_since(start);
    if (writer.losses().any()) add_losses(report, writer.losses());
    report.path = writer.path();
    report.notes = writer.notes();
    if (report.is_complete()) return;
    const std::string spared = report.path != wanted ? wanted.string() + " stays as it was, and " : "";
    report.problem += fmt::format("; {}what could be read is in {}", spared, report.path.string());
}

class Pipeline::State {
public:
    State(const Reader& reader, const PipelineOptions& options) : reader_(reader), options_(checked(options)) {
        if (options.window) windows_.emplace(queue(), *options.window);
        if (options.deinterlace) {
            deinterlacing_.emplace(queue(), *options.deinterlace, options.from.value_or(-HUGE_VAL) + end_tolerance,
                                   options.to.value_or(HUGE_VAL) - end_tolerance);
        }
    }

    const Queue& queue() const { return reader_.queue(); }

    std::optional<PipelineFrame> next() {
        while (ready_.empty() && !has_ended_) take_frame();
        if (ready_.empty()) {
            if (ending_) std::rethrow_exception(ending_);
            return std::nullopt;
        }
        PipelineFrame frame = std::move(ready_.front());
        ready_.pop_front();
        return frame;
    }

    Report run(const Work& work, std::size_t most_frames) {
        const auto start = std::chrono::steady_clock::now();
        Report report{.source = reader_.info().name,
                      .progress = {.expected_frames = std::min(expected_frames() * frames_for_each(), most_frames)}};
        Progress& progress = report.progress;
        while (progress.frames < most_frames) {
            std::optional<PipelineFrame> frame = next_or_problem(report);
            if (!frame) break;
            work(*frame);
            if (progress.frames++ == 0) report.format = frame->format();
            progress.elapsed_seconds = seconds_since(start);
            if (options_.progress) options_.progress(progress);
        }
        frames_.reset();
        has_ended_ = true;
        if (progress.frames == 0) refuse_empty_source();
        queue().finish();
        progress.elapsed_seconds = seconds_since(start);
        add_losses(report, reader_.losses());
        return report;
    }

    Report run(Writer& writer, const Work& work) {
        if (options_.carries_over && !writer.has_carried_over()) writer.carry_over(reader_);
        if (writer.writes_pictures() && !deinterlacing_) deinterlacing_.emplace(queue(), Deinterlacing{});
        if (options_.to) writer.end_sound_at(*options_.to);
        const auto work_and_write = [&](PipelineFrame& frame) {
            if (work) work(frame);
            writer.write(queue(), frame.pixels, frame.properties);
        };
        Report report = run(work_and_write, writer.is_one_picture() ? 1 : SIZE_MAX);
        finish(writer, report);
        return report;
    }

private:
    std::size_t frames_for_each() const { return options_.deinterlace && options_.deinterlace->at_field_rate ? 2 : 1; }

    std::size_t expected_frames() const {
        const std::size_t all = reader_.expected_frames();
        const SourceInfo& info = reader_.info();
        if ((!options_.from && !options_.to) || !is_positive(info.frame_rate)) return all;
        const double rate = av_q2d(info.frame_rate);
        const double end =
            std::min(options_.to.value_or(HUGE_VAL) * rate, all > 0 ? static_cast<double>(all) : HUGE_VAL);
        return end < 1e15 ? static_cast<std::size_t>(std::max(std::round(end - options_.from.value_or(0) * rate), 0.0))
                          : 0;
    }

    std::optional<PipelineFrame> next_or_problem(Report& report) {
        const bool has_frames = report.progress.frames > 0;
        try {
            return next();
        } catch (const CorruptData&) {
            if (!has_frames || !reader_.losses().any()) throw;
        } catch (const FileError& error) {
            if (!has_frames) throw;
            report.problem = fmt::format("{}, after {} frames", error.what(), report.progress.frames);
        } catch (const Cancelled&) {
            if (!has_frames || !reader_.info().is_live) throw;
            report.problem = fmt::format("{} was stopped after {} frames", reader_.info().name, report.progress.frames);
        }
        return std::nullopt;
    }

    [[noreturn]] void refuse_empty_source() const {
        const std::string& name = reader_.info().name;
        if (!options_.from && !options_.to)
            refuse<CorruptData>("ffmpeg::Pipeline: the video of {} has no frames", name);
        refuse("ffmpeg::Pipeline: {} has no frame from {} s {}", name, options_.from.value_or(0),
               options_.to ? fmt::format("to {} s", *options_.to) : "on");
    }

    /// Moves one frame on, since a push to the windows ends the use of those that are ready.
    void take_frame() {
        if (deinterlacing_ && deinterlacing_->has_frame()) {
            PipelineFrame frame = deinterlacing_->take();
            deliver(frame.pixels, std::move(frame.properties));
        } else if (has_read_all_) {
            has_ended_ = true;
            if (windows_) deliver(windows_->flush());
        } else if (std::optional<DecodedFrame> frame = read(); !frame) {
            has_read_all_ = true;
            if (deinterlacing_) deinterlacing_->end();
        } else if (deinterlacing_ && deinterlacing_->takes(frame->format())) {
            deinterlacing_->push(*frame);
        } else {
            if (deinterlacing_) deinterlacing_->pass(*frame);
            deliver(*frame);
        }
    }

    void deliver(DecodedFrame& frame) {
        if (windows_ && !frame.on_device() && pixel_info(frame.format().pixels).has_integers()) {
            awaiting_windows_.push_back(frame.properties);
            deliver(windows_->push(frame.host, frame.properties.timestamp));
        } else {
            deliver(windows_ && frame.on_device() ? frame.device : on_device(frame), std::move(frame.properties));
        }
    }

    std::optional<DecodedFrame> read() {
        std::optional<DecodedFrame> frame;
        try {
            if (!frames_ && options_.from > 0) reader_.seek(*options_.from);
            if (!frames_)
                frames_.emplace(reader_, options_.to ? std::optional(*options_.to - end_tolerance) : std::nullopt);
            frame = frames_->read();
            if (!frame && !reader_.losses().damage.empty()) {
                refuse<CorruptData>("ffmpeg::Pipeline: {} was read up to {} s, but {}", reader_.info().name,
                                    options_.to.value_or(0), reader_.losses().damage);
            }
        } catch (...) {
            ending_ = std::current_exception();
        }
        return frame;
    }

    void deliver(const video::ConstDeviceFrame& pixels, Properties properties) {
        if (!windows_) return ready_.push_back({pixels, std::move(properties)});
        const std::int64_t timestamp = properties.timestamp;
        awaiting_windows_.push_back(std::move(properties));
        if (pixel_info(pixels.format().pixels).has_integers()) return deliver(windows_->push(pixels, timestamp));
        deliver(windows_->push_with(to_integers_.output_format(pixels.format()), timestamp,
                                    [&](const video::DeviceFrame& slot) { to_integers_.run(queue(), pixels, slot); }));
    }

    void deliver(const std::vector<video::FrameWindow>& windows) {
        for (const video::FrameWindow& window : windows) {
            ready_.push_back({window[0], std::move(awaiting_windows_.front()), window});
            awaiting_windows_.pop_front();
        }
    }

    video::ConstDeviceFrame on_device(const DecodedFrame& frame) {
        if (frame.on_device() && options_.held_frames <= most_held_surfaces) return frame.device;
        const video::FrameLayout layout = video::FrameLayout::aligned(frame.format());
        if (!slots_ || slots_->frame_size() < layout.size_bytes()) {
            slots_.emplace(queue(), options_.held_frames, layout.size_bytes());
        }
        if (frame.on_device()) {
            video::copy(queue(), frame.device, {layout, slots_->advance()});
        } else {
            slots_->upload_with([&](const Queue& uploads, const Buffer<std::uint8_t>& slot) {
                video::upload(uploads, frame.host, {layout, slot});
            });
        }
        return video::DeviceFrame(layout, (*slots_)[0]);
    }

    Reader reader_;
    const PipelineOptions options_;
    std::optional<Ring<std::uint8_t>> slots_;
    std::optional<DeinterlaceStage> deinterlacing_;
    std::optional<video::FrameRing> windows_;
    std::deque<Properties> awaiting_windows_;
    const video::Chain to_integers_ = video::Chain().convert(video::PixelFormat::yuv444p16);

    std::deque<PipelineFrame> ready_;
    bool has_read_all_ = false;
    bool has_ended_ = false;
    std::exception_ptr ending_;
    std::optional<ReadAhead> frames_;
};

Pipeline::Pipeline(const Reader& reader, const PipelineOptions& options)
    : state_(std::make_shared<State>(reader, options)) {}

std::optional<PipelineFrame> Pipeline::next() {
    return state_->next();
}

Report Pipeline::run(const Work& work) {
    if (!work) refuse("Pipeline::run: the work is empty; give a function, or a Writer");
    return state_->run(work, SIZE_MAX);
}

Report Pipeline::run(Writer& writer, const Work& work) {
    return state_->run(writer, work);
}

video::DeviceFrame Pipeline::scratch_frame(const video::FrameFormat& format) const {
    return leased_frame(state_->queue(), format);
}

void Pipeline::apply(const video::Chain& chain, PipelineFrame& frame) const {
    const video::FrameFormat before = frame.format();
    const video::DeviceFrame result = scratch_frame(chain.output_format(before));
    chain.run(state_->queue(), frame.pixels, result);
    frame.pixels = result;

    FrameOrigin& origin = frame.properties.origin;
    if (!origin.extras) return;
    const bool keeps_layout =
        origin.width == before.width && origin.height == before.height && only_scales(chain, before, result.format());
    origin.width = keeps_layout ? result.width() : 0;
    origin.height = keeps_layout ? result.height() : 0;
}

}  // namespace rondo::ffmpeg
