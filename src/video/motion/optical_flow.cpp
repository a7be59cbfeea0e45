#include "rondo/video/optical_flow.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "common/refuse.hpp"
#include "common/rounding.hpp"
#include "library/kernel_files.hpp"
#include "rondo/library/checks.hpp"
#include "video/format_checks.hpp"
#include "video/motion/motion_search.hpp"
#include "video/temporal/frame_arguments.hpp"
#include "video/temporal/window_contents.hpp"

namespace rondo::video {

namespace {

constexpr const char* flow_action = "OpticalFlow::run";

constexpr std::array flow_passes{
    SearchPass{.stride_bits = 3,
               .rivals = 8,
               .steps = 1,
               .radius = 3,
               .gap = 2,
               .rounds = 2,
               .same_start = 0.03F,
               .falloff = 0.17F},
    SearchPass{
        .stride_bits = 2, .rivals = 16, .steps = 2, .radius = 3, .rounds = 2, .same_start = 0.03F, .falloff = 0.17F},
    SearchPass{
        .stride_bits = 2, .rivals = 16, .steps = 4, .radius = 3, .rounds = 2, .same_start = 0.03F, .falloff = 0.17F},
};
constexpr SearchWeights flow_weights{
    .rival_handicap = 0.5F, .doubtful_firmness = 4, .most_firmness = 500, .disagreement = 0.25F, .slope_decay = 8};

struct Spreading {
    std::int32_t level;
    std::int32_t step;
    std::int32_t columns;
    std::int32_t has_confidence;
};

/// An interlaced frame is seen through its first field.
RowChoice rows_to_search(const FrameFormat& format) {
    if (!is_interlaced(format.fields) || format.height < 2) return {};
    return {format.fields == Fields::bottom_first ? 1U : 0U, 2};
}

SearchPlan plan_for(FlowQuality quality, const FrameFormat& format) {
    // The first halving removes a mosaic's pattern, and the steps of a field's doubled rows.
    const bool has_pattern = pixel_info(format.pixels).model == ColourModel::bayer || is_interlaced(format.fields);
    const std::size_t best_level = has_pattern ? 1 : 0;
    return {quality == FlowQuality::fast       ? 2
            : quality == FlowQuality::balanced ? 1
                                               : best_level,
            flow_passes, flow_weights};
}

template <class T>
void check_result(const Queue& queue, const char* role, const Buffer<T>& buffer, FlowGrid grid) {
    if (buffer.size() < grid.size()) {
        detail::refuse(
            "{}: the buffer for {} has {} elements, but the grid of {}x{} needs {}; allocate grid(format).size()",
            flow_action, role, buffer.size(), grid.width, grid.height, grid.size());
    }
    library::check_device(flow_action, queue, role, buffer);
}

}  // namespace

class OpticalFlow::State {
public:
    struct Results {
        const Buffer<Vec<float, 2>>& vectors;
        const Buffer<float>& confidence;
    };

    explicit State(const FlowOptions& options) : options_(options) {}

    FlowGrid grid(const FrameFormat& format) const {
        return {divide_up(format.width, options_.step), divide_up(format.height, options_.step)};
    }

    void check(const Queue& queue, const FrameFormat& format, const Results& results) const {
        check_result(queue, "the vectors", results.vectors, grid(format));
        if (results.confidence.empty()) return;
        check_result(queue, "the confidence", results.confidence, grid(format));
        const std::size_t count = grid(format).size();
        if (results.vectors.slice(0, count).overlaps(results.confidence.slice(0, count))) {
            detail::refuse("{}: the confidence overlaps the vectors; give it a buffer of its own", flow_action);
        }
    }

    void run(const Queue& queue, const ConstDeviceFrame& before, const ConstDeviceFrame& after,
             const Results& results) {
        prepare(queue, before.format(), 2);
        ring_.reset();
        build(slots_[0], before);
        build(slots_[1], after);
        search(slots_[0].pyramid, slots_[1].pyramid, before.format(), results);
    }

    void run(const FrameWindow& window, std::ptrdiff_t offset, const Results& results) {
        if (ring_ != window.contents_->turn) {
            ring_ = window.contents_->turn;
            earliest_ = latest_ = 0;
            for (Slot& slot : slots_) slot.number.reset();
        }
        earliest_ = std::min(earliest_, offset);
        latest_ = std::max(latest_, offset);
        const auto span = static_cast<std::size_t>(latest_ - earliest_ + 1);
        prepare(window.queue(), window.format(), span);

        const auto pyramid_at = [&](std::ptrdiff_t at) -> const Pyramid& {
            const std::uint64_t number =
                window.number() + std::clamp<std::ptrdiff_t>(at, window.index().earliest, window.index().latest);
            Slot& slot = slots_[number % span];
            if (slot.number != number || slot.fields != window.format().fields) build(slot, window[at]);
            slot.number = number;
            return slot.pyramid;
        };
        const Pyramid& present = pyramid_at(0);
        search(present, pyramid_at(offset), window.format(), results);
    }

private:
    struct Slot {
        Pyramid pyramid;
        std::optional<std::uint64_t> number;  ///< Of the frame of `ring_` that it holds.
        Fields fields = Fields::unspecified;
    };

    void prepare(const Queue& queue, const FrameFormat& format, std::size_t slots) {
        if (!search_ || search_->queue() != queue) {
            slots_.clear();
            search_.emplace(queue, 1, library::cached_file(queue.device(), "video/motion/flow.cl"));
        }
        if (const Extent size(format.width, format.height); std::exchange(size_, size) != size) {
            // Their memory may be replaced.
            for (Slot& slot : slots_) slot.number.reset();
        }
        search_->prepare(format.width, format.height, plan_for(options_.quality, format));
        slots_.resize(std::max(slots_.size(), slots));
        for (Slot& slot : std::span(slots_).first(slots)) search_->make_room_in(slot.pyramid);
    }

    void build(Slot& slot, const ConstDeviceFrame& frame) const {
        slot.number.reset();
        slot.fields = frame.format().fields;
        read_luma(search_->queue(), frame, rows_to_search(frame.format()), slot.pyramid.whole, search_->plane());
        search_->halve(slot.pyramid);
    }

    void search(const Pyramid& from, const Pyramid& to, const FrameFormat& format, const Results& results) const {
        search_->run(from, std::array{&to});
        const auto narrow = [](std::size_t value) { return static_cast<std::int32_t>(value); };
        const Spreading spreading{narrow(search_->finest_level()), narrow(options_.step), narrow(grid(format).width),
                                  results.confidence.empty() ? 0 : 1};
        const Kernel spread = search_->program().kernel("spread_vectors");
        search_->queue().launch(spread, row_range(spread, divide_up(format.width, 8), divide_up(format.height, 8)),
                                from.whole, to.whole, search_->plane(), search_->nodes(), search_->grid(), spreading,
                                results.vectors, results.confidence);
    }

    const FlowOptions options_;
    std::optional<MotionSearch> search_;
    std::vector<Slot> slots_;
    Extent size_{0, 0};  ///< Of the latest frames.
    /// Stands for the ring of the latest window. The slots span the offsets that have been asked of it.
    std::shared_ptr<const std::uint64_t> ring_;
    std::ptrdiff_t earliest_ = 0;
    std::ptrdiff_t latest_ = 0;
};

OpticalFlow::OpticalFlow(const FlowOptions& options) : state_(std::make_shared<State>(options)) {
    if (options.step < 1 || options.step > max_frame_side) {
        detail::refuse("OpticalFlow: the step is {}, but must be from 1 to {} pixels", options.step, max_frame_side);
    }
    if (options.quality > FlowQuality::best) {
        detail::refuse("OpticalFlow: {} is no FlowQuality; use fast, balanced or best",
                       static_cast<int>(options.quality));
    }
}

FlowGrid OpticalFlow::grid(const FrameFormat& format) const {
    return state_->grid(format);
}

void OpticalFlow::run(const Queue& queue, const ConstDeviceFrame& before, const ConstDeviceFrame& after,
                      const Buffer<Vec<float, 2>>& vectors, const Buffer<float>& confidence) const {
    if (!have_same_coding(before.format(), after.format()))
        check_same_format(flow_action, before.format(), after.format());
    state_->check(queue, before.format(), {vectors, confidence});
    if (before.empty()) return;
    library::check_device(flow_action, queue, "the first frame", before.plane(0).bytes);
    library::check_device(flow_action, queue, "the second frame", after.plane(0).bytes);
    state_->run(queue, before, after, {vectors, confidence});
}

void OpticalFlow::run(const FrameWindow& window, std::ptrdiff_t offset, const Buffer<Vec<float, 2>>& vectors,
                      const Buffer<float>& confidence) const {
    const ConstDeviceFrame other = window[offset];
    state_->check(window.queue(), window.format(), {vectors, confidence});
    if (!other.empty()) state_->run(window, offset, {vectors, confidence});
}

}  // namespace rondo::video
