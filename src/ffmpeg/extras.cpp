#include "ffmpeg/extras.hpp"

extern "C" {
#include <libavutil/stereo3d.h>
}

#include "ffmpeg/versions.hpp"

namespace rondo::ffmpeg {

namespace {

constexpr std::string_view dolby_vision = "the Dolby Vision record";
constexpr std::string_view icc_profile = "the ICC profile";
constexpr std::string_view hdr10_plus = "the HDR10+ metadata";

constexpr std::pair<AVPacketSideDataType, std::string_view> lost_of_streams[] = {
    {AV_PKT_DATA_DOVI_CONF, dolby_vision},
    {AV_PKT_DATA_ICC_PROFILE, icc_profile},
    {AV_PKT_DATA_DYNAMIC_HDR10_PLUS, hdr10_plus},
};

constexpr std::pair<AVFrameSideDataType, std::string_view> lost_of_frames[] = {
    {AV_FRAME_DATA_DOVI_RPU_BUFFER, dolby_vision},
    {AV_FRAME_DATA_DOVI_METADATA, dolby_vision},
    {AV_FRAME_DATA_ICC_PROFILE, icc_profile},
    {AV_FRAME_DATA_DYNAMIC_HDR_PLUS, hdr10_plus},
    {AV_FRAME_DATA_DYNAMIC_HDR_VIVID, "the HDR Vivid metadata"},
    {AV_FRAME_DATA_S12M_TIMECODE, "the frames' time codes"},
    {AV_FRAME_DATA_AFD, "the active format description"},
};

std::shared_ptr<detail::VideoExtras> changeable_copy(const SharedExtras& known) {
    return std::make_shared<detail::VideoExtras>(known ? *known : detail::VideoExtras{});
}

SharedExtras with_layout(const SharedExtras& known, AVPacketSideDataType type, std::span<const std::uint8_t> bytes) {
    if (bytes.empty() || (known && std::ranges::count(known->layouts, type, &detail::VideoExtras::Layout::type) > 0))
        return known;
    if (type == AV_PKT_DATA_STEREO3D && reinterpret_cast<const AVStereo3D*>(bytes.data())->type == AV_STEREO3D_2D)
        return known;
    const auto more = changeable_copy(known);
    more->layouts.push_back({type, {std::as_bytes(bytes).begin(), std::as_bytes(bytes).end()}});
    return more;
}

}  // namespace

SharedExtras extras_of(const AVStream& stream) {
    SharedExtras extras;
    for (const AVPacketSideDataType type : {AV_PKT_DATA_STEREO3D, AV_PKT_DATA_SPHERICAL}) {
        extras = with_layout(extras, type, side_data_of(stream, type));
    }
    for (const auto& [type, name] : lost_of_streams) {
        if (!side_data_of(stream, type).empty()) extras = with_loss(extras, name);
    }
    return extras;
}

SharedExtras with_extras_of(const AVFrame& frame, const SharedExtras& known) {
    SharedExtras extras = known;
    for (const AVFrameSideData* data : std::span(frame.side_data, frame.nb_side_data)) {
        if (data->type == AV_FRAME_DATA_STEREO3D)
            extras = with_layout(extras, AV_PKT_DATA_STEREO3D, {data->data, data->size});
        if (const auto name = second_for(lost_of_frames, data->type)) extras = with_loss(extras, *name);
    }
    return extras;
}

SharedExtras with_loss(const SharedExtras& known, std::string_view name) {
    if (known && std::ranges::count(known->left_behind, name) > 0) return known;
    const auto more = changeable_copy(known);
    more->left_behind.emplace_back(name);
    return more;
}

std::string_view layout_name(AVPacketSideDataType type) {
    return type == AV_PKT_DATA_STEREO3D ? "the stereo 3D layout" : "the 360-degree projection";
}

}  // namespace rondo::ffmpeg
