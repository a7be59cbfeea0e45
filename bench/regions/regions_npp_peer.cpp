#include <algorithm>

#include "regions/region_cases.hpp"
#include "support/npp.hpp"

namespace rondo::bench {
namespace {

using namespace npp;

Work npp_calls(const Queue& queue, const std::function<void(std::size_t number)>& call) {
    Work work = numbered_calls(queue, call);
    work.run = [run = work.run] {
        const raw_cuda::Current while_running;
        run();
    };
    return work;
}

/// Convert, resize the batch, to float, subtract, multiply, to planes. Its boxes lie on whole pixels, and its planes
/// each hold the whole batch, which spares it a call for each box.
Work npp_crops(const CropCase& of) {
    const raw_cuda::Current current;
    const Queue queue(device_for(Backend::cuda));
    const Device& device = queue.device();
    const NppStreamContext context = context_of(queue);
    const DeviceFrame large =
        video::allocate_frame(device, {video::PixelFormat::rgb, CropCase::format.width, CropCase::format.height});
    const DeviceFrame small = video::allocate_frame(device, {video::PixelFormat::rgb, of.width, of.height * of.boxes});
    const NppiSize size{static_cast<int>(of.width), static_cast<int>(of.height)};
    std::vector<NppiImageDescriptor> images(of.boxes, {first_of(large), pitch_of(large), size_of(large)});
    for (std::size_t i = 0; i < of.boxes; ++i)
        images.push_back({first_of(small) + i * of.height * pitch_of(small), pitch_of(small), size});
    const Buffer<std::byte> descriptors(device, images.size() * sizeof(NppiImageDescriptor));
    queue.write(std::as_bytes(std::span(images)), descriptors);

    const auto lists = of.box_lists();
    const std::size_t bytes = of.boxes * sizeof(NppiResizeBatchROI_Advanced);
    const raw_cuda::Memory pinned = raw_cuda::pinned_memory(lists.size() * bytes);
    const raw_cuda::Memory boxes = raw_cuda::device_memory(bytes);
    const Buffer<float> floats(device, of.elements());
    const Buffer<float> tensor(device, of.elements());
    std::array<float, 3> mean{};
    std::array<float, 3> factor{};
    for (std::size_t i = 0; i < mean.size(); ++i) {
        mean[i] = 255 * crop_mean[i];
        factor[i] = 1 / (255 * crop_deviation[i]);
    }

    const auto call = [=, frames = wavy_frames(queue, CropCase::format)](std::size_t number) {
        auto* const staged = static_cast<NppiResizeBatchROI_Advanced*>(pinned.get()) + number % lists.size() * of.boxes;
        std::ranges::transform(lists[number % lists.size()], staged, [&](const video::Region& box) {
            return NppiResizeBatchROI_Advanced{{static_cast<int>(box.x), static_cast<int>(box.y),
                                                static_cast<int>(box.width), static_cast<int>(box.height)},
                                               {0, 0, size.width, size.height}};
        });
        RONDO_BENCH_CU(cuMemcpyHtoDAsync, raw_cuda::address(boxes), staged, bytes, context.hStream);
        const DeviceFrame& input = frames[number % frames.size()];
        const std::array<const Npp8u*, 2> planes{first_of(input, 0), first_of(input, 1)};
        check(nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(planes.data(), pitch_of(input), first_of(large), pitch_of(large),
                                                size_of(input), context));
        auto* const sources = reinterpret_cast<NppiImageDescriptor*>(cuda::pointer(descriptors));
        check(nppiResizeBatch_8u_C3R_Advanced_Ctx(size.width, size.height, sources, sources + of.boxes,
                                                  static_cast<NppiResizeBatchROI_Advanced*>(boxes.get()),
                                                  static_cast<unsigned>(of.boxes), NPPI_INTER_LINEAR, context));
        float* const values = cuda::pointer(floats);
        const auto pitch = static_cast<int>(of.width * sizeof(float));
        check(nppiConvert_8u32f_C3R_Ctx(first_of(small), pitch_of(small), values, 3 * pitch, size_of(small), context));
        check(nppiSubC_32f_C3IR_Ctx(mean.data(), values, 3 * pitch, size_of(small), context));
        check(nppiMulC_32f_C3IR_Ctx(factor.data(), values, 3 * pitch, size_of(small), context));
        float* const out = cuda::pointer(tensor);
        const std::array results{out, out + of.elements() / 3, out + of.elements() / 3 * 2};
        check(nppiCopy_32f_C3P3R_Ctx(values, 3 * pitch, results.data(), pitch, size_of(small), context));
    };
    call(0);
    const std::vector<float> by_planes = as_floats(queue, tensor);
    std::vector<float> by_boxes(by_planes.size());
    const std::size_t area = of.width * of.height;
    for (std::size_t i = 0; i < by_boxes.size(); ++i)
        by_boxes[i] = by_planes[(i / area % 3 * of.boxes + i / area / 3) * area + i % area];
    check_close(of.expected(queue), by_boxes, 0.08);
    return npp_calls(queue, call);
}

Work npp_warp(const WarpCase& of) {
    const raw_cuda::Current current;
    const Queue queue(device_for(Backend::cuda));
    const std::vector<DeviceFrame> outputs = wavy_frames(queue, WarpCase::format);
    const std::vector<Vec<float, 2>> map = WarpCase::map();
    std::vector<float> planes(2 * map.size());
    for (std::size_t i = 0; i < planes.size(); ++i) planes[i] = map[i % map.size()][i / map.size()];
    const Buffer<float> coordinates(queue.device(), planes.size());
    queue.write(planes, coordinates);

    const auto call = [=, inputs = wavy_frames(queue, WarpCase::format),
                       context = context_of(queue)](std::size_t number) {
        const DeviceFrame& input = inputs[number % inputs.size()];
        const DeviceFrame& output = outputs[number % inputs.size()];
        const float* const across = cuda::pointer(coordinates);
        const auto pitch = static_cast<int>(input.width() * sizeof(float));
        check(of.is_remap
                  ? nppiRemap_8u_C3R_Ctx(first_of(input), size_of(input), pitch_of(input), all_of(input), across, pitch,
                                         across + coordinates.size() / 2, pitch, first_of(output), pitch_of(output),
                                         size_of(output), NPPI_INTER_LINEAR, context)
                  : nppiWarpPerspective_8u_C3R_Ctx(first_of(input), size_of(input), pitch_of(input), all_of(input),
                                                   first_of(output), pitch_of(output), all_of(output),
                                                   reinterpret_cast<const double (*)[3]>(WarpCase::matrix.data()),
                                                   NPPI_INTER_LINEAR, context));
    };
    call(0);
    check_close(of.expected(queue), as_floats(queue, outputs[0].plane(0).bytes), 1);
    return npp_calls(queue, call);
}

const Registration npp_regions([] {
    add(few_crops.name, "npp", [] { return npp_crops(few_crops); });
    for (const WarpCase& each : warp_cases) add(each.name, "npp", [=] { return npp_warp(each); });
});

}  // namespace
}  // namespace rondo::bench
