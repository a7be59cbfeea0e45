// Work over time, and the measures. The package holds a lock around each call on an object that has state.

#include "bindings.hpp"
#include "enum_names.hpp"
#include "pictures.hpp"
#include "pooled_queue.hpp"
#include "rondo/video.hpp"
#include "worker.hpp"

namespace rondo::python {

namespace {

using video::FrameRing;
using video::FrameWindow;

constexpr Named<video::FlowQuality> flow_qualities[] = {
    {"fast", video::FlowQuality::fast}, {"balanced", video::FlowQuality::balanced}, {"best", video::FlowQuality::best}};

/// Without a frame, it flushes.
std::vector<FrameWindow> push_to_ring(FrameRing& ring, const std::optional<Picture>& frame) {
    return frame ? ring.push(frame_to_read(*frame, ring.queue())) : ring.flush();
}

void work_on_window(const FrameWindow& window, std::string_view name, std::ptrdiff_t number, const Picture& picture) {
    const video::DeviceFrame out = frame_to_write(picture, window.queue());
    if (name == "mean") return video::mean(window, out);
    if (name == "median") return video::median(window, out);
    if (name == "copy") return video::copy(window.queue(), window[number], out);
    video::Deinterlacer().run(window, number == 0 ? video::Field::first : video::Field::second, out);
}

void find_flow(const video::OpticalFlow& flow, const PooledQueue& queue, const Picture& before, const Picture& after,
               const Span& vectors, const Span* confidence) {
    flow.run(queue, frame_to_read(before, queue), frame_to_read(after, queue), vectors.write_on<Vec<float, 2>>(queue),
             write_if_given<float>(confidence, queue));
}

/// Without a window, it flushes.
py::list push_to_detector(video::SceneDetector& detector, const FrameWindow* window) {
    std::vector<video::SceneBoundary> boundaries;
    {
        const Unlocked unlocked;
        boundaries = window != nullptr ? detector.push(*window) : detector.flush();
    }
    py::list found;
    for (const video::SceneBoundary& one : boundaries) {
        found.append(py::make_tuple(to_string(one.kind), one.frame, one.first, one.end, one.score));
    }
    return found;
}

/// The overall value, and then those of the components.
std::vector<double> measure(const PooledQueue& queue, const std::string& name, const Picture& a, const Picture& b) {
    return interruptibly([=] {
        const auto function = name == "psnr" ? video::psnr : name == "ssim" ? video::ssim : video::mean_squared_error;
        video::Measure found = function(queue, frame_to_read(a, queue), frame_to_read(b, queue));
        found.components.insert(found.components.begin(), found.overall);
        return found.components;
    });
}

void find_difference(const PooledQueue& queue, const Picture& a, const Picture& b, const Picture& out) {
    video::difference(queue, frame_to_read(a, queue), frame_to_read(b, queue), frame_to_write(out, queue));
}

}  // namespace

void bind_motion(py::module_& module) {
    py::class_<FrameWindow>(module, "FrameWindow")
        .def("number", &FrameWindow::number)
        .def("format",
             [](const FrameWindow& window, bool is_deinterlaced) {
                 return is_deinterlaced ? video::Deinterlacer().output_format(window.format()) : window.format();
             })
        .def("run", work_on_window, WithoutGil());

    py::class_<FrameRing>(module, "FrameRing")
        .def(py::init([](const PooledQueue& queue, std::size_t before, std::size_t after) {
            return FrameRing(queue, {before, after});
        }))
        .def("push", push_to_ring, WithoutGil());

    py::class_<video::Denoiser>(module, "Denoiser")
        .def(py::init([](std::optional<double> sigma) { return video::Denoiser({sigma}); }))
        .def(
            "run",
            [](video::Denoiser& denoiser, const FrameWindow& window, const Picture& out) {
                denoiser.run(window, frame_to_write(out, window.queue()));
            },
            WithoutGil());

    py::class_<video::OpticalFlow>(module, "OpticalFlow")
        .def(py::init([](std::string_view quality, std::size_t step) {
            return video::OpticalFlow({value_named(flow_qualities, "quality", quality), step});
        }))
        .def("grid",
             [](const video::OpticalFlow& flow, const video::FrameFormat& format) {
                 const video::FlowGrid grid = flow.grid(format);
                 return py::make_tuple(grid.height, grid.width);
             })
        .def("run", find_flow, WithoutGil());

    py::class_<video::SceneDetector>(module, "SceneDetector")
        .def(py::init([](float threshold) { return video::SceneDetector({threshold}); }))
        .def("push", push_to_detector);

    module.def("measure", measure);
    module.def("difference", find_difference, WithoutGil());
}

}  // namespace rondo::python
