// Preparing and running a Chain: every check is made before anything is queued.

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "common/refuse.hpp"
#include "rondo/library/checks.hpp"
#include "rondo/video/chain.hpp"
#include "video/chain/launches.hpp"
#include "video/chain/state.hpp"
#include "video/format_checks.hpp"
#include "video/overlap.hpp"
#include "video/regions/region_list.hpp"

namespace rondo::video {

namespace {

using Batch = boost::container::small_vector<fusion::BatchFrame, 16>;

void check_tables(fusion::Parameters parameters, const fusion::Plan& plan, const Buffer<std::uint8_t>& written) {
    for (const detail::OpParameter& parameter : parameters) {
        if (parameter.table && parameter.table->overlaps(written)) {
            detail::refuse("Chain::run: the table \"{}\" overlaps the output; give it memory of its own",
                           parameter.name);
        }
    }
    if (std::ranges::any_of(plan.borrowed, [&](const auto& memory) { return memory.overlaps(written); })) {
        detail::refuse(
            "Chain::run: its overlay, coordinates or matrices overlap the output; give them memory of their own");
    }
}

void check_output(fusion::Parameters parameters, const FrameFormat& input, const fusion::Plan& plan,
                  const DeviceFrame& output) {
    if (!equivalent(plan.output, output.format())) {
        detail::refuse("Chain::run: it makes {} of {}, but the output is {}; allocate one of output_format",
                       to_string(plan.output), to_string(input), to_string(output.format()));
    }
    if (!parameters.empty() || !plan.borrowed.empty()) {
        for (const auto& plane : output.planes()) check_tables(parameters, plan, plane.bytes);
    }
    check_planes_apart("Chain::run", output);
}

void check_matrices(const fusion::Plan& plan, std::size_t pictures) {
    if (pictures > plan.most_pictures) {
        detail::refuse("Chain::run: its warp has {} matrices for {} pictures; give it nine floats for each",
                       plan.most_pictures, pictures);
    }
}

/// With no outputs yet.
Batch plan_batch(const Queue& queue, detail::ChainState& state, FrameList inputs,
                 fusion::Launch launch = fusion::Launch::batch) {
    Batch batch;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        ConstDeviceFrame input = inputs[i];
        library::check_device("Chain::run", queue, "the input", input.plane(0).bytes);
        batch.push_back({state.plan(queue.device(), input.format(), launch), std::move(input), {}});
        if (launch == fusion::Launch::batch) check_matrices(*batch.back().plan, inputs.size());
    }
    return batch;
}

DataType sample_type(const PixelInfo& pixels) {
    constexpr std::array types{data_type_of<std::uint8_t>, data_type_of<std::uint16_t>, data_type_of<half>,
                               data_type_of<float>};
    return types.at(static_cast<std::size_t>(pixels.sample));
}

/// The layout of each of `pictures` in the tensor, and the part of it that they take.
std::pair<FrameLayout, Buffer<std::uint8_t>> tensor_for(const Queue& queue, fusion::Parameters parameters,
                                                        const Batch& batch, std::size_t pictures,
                                                        const Buffer<std::uint8_t>& tensor, const DataType& type) {
    const FrameLayout layout = FrameLayout::packed(batch.front().plan->output);
    const FrameFormat& format = layout.format;
    if (const DataType wanted = sample_type(pixel_info(format.pixels)); wanted != type) {
        detail::refuse("Chain::run: it makes {}, whose samples are {}, but the tensor's are {}; convert to its format",
                       to_string(format), to_string(wanted), to_string(type));
    }
    const std::size_t bytes = detail::checked_bytes("Chain::run", pictures, layout.size_bytes());
    if (bytes > tensor.size()) {
        detail::refuse("Chain::run: {} frames of {} need {} elements, but the tensor has {}", pictures,
                       to_string(format), bytes / type.size, tensor.size() / type.size);
    }
    const Buffer<std::uint8_t> written = tensor.slice(0, bytes);
    library::check_device("Chain::run", queue, "the tensor", written);
    check_tables(parameters, *batch.front().plan, written);

    for (std::size_t i = 0; i < batch.size(); ++i) {
        const FrameFormat& made = batch[i].plan->output;
        if (made.width != format.width || made.height != format.height || made.pixels != format.pixels) {
            detail::refuse(
                "Chain::run: a tensor's frames have one size and one pixel format, but frame 0 becomes {} and frame {} "
                "becomes {}; add a resize or a letterbox, and a convert",
                to_string(format), i, to_string(made));
        }
        for (const auto& plane : batch[i].input.planes()) {
            if (plane.bytes.overlaps(written)) {
                detail::refuse("Chain::run: input {} and the tensor overlap; give the tensor its own bytes", i);
            }
        }
    }
    return {layout, written};
}

}  // namespace

void Chain::prepare(const Device& device, PixelFormat pixels) const {
    state_->compile(device, pixels, fusion::Launch::one_frame);
}

void Chain::prepare_batch(const Device& device, PixelFormat pixels) const {
    state_->compile(device, pixels, fusion::Launch::batch);
}

void Chain::prepare(const Device& device, const FrameFormat& input) const {
    check_format("Chain::prepare", input);
    state_->plan(device, input, fusion::Launch::one_frame);
}

void Chain::prepare_batch(const Device& device, const FrameFormat& input) const {
    check_format("Chain::prepare_batch", input);
    state_->plan(device, input, fusion::Launch::batch);
}

void Chain::prepare_regions(const Device& device, const FrameFormat& input, std::size_t frames) const {
    check_format("Chain::prepare_regions", input);
    state_->plan(device, input, fusion::launch_for_regions(frames));
}

void Chain::run(const Queue& queue, const ConstDeviceFrame& input, const DeviceFrame& output) const {
    const auto plan = state_->plan(queue.device(), input.format(), fusion::Launch::one_frame);
    check_output(parameters_, input.format(), *plan, output);
    check_matrices(*plan, 1);
    if (output.empty()) return;
    library::check_device("Chain::run", queue, "the input", input.plane(0).bytes);
    library::check_device("Chain::run", queue, "the output", output.plane(0).bytes);
    if (overlap(input, output)) {
        detail::refuse(
            "Chain::run: the input and the output overlap; a chain cannot work in place, so give it another frame");
    }
    fusion::launch_frame(queue, parameters_, *plan, input, output);
}

void Chain::run(const Queue& queue, FrameList inputs, std::span<const DeviceFrame> outputs) const {
    if (inputs.size() != outputs.size()) {
        detail::refuse("Chain::run: there are {} inputs but {} outputs; give one for each", inputs.size(),
                       outputs.size());
    }
    Batch batch = plan_batch(queue, *state_, inputs);
    for (std::size_t i = 0; i < batch.size(); ++i) {
        check_output(parameters_, batch[i].input.format(), *batch[i].plan, outputs[i]);
        library::check_device("Chain::run", queue, "the output", outputs[i].plane(0).bytes);
        batch[i].output = outputs[i];
    }
    if (const std::optional<BatchOverlap> found = first_overlap(inputs, outputs)) {
        const auto [output, other, other_is_output] = *found;
        if (other_is_output) {
            detail::refuse("Chain::run: outputs {} and {} overlap; give each its own bytes", other, output);
        }
        detail::refuse("Chain::run: input {} and output {} overlap; give the output its own bytes", other, output);
    }
    fusion::launch_batch(queue, parameters_, {batch.data(), batch.size()});
}

void Chain::run_into_tensor(const Queue& queue, FrameList inputs, const Buffer<std::uint8_t>& tensor,
                            const DataType& type) const {
    Batch batch = plan_batch(queue, *state_, inputs);
    if (batch.empty()) return;
    const auto [layout, written] = tensor_for(queue, parameters_, batch, batch.size(), tensor, type);
    const std::size_t frame_bytes = layout.size_bytes();
    for (std::size_t i = 0; i < batch.size(); ++i)
        batch[i].output = DeviceFrame(layout, written.slice(i * frame_bytes, frame_bytes));
    fusion::launch_batch(queue, parameters_, {batch.data(), batch.size()});
}

void Chain::run_regions(const Queue& queue, FrameList inputs, const RegionList& regions,
                        const Buffer<std::uint8_t>& tensor, const DataType& type) const {
    check_regions("Chain::run", queue, regions);
    Batch batch = plan_batch(queue, *state_, inputs, fusion::launch_for_regions(inputs.size()));
    if (regions.size() == 0) return;
    if (batch.empty())
        detail::refuse("Chain::run: there are {} regions but no frames; give at least one", regions.size());
    const auto [layout, written] = tensor_for(queue, parameters_, batch, regions.size(), tensor, type);
    check_regions_apart("Chain::run", regions, written);
    check_matrices(*batch.front().plan, regions.size());
    const DeviceFrame first_slot(layout, written);
    for (fusion::BatchFrame& frame : batch) frame.output = first_slot;
    fusion::launch_regions(queue, parameters_, {batch.data(), batch.size()}, regions, layout.size_bytes());
}

}  // namespace rondo::video
