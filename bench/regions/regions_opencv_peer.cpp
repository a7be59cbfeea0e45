// OpenCV on all the cores of the CPU that OpenCL runs on.

#include <opencv2/imgproc.hpp>

#include "regions/region_cases.hpp"

namespace rondo::bench {
namespace {

Queue queue_on_cpu() {
    const Device device = device_for(Backend::opencl);
    if (device.info().type != DeviceType::cpu) throw Skipped("the OpenCL device is not a CPU");
    return Queue(device);
}

/// As many as Rondo has.
std::vector<cv::Mat> wavy_matrices(const Queue& queue, const video::FrameFormat& format, int type) {
    std::vector<std::uint8_t> picture = wavy_picture(format);
    const cv::Mat first(static_cast<int>(picture.size() / format.row_bytes(0)), static_cast<int>(format.width), type,
                        picture.data());
    std::vector<cv::Mat> all(wavy_frames(queue, format).size());
    for (cv::Mat& each : all) each = first.clone();
    return all;
}

/// Converts the frame, and then shares out the boxes, which lie on whole pixels. It has only BT.601's matrix.
Work opencv_crops(const CropCase& of) {
    const Queue queue = queue_on_cpu();
    const auto tensor = std::make_shared<std::vector<float>>(of.elements());
    const auto call = [=, frames = wavy_matrices(queue, CropCase::format, CV_8UC1), lists = of.box_lists(),
                       rgb = std::make_shared<cv::Mat>()](std::size_t number) {
        cv::cvtColor(frames[number % frames.size()], *rgb, cv::COLOR_YUV2RGB_NV12);
        const cv::Size size(static_cast<int>(of.width), static_cast<int>(of.height));
        cv::parallel_for_({0, static_cast<int>(of.boxes)}, [&](const cv::Range& own) {
            thread_local cv::Mat small;
            thread_local std::array<cv::Mat, 3> planes;
            for (std::size_t i = own.start; std::cmp_less(i, own.end); ++i) {
                const video::Region& box = lists[number % lists.size()][i];
                cv::resize((*rgb)(cv::Rect(static_cast<int>(box.x), static_cast<int>(box.y),
                                           static_cast<int>(box.width), static_cast<int>(box.height))),
                           small, size);
                cv::split(small, planes.data());
                for (std::size_t c = 0; c < planes.size(); ++c) {
                    const cv::Mat slot(size, CV_32FC1, tensor->data() + (3 * i + c) * of.width * of.height);
                    planes[c].convertTo(slot, CV_32F, 1 / (255 * crop_deviation[c]), -crop_mean[c] / crop_deviation[c]);
                }
            }
        });
    };
    call(0);
    check_close(of.expected(queue), *tensor, 0.08);
    return numbered_calls(queue, call);
}

Work opencv_warp(const WarpCase& of) {
    const Queue queue = queue_on_cpu();
    const std::vector<cv::Mat> outputs = wavy_matrices(queue, WarpCase::format, CV_8UC3);
    std::vector<Vec<float, 2>> pairs = WarpCase::map();
    const cv::Mat map = cv::Mat(outputs[0].size(), CV_32FC2, pairs.data()).clone();
    const auto call = [=, inputs = wavy_matrices(queue, WarpCase::format, CV_8UC3)](std::size_t number) {
        const cv::Mat& input = inputs[number % inputs.size()];
        cv::Mat output = outputs[number % inputs.size()];
        if (of.is_remap) {
            cv::remap(input, output, map, cv::noArray(), cv::INTER_LINEAR);
        } else {
            cv::warpPerspective(input, output, cv::Matx33d(WarpCase::matrix.data()), input.size());
        }
    };
    call(0);
    check_close(of.expected(queue), {outputs[0].datastart, outputs[0].dataend}, 0.1);
    return numbered_calls(queue, call);
}

const Registration opencv_regions([] {
    add(few_crops.name, "opencv-opencl", [] { return opencv_crops(few_crops); });
    for (const WarpCase& each : warp_cases) add(each.name, "opencv-opencl", [=] { return opencv_warp(each); });
});

}  // namespace
}  // namespace rondo::bench
