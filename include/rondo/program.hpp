#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rondo/build_options.hpp"
#include "rondo/device.hpp"
#include "rondo/kernel.hpp"
#include "rondo/signature.hpp"

namespace rondo {

/// OpenCL C, built for one device. The same build again comes from memory, or from the disk cache.
class RONDO_API Program {
public:
    /// @throws CompileError, citing the user's file and line.
    Program(const Device& device, std::string_view source, const BuildOptions& options = {});
    /// @throws InvalidArgument if the file cannot be read.
    static Program from_file(const Device& device, const std::filesystem::path& path, const BuildOptions& options = {});

    /// The program that `device` keeps under `key`, from `build` the first time. It saves the preprocessing that a
    /// constructor needs to recognise a source, so it suits a hot path. `key` must name all that the build depends on.
    /// The whole process shares the keys, so start yours with your project's name; "rondo." is the library's.
    static Program cached(const Device& device, std::string_view key, const std::function<Program()>& build);

    // No move: a handle is never empty.
    Program(const Program&) = default;
    Program& operator=(Program other) noexcept {  // the old state goes before its device does
        std::swap(device_, other.device_);
        std::swap(state_, other.state_);
        return *this;
    }

    const Device& device() const { return device_; }
    /// @throws InvalidArgument, listing the kernels, if there is none of that name.
    /// @throws CompileError only with BuildOptions::in_background.
    Kernel kernel(std::string_view name) const;
    /// Of every kernel, in source order. A native program lists none.
    const std::vector<Signature>& signatures() const;

    friend bool operator==(const Program&, const Program&) = default;

private:
    friend detail::Access;
    Program(const Device& device, std::shared_ptr<detail::ProgramState> state)
        : device_(device), state_(std::move(state)) {}

    Device device_;
    std::shared_ptr<detail::ProgramState> state_;
};

}  // namespace rondo
