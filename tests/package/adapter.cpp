// The FFmpeg adapter, as a user's program: it needs both libraries, and FFmpeg's own.

#include <iostream>
#include <rondo/ffmpeg.hpp>

int main() {
    AVFrame* frame = av_frame_alloc();
    frame->format = AV_PIX_FMT_NV12;
    frame->width = 6;
    frame->height = 4;
    if (av_frame_get_buffer(frame, 0) != 0) return 1;
    const rondo::video::FrameFormat format = rondo::ffmpeg::host_frame(*frame).format();
    av_frame_free(&frame);

    if (format.pixels == rondo::video::PixelFormat::nv12 && format.width == 6 && format.height == 4) return 0;
    std::cerr << "a 6x4 NV12 frame came out as " << to_string(format) << '\n';
    return 1;
}
