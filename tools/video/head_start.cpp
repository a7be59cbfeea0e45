#include "video/head_start.hpp"

#include <algorithm>
#include <filesystem>

namespace rondo::tool {

namespace {

/// Small, since no kernel depends on the size.
video::FrameFormat usual_format(const Device& device, const Reading& reading) {
    const bool uses_nvdec = device.info().backend == Backend::cuda && reading.options.prefers_device;
    return {uses_nvdec ? video::PixelFormat::nv12 : video::PixelFormat::yuv420p, 640, 360};
}

/// A CPU's driver compiles one kernel at a time, so there a wrong guess holds the right kernel up for seconds. That is
/// worth it only for an input that may take long to open. One that is missing should be refused at once.
bool is_worth_a_guess(const Device& device, const std::string& input, const Reading& reading) {
    if (names_url(input) || !reading.capture.empty()) return true;
    std::error_code missing;
    const auto status = std::filesystem::status(input == "-" ? "/dev/stdin" : input, missing);
    return is_other(status) || (is_regular_file(status) && device.info().type != DeviceType::cpu);
}

}  // namespace

HeadStart::HeadStart(const Device& device, const std::vector<std::string>& inputs, const Reading& reading)
    : format_(usual_format(device, reading)) {
    if (std::ranges::any_of(inputs, [&](const std::string& input) { return is_worth_a_guess(device, input, reading); }))
        preparation_.emplace(device);
}

void HeadStart::add(Work work) {
    if (!preparation_) return;
    preparation_->add([work = std::move(work), format = format_](const Queue& queue) { work(queue, format); });
}

}  // namespace rondo::tool
