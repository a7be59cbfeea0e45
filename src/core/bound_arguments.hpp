#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/program_state.hpp"
#include "rondo/argument.hpp"

namespace rondo::detail {

/// The arguments of one launch, checked against the kernel and put as a back end takes them. It points into them.
class BoundArguments {
public:
    /// @throws InvalidArgument, naming the kernel and the parameter.
    BoundArguments(const DeviceState& device, const KernelState& kernel, std::span<const Argument> arguments);
    BoundArguments(const BoundArguments&) = delete;
    BoundArguments& operator=(const BoundArguments&) = delete;

    std::span<const backend::Argument> list() const { return {list_.data(), list_.size()}; }
    /// Of all the `local` arguments, aligned.
    std::size_t local_bytes() const { return local_bytes_; }

private:
    static constexpr std::size_t usual_count = 16;

    backend::Argument bind(const ArgumentData& given);
    backend::Argument bind_native(const ArgumentData& given) const;
    backend::Argument bind_buffer(const ArgumentData& given) const;
    backend::Argument bind_local(const ArgumentData& given);
    backend::Argument bind_value(const ArgumentData& given);
    backend::Argument bind_image(const ArgumentData& given) const;
    /// Gives its offset.
    std::size_t add_local_memory(const ArgumentData& given, std::size_t alignment);

    /// The one being bound.
    const Parameter& parameter() const { return function_.signature.parameters[list_.size()]; }
    [[noreturn]] void refuse_argument(std::string_view reason) const;
    [[noreturn]] void refuse_mismatch(const ArgumentData& given) const;

    const DeviceState& device_;
    const backend::Function& function_;
    boost::container::small_vector<backend::Argument, usual_count> list_;
    boost::container::small_vector<std::uint64_t, usual_count> converted_;  ///< By parameter.
    std::size_t local_bytes_ = 0;
};

}  // namespace rondo::detail
