#include "core/module_builds.hpp"

#include <fmt/ranges.h>

#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "core/background.hpp"
#include "core/digest.hpp"
#include "core/disk_cache.hpp"
#include "language/kernel_alone.hpp"

namespace rondo::detail {
namespace {

trace::Label build_label(const char* name, const language::Source& source, std::span<const Signature> kernels) {
    std::vector<std::string_view> names;
    names.reserve(kernels.size());
    for (const Signature& signature : kernels) names.push_back(signature.name);
    return {"compilation",
            name,
            0,
            {{"source", source.files.front()}, {"kernels", fmt::to_string(fmt::join(names, ", "))}}};
}

/// Null without a binary, or if the driver does not take it.
std::unique_ptr<backend::Module> load_binary(DeviceState& device, const std::optional<std::string>& binary,
                                             const language::Source& source, std::span<const Signature> kernels) {
    if (!binary) return nullptr;
    const trace::HostSlice slice([&] { return build_label("load from cache", source, kernels); });
    return device.context().load(*binary, source);
}

/// What the kernels of one source share.
struct WholeSource {
    language::Source source;
    language::Outline outline;
    std::optional<DiskCache> cache;
};

/// One kernel, which is built by whichever thread comes first: a background one, or one that needs it. A failure is not
/// kept, so the one that needs it tries again and gets the error itself.
class KernelBuild {
public:
    KernelBuild(DeviceState& device, std::shared_ptr<const WholeSource> whole, const Signature& kernel, std::string key)
        : device_(device),
          whole_(std::move(whole)),
          kernel_(kernel),
          key_(std::move(key)),
          cached_(whole_->cache ? whole_->cache->load(key_) : std::nullopt) {}

    /// Only before another thread has it.
    bool is_cached() const { return cached_.has_value(); }

    void build_early() noexcept {
        try {
            const std::lock_guard lock(mutex_);
            if (whole_) build();
        } catch (...) {  // NOLINT(bugprone-empty-catch): left for `function` to meet again
        }
    }

    std::unique_ptr<backend::Function> function() {
        const std::lock_guard lock(mutex_);
        if (whole_) build();
        return module_->function(kernel_);
    }

    /// Waits for a build that has started, and keeps any other from starting.
    void end() {
        const std::lock_guard lock(mutex_);
        whole_.reset();
        module_.reset();
    }

private:
    void build() {
        const auto& [source, outline, cache] = *whole_;
        module_ = load_binary(device_, cached_, source, {&kernel_, 1});
        if (!module_) {
            const trace::HostSlice slice([&] { return build_label("compile", whole_->source, {&kernel_, 1}); });
            if (std::exchange(cached_, std::nullopt)) device_.count(&Counters::compilations);
            const language::Source alone = language::kernel_alone(source, outline, kernel_.name);
            module_ = device_.context().compile_in_background(alone, language::read_outline(alone));
            if (cache && cache->prepare()) cache->store(key_, module_->binary());
        }
        cached_.reset();
        whole_.reset();
    }

    DeviceState& device_;
    std::mutex mutex_;
    std::shared_ptr<const WholeSource> whole_;  ///< Null once there is nothing left to do.
    const Signature kernel_;
    const std::string key_;
    std::optional<std::string> cached_;  ///< The disk cache's binary.
    std::unique_ptr<backend::Module> module_;
};

class ModuleOfEachKernel final : public backend::Module {
public:
    ModuleOfEachKernel(DeviceState& device, const std::shared_ptr<const WholeSource>& whole, const std::string& key) {
        for (const Signature& kernel : whole->outline.kernels)
            builds_[kernel.name] = std::make_shared<KernelBuild>(device, whole, kernel, digest(key + kernel.name));
    }
    ~ModuleOfEachKernel() override {
        for (const auto& [name, build] : builds_) build->end();
    }

    /// Whether any kernel has to be compiled.
    bool start() const {
        bool compiles = false;
        for (const auto& [name, build] : builds_) {
            if (build->is_cached()) continue;
            background::offer([own = build] { own->build_early(); });
            compiles = true;
        }
        return compiles;
    }

    std::unique_ptr<backend::Function> function(const Signature& signature) const override {
        return builds_.at(signature.name)->function();
    }
    std::string binary() const override { return {}; }

private:
    std::map<std::string, std::shared_ptr<KernelBuild>> builds_;
};

}  // namespace

std::unique_ptr<backend::Module> build_module(DeviceState& device, const language::Source& source,
                                              const language::Outline& outline, const std::string& key) {
    const std::optional<DiskCache> cache = DiskCache::from_environment();
    if (auto loaded = load_binary(device, cache ? cache->load(key) : std::nullopt, source, outline.kernels))
        return loaded;

    const trace::HostSlice slice([&] { return build_label("compile", source, outline.kernels); });
    std::unique_ptr<backend::Module> module = device.context().compile(source, outline);
    device.count(&Counters::compilations);
    if (cache && cache->prepare()) cache->store(key, module->binary());
    return module;
}

std::unique_ptr<backend::Module> start_module(DeviceState& device, language::Source source,
                                              const language::Outline& outline, const std::string& key) {
    const auto whole =
        std::make_shared<const WholeSource>(WholeSource{std::move(source), outline, DiskCache::from_environment()});
    auto module = std::make_unique<ModuleOfEachKernel>(device, whole, key);
    if (module->start()) device.count(&Counters::compilations);
    return module;
}

}  // namespace rondo::detail
