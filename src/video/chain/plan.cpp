#include "video/chain/plan.hpp"

#include "video/chain/planner.hpp"

namespace rondo::video::fusion {

Plan make_plan(const Device& device, const Lowering& lowered, const Tuning& tuning, Launch launch) {
    Plan plan{lowered.format, {}};
    if (plan.output.empty()) return plan;
    std::size_t parameters = 0;
    for (const Pass& pass : plan_passes(lowered)) {
        PassPlan& made = plan.passes.emplace_back(PassPlan{emit_kernel(device, pass, tuning, launch), pass.target});
        if (lowered.has_real_size()) made.jobs = jobs_for(pass, made.compiled.structure, device.info().compute_units);
        for (const Job& job : made.jobs) {
            if (made.compiled.slots == 0) made.job_arguments.push_back(Argument::from_bytes(job.bytes));
        }
        made.first_parameter = parameters;
        for (const PixelStep& step : pass.steps) {
            if (const auto* compute = std::get_if<Compute>(&step.action); compute != nullptr && compute->table) {
                made.tables.emplace_back(compute->table(device));
            } else if (const auto* user = std::get_if<Operator>(&step.action)) {
                made.parameter_count += detail::parameters_of(*user->op).size();
            }
        }
        parameters += made.parameter_count;
    }
    return plan;
}

}  // namespace rondo::video::fusion
