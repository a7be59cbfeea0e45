#include <cmath>

#include "bindings.hpp"
#include "file_reader.hpp"
#include "pictures.hpp"

namespace rondo::python {

namespace {

/// Frames keep their times, until one goes back in its video or comes again. That one follows the frame before it, and
/// the later ones move with it.
class FrameTimes {
public:
    void place(ffmpeg::Properties& frame) {
        const double unit = av_q2d(frame.time_base);
        const std::pair place(frame.origin.number, frame.seconds());
        if (last_ && place.first <= last_->first && place.second <= last_->second) shift_ = end_ - place.second;
        last_ = place;
        frame.timestamp += std::llround(shift_ / unit);
        end_ = frame.seconds() + static_cast<double>(frame.duration) * unit;
    }

private:
    std::optional<std::pair<std::size_t, double>> last_;  ///< Its number and its time, as it was given.
    double shift_ = 0;
    double end_ = 0;
};

/// A Writer on a thread of its own. Dropping it leaves the path as it was.
class FileWriter {
public:
    FileWriter(const Device& device, const std::string& target, const py::dict& given)
        : FileWriter(std::make_shared<Slot>()) {
        listen_to_ffmpeg();
        const ffmpeg::WriterOptions options{.container = option<std::string>(given, "container"),
                                            .encoder = option<std::string>(given, "encoder"),
                                            .pixel_format = option<std::string>(given, "pixel_format"),
                                            .encoder_options = option<Texts>(given, "encoder_options"),
                                            .container_options = option<Texts>(given, "container_options"),
                                            .numbered = option<bool>(given, "numbered")};
        const auto open = [=, writer = writer_, is_url = option<bool>(given, "is_url")] {
            writer->emplace(is_url ? ffmpeg::Writer::to_url(device, target, options)
                                   : ffmpeg::Writer(device, target, options));
        };
        worker_.post(open).wait();
    }

    /// The reader must have been asked for no frame.
    void carry_over(const FileReader& reader) const {
        run([source = reader.call([](FileFrames& frames) { return frames.reader(); })](ffmpeg::Writer& writer) mutable {
            writer.carry_over(source);
        });
    }

    /// With a rate, the frame follows the one before. A layout for stereo or 360 degrees is lost once pixels have
    /// moved.
    void write(const PooledQueue& queue, const Picture& picture, const ffmpeg::Properties* given,
               std::optional<std::pair<int, int>> rate, bool has_moved) {
        ffmpeg::Properties properties = given != nullptr ? *given : ffmpeg::Properties{};
        if (has_moved) properties.origin.width = 0;
        if (rate) {
            properties.timestamp = properties.duration = 0;
            properties.frame_rate = {rate->first, rate->second};
            properties.time_base = av_inv_q(properties.frame_rate);
        } else if (given != nullptr) {
            times_.place(properties);
        }
        run([=](ffmpeg::Writer& writer) { writer.write(queue, frame_to_read(picture, queue), properties); });
    }

    /// Where the file is, what its source has lost, and the notes.
    py::tuple finish(bool is_complete) const {
        const auto [path, losses, notes] = worker_.call([slot = writer_, is_complete] {
            ffmpeg::Writer& writer = opened(*slot);
            is_complete ? writer.finish() : writer.rescue();
            return std::tuple(writer.path().string(), writer.losses(), writer.notes());
        });
        py::list texts;
        for (const std::string& note : notes) texts.append(py::bytes(note));
        return py::make_tuple(py::bytes(path), py::bytes(losses.damage.empty() ? to_string(losses) : losses.damage),
                              texts);
    }

    /// A receiver that has stalled is left behind.
    void discard() const {
        worker_.post([writer = writer_] { writer->reset(); }).wait(Seconds(2));
    }

private:
    using Slot = std::optional<ffmpeg::Writer>;

    explicit FileWriter(std::shared_ptr<Slot> writer) : writer_(writer.get()), worker_(std::move(writer)) {}

    static ffmpeg::Writer& opened(Slot& slot) {
        if (!slot) throw Closed("the VideoWriter has been closed");
        return *slot;
    }

    void run(std::function<void(ffmpeg::Writer&)> task) const {
        worker_.post([slot = writer_, task = std::move(task)] { task(opened(*slot)); }).wait();
    }

    Slot* writer_;  ///< For the worker's tasks alone.
    Worker worker_;
    FrameTimes times_;
};

}  // namespace

void bind_file_writer(py::module_& module) {
    py::class_<FileWriter>(module, "Writer")
        .def(py::init<const Device&, const std::string&, const py::dict&>())
        .def("carry_over", &FileWriter::carry_over)
        .def("write", &FileWriter::write)
        .def("finish", &FileWriter::finish)
        .def("discard", &FileWriter::discard);
}

}  // namespace rondo::python
