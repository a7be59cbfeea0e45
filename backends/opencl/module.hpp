#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "backends/backend.hpp"
#include "backends/opencl/api.hpp"
#include "backends/opencl/launch_order.hpp"

namespace rondo::backend::opencl {

bool is_pocl(const DeviceInfo& info);

class ClFunction final : public Function {
public:
    cl::Kernel kernel;
    /// A kernel object holds its arguments, from the first set to the enqueue.
    mutable std::mutex arguments;
    /// What an argument was last set to. Neither member has a value where that is unknown.
    struct Setting {
        std::optional<std::uint64_t> word;  ///< For a handle, its serial number; else a size.
        std::vector<std::byte> value;
    };
    /// For the hidden argument too. Most launches repeat most settings, and the driver need not be told again.
    mutable std::vector<Setting> last_set;
    mutable std::optional<LaunchOrder> order;  ///< Only on PoCL. Guarded by `arguments` too.
};

struct BuildTarget {
    const cl::Context& context;
    const cl::Device& device;
    const DeviceInfo& info;
};

/// @throws CompileError with the driver's log.
std::unique_ptr<Module> compile_module(const BuildTarget& target, const language::Source& source,
                                       const language::Outline& outline);
/// Null if the driver does not take `binary`.
std::unique_ptr<Module> load_module(const BuildTarget& target, const std::string& binary,
                                    const language::Source& source);

}  // namespace rondo::backend::opencl
