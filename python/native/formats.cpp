#include "bindings.hpp"
#include "enum_names.hpp"
#include "pictures.hpp"

namespace rondo::python {

namespace {

using video::ChromaSiting;
using video::ColourMatrix;
using video::ColourRange;
using video::Fields;
using video::FrameFormat;
using video::Primaries;
using video::Transfer;

constexpr Named<ColourMatrix> matrices[] = {
    {"bt601", ColourMatrix::bt601},   {"bt709", ColourMatrix::bt709},
    {"bt2020", ColourMatrix::bt2020}, {"ycgco", ColourMatrix::ycgco},
    {"ictcp", ColourMatrix::ictcp},   {"bt2020_constant_luminance", ColourMatrix::bt2020_constant_luminance},
    {"other", ColourMatrix::other}};
constexpr Named<ColourRange> ranges[] = {{"limited", ColourRange::limited}, {"full", ColourRange::full}};
constexpr Named<ChromaSiting> sitings[] = {
    {"left", ChromaSiting::left}, {"centre", ChromaSiting::centre},           {"top_left", ChromaSiting::top_left},
    {"top", ChromaSiting::top},   {"bottom_left", ChromaSiting::bottom_left}, {"bottom", ChromaSiting::bottom}};
constexpr Named<Primaries> all_primaries[] = {
    {"unspecified", Primaries::unspecified}, {"bt709", Primaries::bt709},   {"bt601_525", Primaries::bt601_525},
    {"bt601_625", Primaries::bt601_625},     {"bt2020", Primaries::bt2020}, {"dci_p3", Primaries::dci_p3},
    {"display_p3", Primaries::display_p3}};
constexpr Named<Transfer> transfers[] = {{"unspecified", Transfer::unspecified},
                                         {"bt1886", Transfer::bt1886},
                                         {"srgb", Transfer::srgb},
                                         {"linear", Transfer::linear},
                                         {"gamma22", Transfer::gamma22},
                                         {"gamma28", Transfer::gamma28},
                                         {"pq", Transfer::pq},
                                         {"hlg", Transfer::hlg}};
constexpr Named<Fields> field_orders[] = {{"unspecified", Fields::unspecified},
                                          {"progressive", Fields::progressive},
                                          {"top_first", Fields::top_first},
                                          {"bottom_first", Fields::bottom_first}};

FrameFormat format_from(const py::dict& fields) {
    const auto text = [&](const char* name) { return option<std::string>(fields, name); };
    FrameFormat format{video::pixel_format_named(text("pixels")), option<std::size_t>(fields, "width"),
                       option<std::size_t>(fields, "height")};
    format.colour = {value_named(matrices, "matrix", text("matrix")),
                     value_named(ranges, "range", text("range")),
                     value_named(sitings, "siting", text("siting")),
                     value_named(all_primaries, "primaries", text("primaries")),
                     value_named(transfers, "transfer", text("transfer")),
                     option<float>(fields, "peak_nits")};
    format.fields = value_named(field_orders, "fields", text("fields"));
    std::tie(format.pixel_aspect.width, format.pixel_aspect.height) =
        option<std::pair<int, int>>(fields, "pixel_aspect");
    format.orientation.mirrored = option<bool>(fields, "mirrored");
    if (!fields["clockwise_degrees"].is_none()) {
        format.orientation.clockwise_degrees = option<double>(fields, "clockwise_degrees");
    }
    video::FrameLayout::packed(format);  // refuses a format that is not valid
    return format;
}

py::dict fields_of(const FrameFormat& format) {
    py::dict fields;
    fields["pixels"] = pixel_info(format.pixels).name;
    fields["width"] = format.width;
    fields["height"] = format.height;
    fields["matrix"] = name_in(matrices, format.colour.matrix);
    fields["range"] = name_in(ranges, format.colour.range);
    fields["siting"] = name_in(sitings, format.colour.siting);
    fields["primaries"] = name_in(all_primaries, format.colour.primaries);
    fields["transfer"] = name_in(transfers, format.colour.transfer);
    fields["peak_nits"] = format.colour.peak_nits;
    fields["fields"] = name_in(field_orders, format.fields);
    fields["pixel_aspect"] = py::make_tuple(format.pixel_aspect.width, format.pixel_aspect.height);
    fields["mirrored"] = format.orientation.mirrored;
    const video::Degrees degrees = format.orientation.clockwise_degrees;
    fields["clockwise_degrees"] =
        degrees.is_specified() ? py::object(py::float_(static_cast<double>(degrees))) : py::none();
    return fields;
}

/// Of each plane: rows, columns and, where a pixel has several samples there, their number.
std::vector<std::vector<std::size_t>> plane_shapes(const FrameFormat& format) {
    std::vector<std::vector<std::size_t>> shapes;
    for (std::size_t plane = 0; plane < format.plane_count(); ++plane) {
        // An even width gives the samples of a pixel in packed 4:2:2 too.
        const FrameFormat sample{format.pixels, 4, 4};
        const std::size_t bytes = pixel_info(format.pixels).sample_bytes;
        const std::size_t channels = sample.row_bytes(plane) / bytes / sample.plane_width(plane);
        shapes.push_back({format.plane_height(plane), format.row_bytes(plane) / bytes / channels});
        if (channels > 1) shapes.back().push_back(channels);
    }
    return shapes;
}

}  // namespace

const ElementType& sample_type_of(const FrameFormat& format) {
    switch (pixel_info(format.pixels).sample) {
        case video::SampleType::uint8:
            return detail::element_type<std::uint8_t>;
        case video::SampleType::uint16:
            return detail::element_type<std::uint16_t>;
        case video::SampleType::float16:
            return detail::element_type<half>;
        default:
            return detail::element_type<float>;
    }
}

void bind_formats(py::module_& module) {
    py::class_<FrameFormat>(module, "Format")
        .def(py::init(&format_from))
        .def("fields", fields_of)
        .def("plane_shapes", plane_shapes)
        .def("sample_type", [](const FrameFormat& format) { return name_of(sample_type_of(format).data.scalar); })
        .def("text", [](const FrameFormat& format) { return to_string(format); });
}

}  // namespace rondo::python
