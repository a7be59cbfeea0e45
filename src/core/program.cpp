#include "rondo/program.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "common/access.hpp"
#include "common/refuse.hpp"
#include "core/digest.hpp"
#include "core/module_builds.hpp"
#include "core/program_state.hpp"

namespace rondo {
namespace detail {
namespace {

std::shared_ptr<ProgramState> build_program(DeviceState& device, language::Source source, const BuildOptions& options) {
    const bool in_background = options.in_background && device.context().compiles_side_by_side();
    // A build that has to report its errors at once cannot take a program that has only been started.
    const std::string key = build_key(source, device.info) + (in_background ? " in background" : "");
    return device.programs.find_or_build(ProgramTable::Keys::of_sources, key, [&] {
        language::Outline outline = language::read_outline(source);
        std::unique_ptr<backend::Module> module = in_background ? start_module(device, std::move(source), outline, key)
                                                                : build_module(device, source, outline, key);
        return std::make_shared<ProgramState>(device, std::move(module), std::move(outline.kernels));
    });
}

language::FeatureMacros features_of(const Device& device) {
    return Access::state(device)->context().feature_macros();
}

}  // namespace

ProgramState::ProgramState(DeviceState& device, std::unique_ptr<backend::Module> module,
                           std::vector<Signature> signatures)
    : device_(device), module_(std::move(module)), signatures_(std::move(signatures)), is_native_(false) {}

ProgramState::ProgramState(DeviceState& device, std::unique_ptr<backend::Module> module)
    : device_(device), module_(std::move(module)), is_native_(true) {}

ProgramState::~ProgramState() {
    kernels_.clear();
    device_.releaser.release(std::move(module_));
}

Signature ProgramState::signature_of(std::string_view name) const {
    if (is_native_) return {.name = std::string(name), .uses_groups = true};
    std::vector<std::string_view> names;
    for (const Signature& signature : signatures_) {
        if (signature.name == name) return signature;
        names.push_back(signature.name);
    }
    if (names.empty()) refuse("Program::kernel: there is no kernel \"{}\": the program defines none", name);
    refuse("Program::kernel: there is no kernel \"{}\"; the program has {}", name, fmt::join(names, ", "));
}

KernelState& ProgramState::kernel(std::string_view name) {
    process::check_not_forked();
    std::unique_lock lock(mutex_);
    if (const auto found = kernels_.find(name); found != kernels_.end()) return found->second;
    lock.unlock();  // this kernel may still be compiling, which must not hold the others up
    KernelState made{process::own(module_->function(signature_of(name))), is_native_};
    lock.lock();
    return kernels_.try_emplace(std::string(name), std::move(made)).first->second;
}

}  // namespace detail

using detail::Access;

Program::Program(const Device& device, std::string_view source, const BuildOptions& options)
    : device_(device),
      state_(detail::build_program(*Access::state(device),
                                   language::preprocess(source, options, detail::features_of(device)), options)) {}

Program Program::from_file(const Device& device, const std::filesystem::path& path, const BuildOptions& options) {
    return {device,
            detail::build_program(*Access::state(device),
                                  language::preprocess_file(path, options, detail::features_of(device)), options)};
}

Program Program::cached(const Device& device, std::string_view key, const std::function<Program()>& build) {
    const auto build_here = [&] {
        const Program built = build();
        if (built.device() != device) detail::refuse("Program::cached: \"{}\" was built for another device", key);
        return built.state_;
    };
    return {device, Access::state(device)->programs.find_or_build(detail::ProgramTable::Keys::of_callers, key,
                                                                  std::cref(build_here))};
}

Kernel Program::kernel(std::string_view name) const {
    return Access::make<Kernel>(device_, std::shared_ptr<detail::KernelState>(state_, &state_->kernel(name)));
}

const std::vector<Signature>& Program::signatures() const {
    return state_->signatures();
}

const Signature& Kernel::signature() const {
    return state_->function->signature;
}

std::size_t Kernel::max_group_size() const {
    return state_->function->max_group_size;
}

std::size_t Kernel::local_memory() const {
    return state_->function->local_memory;
}

}  // namespace rondo
