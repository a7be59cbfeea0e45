#include "pixel_formats.hpp"

#include <vector>

#include "name_pairs.hpp"

namespace rondo::gstreamer {

namespace {

using video::PixelFormat;

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "Rondo's samples are in the host's byte order");

constexpr std::pair<PixelFormat, GstVideoFormat> same_pixels[] = {
    {PixelFormat::yuv420p, GST_VIDEO_FORMAT_I420},
    {PixelFormat::nv12, GST_VIDEO_FORMAT_NV12},
    {PixelFormat::yuv420p, GST_VIDEO_FORMAT_YV12},
    {PixelFormat::nv21, GST_VIDEO_FORMAT_NV21},
    {PixelFormat::yuv422p, GST_VIDEO_FORMAT_Y42B},
    {PixelFormat::nv16, GST_VIDEO_FORMAT_NV16},
    {PixelFormat::yuyv, GST_VIDEO_FORMAT_YUY2},
    {PixelFormat::uyvy, GST_VIDEO_FORMAT_UYVY},
    {PixelFormat::yuv444p, GST_VIDEO_FORMAT_Y444},
    {PixelFormat::yuv411p, GST_VIDEO_FORMAT_Y41B},
    {PixelFormat::p010, GST_VIDEO_FORMAT_P010_10LE},
    {PixelFormat::p016, GST_VIDEO_FORMAT_P016_LE},
    {PixelFormat::yuv420p10, GST_VIDEO_FORMAT_I420_10LE},
    {PixelFormat::yuv422p10, GST_VIDEO_FORMAT_I422_10LE},
    {PixelFormat::yuv444p10, GST_VIDEO_FORMAT_Y444_10LE},
    {PixelFormat::yuv420p12, GST_VIDEO_FORMAT_I420_12LE},
    {PixelFormat::yuv422p12, GST_VIDEO_FORMAT_I422_12LE},
    {PixelFormat::yuv444p12, GST_VIDEO_FORMAT_Y444_12LE},
    {PixelFormat::yuv444p16, GST_VIDEO_FORMAT_Y444_16LE},
    {PixelFormat::yuva420p, GST_VIDEO_FORMAT_A420},
    {PixelFormat::yuva420p10, GST_VIDEO_FORMAT_A420_10LE},
    {PixelFormat::yuva422p10, GST_VIDEO_FORMAT_A422_10LE},
    {PixelFormat::yuva444p10, GST_VIDEO_FORMAT_A444_10LE},
    {PixelFormat::rgba, GST_VIDEO_FORMAT_RGBA},
    {PixelFormat::bgra, GST_VIDEO_FORMAT_BGRA},
    {PixelFormat::rgbx, GST_VIDEO_FORMAT_RGBx},
    {PixelFormat::bgrx, GST_VIDEO_FORMAT_BGRx},
    {PixelFormat::rgb, GST_VIDEO_FORMAT_RGB},
    {PixelFormat::bgr, GST_VIDEO_FORMAT_BGR},
    {PixelFormat::rgba64, GST_VIDEO_FORMAT_RGBA64_LE},
    {PixelFormat::rgb_planar, GST_VIDEO_FORMAT_RGBP},
    {PixelFormat::rgb_planar, GST_VIDEO_FORMAT_BGRP},
    {PixelFormat::rgb_planar, GST_VIDEO_FORMAT_GBR},
    {PixelFormat::grey, GST_VIDEO_FORMAT_GRAY8},
    {PixelFormat::grey16, GST_VIDEO_FORMAT_GRAY16_LE},
};

}  // namespace

std::optional<PixelFormat> pixels_for(GstVideoFormat format) {
    return ours_for(same_pixels, format);
}

std::optional<GstVideoFormat> video_format_for(PixelFormat pixels) {
    return theirs_for(same_pixels, pixels);
}

Owned<GstCaps> supported_caps() {
    std::vector<GstVideoFormat> formats;
    for (const auto& row : same_pixels) formats.push_back(row.second);
    return Owned<GstCaps>(gst_video_make_raw_caps(formats.data(), static_cast<guint>(formats.size())));
}

}  // namespace rondo::gstreamer
