#include "chains.hpp"

#include "bindings.hpp"
#include "enum_names.hpp"
#include "operators.hpp"
#include "pictures.hpp"
#include "pooled_queue.hpp"
#include "regions.hpp"

namespace rondo::python {

namespace {

using video::Border;
using video::ResizeFilter;
using Pictures = std::vector<Picture>;

constexpr Named<ResizeFilter> warp_filters[] = {{"nearest", ResizeFilter::nearest},
                                                {"bilinear", ResizeFilter::bilinear},
                                                {"bicubic", ResizeFilter::bicubic},
                                                {"bicubic_sharp", ResizeFilter::bicubic_sharp},
                                                {"lanczos", ResizeFilter::lanczos}};
constexpr Named<Border> borders[] = {{"filled", Border::filled},
                                     {"repeated", Border::repeated},
                                     {"mirrored", Border::mirrored},
                                     {"mirrored_on_pixel", Border::mirrored_on_pixel},
                                     {"wrapped", Border::wrapped}};

ReadingChain longer(const ReadingChain& before, const video::Chain& after, const std::vector<Span>& arrays = {}) {
    ReadingChain result{after, before.arrays};
    result.arrays.insert(result.arrays.end(), arrays.begin(), arrays.end());
    return result;
}

/// `array` holds a warp's matrices, or else a remap's coordinates.
ReadingChain sampling_through(const ReadingChain& before, const Span& array, const py::dict& options) {
    const auto width = option<std::size_t>(options, "width");
    const auto height = option<std::size_t>(options, "height");
    const video::WarpOptions warp{value_named(warp_filters, "filter", option<std::string>(options, "filter")),
                                  value_named(borders, "border", option<std::string>(options, "border")),
                                  option<std::array<float, 3>>(options, "fill"), option<float>(options, "fill_alpha")};
    if (!options.contains("relative")) {
        return longer(before, before.chain.warp(width, height, array.bytes.as<const float>(), warp), {array});
    }
    const video::RemapOptions remap{warp.filter, warp.border, warp.fill, warp.fill_alpha,
                                    option<bool>(options, "relative")};
    return longer(before, before.chain.remap(width, height, array.bytes.as<const Vec<float, 2>>(), remap), {array});
}

ReadingChain with_overlay(const ReadingChain& before, const Picture& picture, std::ptrdiff_t x, std::ptrdiff_t y,
                          float opacity) {
    const video::DeviceFrame frame(video::FrameLayout::packed(picture.second), picture.first.bytes.as<std::uint8_t>());
    return longer(before, before.chain.overlay(frame, {x, y, opacity}), {picture.first});
}

ReadingChain with_value(const ReadingChain& before, const std::string& name, const Scalar& scalar) {
    return longer(before, with_scalar(scalar, [&](const auto& value) { return before.chain.with(name, value); }));
}

void run_on_frames(const ReadingChain& chain, const PooledQueue& queue, const Pictures& inputs,
                   const Pictures& outputs) {
    const std::vector<video::ConstDeviceFrame> from = frames_to_read(inputs, queue);
    const std::vector<video::DeviceFrame> to = frames_to_write(outputs, queue);
    if (from.size() == 1 && to.size() == 1) return chain.on(queue).run(queue, from.front(), to.front());
    chain.on(queue).run(queue, from, to);
}

void run_on_regions(const ReadingChain& chain, const PooledQueue& queue, const Pictures& inputs, const Regions& regions,
                    const Span& tensor) {
    with_element(*tensor.type, [&]<class T>(std::type_identity<T>) {
        if constexpr (video::TensorElement<T>) {
            chain.on(queue).run(queue, frames_to_read(inputs, queue), regions.on(queue), tensor.write_on<T>(queue));
        } else {
            throw WrongType("Chain.run: out must have the type of the result's samples");
        }
    });
}

void run_in_place(const ReadingChain& chain, const PooledQueue& queue, const Pictures& frames, const Regions& regions) {
    chain.on(queue).run_in_place(queue, frames_to_write(frames, queue), regions.on(queue));
}

void map_to_input(const ReadingChain& chain, const PooledQueue& queue, const Pictures& inputs, const Regions& regions,
                  const Span& mapped) {
    chain.chain.map_to_input(queue, frames_to_read(inputs, queue), regions.on(queue),
                             mapped.write_on<video::Region>(queue));
}

py::list stage_list() {
    py::list all;
    for (const video::StageInfo& stage : video::stages()) {
        py::list options;
        for (const video::StageOption& one : stage.options) {
            options.append(py::make_tuple(one.name, one.default_value, one.help));
        }
        all.append(py::make_tuple(stage.name, stage.help, options));
    }
    return all;
}

}  // namespace

void bind_chains(py::module_& module) {
    using Format = video::FrameFormat;
    module.def("stages", stage_list);
    py::class_<ReadingChain>(module, "Chain")
        .def(py::init<>())
        .def("followed_by", [](const ReadingChain& before,
                               std::string_view text) { return longer(before, before.chain.followed_by(text)); })
        .def("map", [](const ReadingChain& before,
                       const Operator& op) { return longer(before, before.chain.map(op.op), op.tables); })
        .def("sampling_through", sampling_through)
        .def("overlay", with_overlay)
        .def("with_value", with_value)
        .def("text", [](const ReadingChain& chain) { return py::bytes(to_string(chain.chain)); })
        .def("output_format",
             [](const ReadingChain& chain, const Format& input, bool is_of_region) {
                 return is_of_region ? chain.chain.region_format(input) : chain.chain.output_format(input);
             })
        .def("matrix",
             [](const ReadingChain& chain, const Format& input) { return chain.chain.mapping(input).matrix(); })
        .def("run", run_on_frames, WithoutGil())
        .def("run_on_regions", run_on_regions, WithoutGil())
        .def("run_in_place", run_in_place, WithoutGil())
        .def("map_to_input", map_to_input, WithoutGil());
}

}  // namespace rondo::python
