#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "backends/backend.hpp"
#include "backends/cuda/driver.hpp"
#include "backends/cuda/nvrtc.hpp"

namespace rondo::backend::cuda {

class CudaFunction final : public Function {
public:
    CUfunction handle = nullptr;
};

class CudaModule final : public Module {
public:
    enum class Origin : std::uint8_t { opencl_c, native };

    /// @throws CompileError if the driver refuses the code.
    CudaModule(CUcontext context, Code code, Origin origin, std::size_t device_local_memory);
    ~CudaModule() override;

    std::unique_ptr<Function> function(const Signature& signature) const override;
    std::string binary() const override { return code_.binary; }

    struct Variable {
        CUdeviceptr address = 0;
        std::size_t bytes = 0;
    };
    Variable variable(std::string_view name) const;

private:
    std::string symbol_of(std::string_view name) const;

    CUcontext context_;
    Code code_;
    Origin origin_;
    std::size_t device_local_memory_;
    CUmodule handle_ = nullptr;
};

/// Compiled OpenCL C that goes to the driver only at the first `function`, since loading code may wait for the device.
class UnloadedModule final : public Module {
public:
    UnloadedModule(CUcontext context, std::string binary, std::size_t device_local_memory);

    std::unique_ptr<Function> function(const Signature& signature) const override;
    std::string binary() const override { return binary_; }

private:
    CUcontext context_;
    std::string binary_;
    std::size_t device_local_memory_;
    mutable std::mutex mutex_;
    mutable std::optional<CudaModule> loaded_;
};

/// Links relocatable `code` with the device run time at `library`, into a CUBIN.
std::string link_device_runtime(CUcontext context, const std::string& code, Target target,
                                const std::filesystem::path& library);

}  // namespace rondo::backend::cuda
