// Regions: their suppression, and drawing.

#include "regions.hpp"

#include "bindings.hpp"
#include "pictures.hpp"
#include "pooled_queue.hpp"
#include "rondo/video/draw.hpp"
#include "rondo/video/suppression.hpp"

namespace rondo::python {

namespace {

using video::Font;
using video::Rgba;

Regions regions_from(py::handle regions, const std::optional<Span>& count) {
    if (py::isinstance<Span>(regions)) return {regions.cast<Span>(), {}, count};
    return {std::nullopt, readable_bytes(regions).as<video::Region>(), count};
}

void suppress(const PooledQueue& queue, const Regions& regions, const Span& scores, const Span* classes,
              const std::vector<Span>& kept, float overlap, float least_score) {
    const video::RegionList found = regions.on(queue);
    video::suppress_overlaps(
        queue,
        {found.on_device(), scores.read_on<float>(queue), read_if_given<std::uint32_t>(classes, queue),
         found.count().value_or(Buffer<const std::uint64_t>())},
        {kept.at(0).write_on<std::uint64_t>(queue), kept.at(1).write_on<std::uint32_t>(queue),
         kept.at(2).write_on<video::Region>(queue), kept.at(3).write_on<float>(queue),
         write_if_given<std::uint32_t>(kept.size() > 4 ? &kept[4] : nullptr, queue)},
        {overlap, least_score});
}

Rgba colour_from(py::handle colour) {
    const auto [red, green, blue, alpha] = colour.cast<std::array<float, 4>>();
    return {red, green, blue, alpha};
}

/// What the options of boxes, lines and masks share.
struct Paint {
    explicit Paint(const py::dict& options)
        : colour(colour_from(options["colour"])), classes(option<std::optional<Span>>(options, "classes")) {
        for (const py::handle entry : options["palette"]) palette.push_back(colour_from(entry));
    }

    Buffer<const std::uint32_t> classes_on(const Queue& queue) const {
        return read_if_given<std::uint32_t>(classes ? &*classes : nullptr, queue);
    }

    Rgba colour;
    std::vector<Rgba> palette;
    std::optional<Span> classes;
};

void draw_boxes(const PooledQueue& queue, const std::vector<Picture>& frames, const Regions& regions,
                const py::dict& options) {
    const Paint paint(options);
    const auto labels = option<std::vector<std::string>>(options, "labels");
    video::BoxOptions boxes{paint.colour,
                            option<float>(options, "thickness"),
                            option<float>(options, "fill_opacity"),
                            paint.palette,
                            labels,
                            option<std::optional<Font>>(options, "font")};
    const Unlocked unlocked;
    boxes.classes = paint.classes_on(queue);
    video::draw_boxes(queue, frames_to_write(frames, queue), regions.on(queue), boxes);
}

/// A line has the layout of a region.
void draw_lines(const PooledQueue& queue, const std::vector<Picture>& frames, const Regions& lines,
                const py::dict& options) {
    const Paint paint(options);
    const auto thickness = option<float>(options, "thickness");
    const Unlocked unlocked;
    const video::LineOptions style{paint.colour, thickness, paint.palette, paint.classes_on(queue)};
    const std::vector<video::DeviceFrame> canvases = frames_to_write(frames, queue);
    if (!lines.on_device) return video::draw_lines(queue, canvases, lines.on_host.as<video::Line>().span(), style);
    video::draw_lines(queue, canvases, lines.on_device->read_on<video::Line>(queue), style);
}

void draw_masks(const PooledQueue& queue, const std::vector<Picture>& frames, const Regions& regions, const Span& masks,
                const py::dict& options) {
    const Paint paint(options);
    const auto threshold = option<float>(options, "threshold");
    const auto width = option<std::size_t>(options, "width");
    const auto height = option<std::size_t>(options, "height");
    const Unlocked unlocked;
    const auto draw = [&](const auto& values) {
        video::draw_masks(queue, frames_to_write(frames, queue), regions.on(queue), values, width, height,
                          {paint.colour, threshold, paint.palette, paint.classes_on(queue)});
    };
    masks.type->data.scalar == ScalarType::float32 ? draw(masks.read_on<float>(queue))
                                                   : draw(masks.read_on<std::uint8_t>(queue));
}

void draw_text(const PooledQueue& queue, const Picture& frame, const Font& font, const std::string& text,
               const py::dict& options) {
    const video::TextOptions style{option<std::ptrdiff_t>(options, "x"), option<std::ptrdiff_t>(options, "y"),
                                   colour_from(options["colour"]), colour_from(options["background"])};
    const Unlocked unlocked;
    video::draw_text(queue, frame_to_write(frame, queue), font, text, style);
}

}  // namespace

void bind_regions(py::module_& module) {
    py::class_<Regions>(module, "Regions").def(py::init(&regions_from));
    py::class_<Font>(module, "Font")
        .def_static(
            "open",
            [](std::size_t size, const std::string& file) { return file.empty() ? Font(size) : Font(file, size); },
            WithoutGil())
        .def("measure", [](const Font& font, std::string_view text) {
            const video::TextSize size = font.measure(text);
            return py::make_tuple(size.width, size.height);
        });

    module.def("suppress_overlaps", suppress, WithoutGil());
    module.def("draw_boxes", draw_boxes);
    module.def("draw_lines", draw_lines);
    module.def("draw_masks", draw_masks);
    module.def("draw_text", draw_text);
}

}  // namespace rondo::python
