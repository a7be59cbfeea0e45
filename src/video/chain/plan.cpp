#include "video/chain/plan.hpp"

#include <algorithm>

#include "video/chain/state.hpp"

namespace rondo::video::fusion {

namespace {

void borrow(Plan& plan, const Device& device, const Buffer<const std::uint8_t>& memory) {
    if (!memory.empty() && memory.device() != device) {
        detail::refuse("Chain: its overlay, coordinates or matrices lie on another device than {}; copy them there",
                       device.info().name);
    }
    plan.borrowed.push_back(memory);
}

/// Of the plan's last pass.
void add_tables(Plan& plan, const Device& device, const Pass& pass, const Tuning& tuning) {
    PassPlan& made = plan.passes.back();
    if (const auto table = table_of_sample(pass)) {
        borrow(plan, device, table->as<const std::uint8_t>());
        made.tables.emplace_back(*table);
        if (std::holds_alternative<Matrices>(pass.sample.value().map))
            plan.most_pictures = std::min(plan.most_pictures, table->size() / std::tuple_size_v<Homography>);
    }
    for (const PixelStep& step : pass.steps) {
        const auto* compute = std::get_if<Compute>(&step.action);
        if (compute != nullptr && compute->table) made.tables.emplace_back(compute->table(device));
        if (compute == nullptr || !compute->inset) continue;
        const auto& [chain, frame] = *compute->inset;
        for (const auto& plane : frame.planes()) borrow(plan, device, plane.bytes);
        const Lowering lowered(detail::ChainState::of(chain).stages(), frame.format());
        made.insets.push_back(
            {made.tables.size(),
             std::make_shared<const Plan>(make_plan(device, lowered, tuning, Launch::one_frame, Result::floats)),
             frame});
        made.tables.emplace_back(nullptr);
    }
}

}  // namespace

Plan make_plan(const Device& device, const Lowering& lowered, const Tuning& tuning, Launch launch, Result result) {
    Plan plan{.output = lowered.format};
    if (plan.output.empty()) return plan;
    std::size_t parameters = 0;
    // The passes before a region's own work on whole frames.
    Launch own = takes_regions(launch) ? Launch::batch : launch;
    for (const Pass& pass : plan_passes(lowered, result)) {
        if (pass.sample && pass.sample->region_moves) own = launch;
        PassPlan& made =
            plan.passes.emplace_back(PassPlan{emit_kernel(device, pass, tuning, own), pass.target, takes_regions(own)});
        if (lowered.has_real_size()) made.jobs = jobs_for(pass, made.compiled.structure, device.info().compute_units);
        for (const Job& job : made.jobs) {
            if (made.compiled.slots == 0) made.job_arguments.push_back(Argument::from_bytes(job.bytes));
        }
        add_tables(plan, device, pass, tuning);
        made.first_parameter = parameters;
        for (const PixelStep& step : pass.steps) {
            if (const auto* user = std::get_if<Operator>(&step.action))
                made.parameter_count += detail::parameters_of(*user->op).size();
        }
        parameters += made.parameter_count;
    }
    return plan;
}

}  // namespace rondo::video::fusion
