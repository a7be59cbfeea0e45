// NPP's calls for the same jobs, on the stream and the frames of a Rondo queue.

#include "support/npp.hpp"
#include "video/chain_cases.hpp"

namespace rondo::bench {
namespace {

using namespace npp;

/// These calls keep pixels' centres in place, as Rondo does; nppiResize moves the picture.
void resize(decltype(&nppiResizeSqrPixel_8u_C1R_Ctx) call, const DeviceFrame& input, const DeviceFrame& output,
            int filter, const NppStreamContext& context) {
    const double factor = static_cast<double>(output.width()) / static_cast<double>(input.width());
    check(call(first_of(input), size_of(input), pitch_of(input), all_of(input), first_of(output), pitch_of(output),
               all_of(output), factor, factor, 0, 0, filter, context));
}

ChainFrames::Call to_rgb(const NppStreamContext& context) {
    return [=](const DeviceFrame& input, const DeviceFrame& output) {
        const std::array<const Npp8u*, 2> planes{first_of(input, 0), first_of(input, 1)};
        check(nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(planes.data(), pitch_of(input), first_of(output), pitch_of(output),
                                                size_of(input), context));
    };
}

/// Six calls: convert, resize, to float, subtract, multiply, to planes.
ChainFrames::Call to_tensor(const Device& device, const ChainCase& of, const NppStreamContext& context) {
    const video::FrameFormat result = of.chain.output_format(of.input);
    const DeviceFrame large = video::allocate_frame(device, {video::PixelFormat::rgb, of.input.width, of.input.height});
    const DeviceFrame small = video::allocate_frame(device, {video::PixelFormat::rgb, result.width, result.height});
    const Buffer<float> floats(device, 3 * result.width * result.height);
    const auto pitch = static_cast<int>(3 * result.width * sizeof(float));
    std::array<float, 3> mean{};
    std::array<float, 3> factor{};
    for (std::size_t i = 0; i < mean.size(); ++i) {
        mean[i] = 255 * tensor_mean[i];
        factor[i] = 1 / (255 * tensor_deviation[i]);
    }
    return [=, convert = to_rgb(context)](const DeviceFrame& input, const DeviceFrame& output) {
        const NppiSize size = size_of(small);
        float* const values = cuda::pointer(floats);
        convert(input, large);
        resize(nppiResizeSqrPixel_8u_C3R_Ctx, large, small, NPPI_INTER_LINEAR, context);
        check(nppiConvert_8u32f_C3R_Ctx(first_of(small), pitch_of(small), values, pitch, size, context));
        check(nppiSubC_32f_C3IR_Ctx(mean.data(), values, pitch, size, context));
        check(nppiMulC_32f_C3IR_Ctx(factor.data(), values, pitch, size, context));
        const std::array planes{first_of<float>(output, 0), first_of<float>(output, 1), first_of<float>(output, 2)};
        check(nppiCopy_32f_C3P3R_Ctx(values, pitch, planes.data(), pitch_of(output), size, context));
    };
}

ChainFrames::Call lanczos(const NppStreamContext& context) {
    return [=](const DeviceFrame& input, const DeviceFrame& output) {
        resize(nppiResizeSqrPixel_8u_C1R_Ctx, input, output, NPPI_INTER_LANCZOS, context);
    };
}

ChainFrames::Call blur(const Queue& queue, const NppStreamContext& context) {
    const std::vector<float> taps = blur_taps();
    const Buffer<float> weights(queue.device(), taps.size());
    queue.write(taps, weights);
    return [=](const DeviceFrame& input, const DeviceFrame& output) {
        check(nppiFilterGaussAdvancedBorder_8u_C1R_Ctx(
            first_of(input), pitch_of(input), size_of(input), {0, 0}, first_of(output), pitch_of(output),
            size_of(output), static_cast<int>(weights.size()), cuda::pointer(weights), NPP_BORDER_REPLICATE, context));
    };
}

/// NPP's plainer call, with a mask of 7 by 7 of its own.
ChainFrames::Call masked_blur(const NppStreamContext& context) {
    return [=](const DeviceFrame& input, const DeviceFrame& output) {
        check(nppiFilterGaussBorder_8u_C1R_Ctx(first_of(input), pitch_of(input), size_of(input), {0, 0},
                                               first_of(output), pitch_of(output), size_of(output), NPP_MASK_SIZE_7_X_7,
                                               NPP_BORDER_REPLICATE, context));
    };
}

enum class NppBlur : bool { separable, masked };

Work npp_work(const ChainCase& of, NppBlur blur_call = NppBlur::separable) {
    const raw_cuda::Current current;
    const Queue queue(device_for(Backend::cuda));
    const NppStreamContext context = context_of(queue);
    const ChainFrames::Call call = of.job == ChainJob::tensor     ? to_tensor(queue.device(), of, context)
                                   : of.job == ChainJob::rgb      ? to_rgb(context)
                                   : of.job == ChainJob::lanczos  ? lanczos(context)
                                   : blur_call == NppBlur::masked ? masked_blur(context)
                                                                  : blur(queue, context);
    const ChainFrames frames(queue, of);
    call(frames.input(0), frames.output(0));
    check_same_work(queue, of, packed_bytes(queue, frames.output(0)), 1);

    Work work = frames.work(call);
    work.run = [run = work.run] {
        const raw_cuda::Current while_running;
        run();
    };
    return work;
}

const Registration npp_chains([] {
    for (const ChainCase& each : chain_cases()) {
        if (each.job == ChainJob::other || each.job == ChainJob::beside_floor) continue;
        add(each.name, "npp", [=] { return npp_work(each); });
        if (each.job == ChainJob::blur) add(each.name, "npp-mask", [=] { return npp_work(each, NppBlur::masked); });
    }
});

}  // namespace
}  // namespace rondo::bench
