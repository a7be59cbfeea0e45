#pragma once

#include "backends/backend.hpp"
#include "backends/cuda/driver.hpp"
#include "backends/cuda/module.hpp"
#include "backends/cuda/target.hpp"

namespace rondo::backend::cuda {

/// It never destroys its context: a primary one lasts as long as the process, and any other is the program's.
class CudaContext final : public Context {
public:
    CudaContext(CUcontext handle, CUdevice device, const DeviceInfo& info, std::shared_ptr<const void> owner = nullptr);

    CUcontext handle() const { return handle_; }
    Target target() const { return target_; }
    std::unique_ptr<CudaModule> load_code(Code code, CudaModule::Origin origin) const;

    void check_not_lost() const override { check_no_fault(); }
    Limits limits() const override;
    std::optional<std::size_t> free_memory() override;
    std::unique_ptr<Memory> allocate(std::size_t bytes) override;
    std::unique_ptr<Memory> allocate_shared(std::size_t bytes) override;
    std::unique_ptr<HostMemory> allocate_host(std::size_t bytes) override;
    std::unique_ptr<Memory> memory_over_host(void* data) override;
    std::unique_ptr<Object> pin(const void* data, std::size_t bytes) override;
    MemoryHints* memory_hints() override { return hints_.get(); }
    bool supports(ImageFormat /*format*/, ImageShape /*shape*/) override { return true; }
    std::unique_ptr<Image> allocate_image(const ImageDescription& description) override;
    std::unique_ptr<Stream> make_stream(Priority priority) override;
    language::FeatureMacros feature_macros() const override;
    std::unique_ptr<Module> compile(const language::Source& source, const language::Outline& outline) override;
    bool compiles_side_by_side() const override { return true; }
    std::unique_ptr<Module> compile_in_background(const language::Source& source,
                                                  const language::Outline& outline) override;
    std::unique_ptr<Module> load(const std::string& binary, const language::Source& source) override;

private:
    std::shared_ptr<const void> owner_;
    CUcontext handle_;
    CUdevice device_;
    Target target_;
    std::size_t local_memory_;
    std::unique_ptr<MemoryHints> hints_;
};

std::size_t device_attribute(CUdevice device, CUdevice_attribute attribute);
Target target_for(int architecture);

}  // namespace rondo::backend::cuda
