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

    // These fill in `bound`, which starts as a value of no bytes.
    void bind(const Parameter& wanted, const ArgumentData& given, backend::Argument& bound);
    void bind_native(const Parameter& wanted, const ArgumentData& given, backend::Argument& bound) const;
    void bind_buffer(const Parameter& wanted, const ArgumentData& given, backend::Argument& bound) const;
    void bind_local(const Parameter& wanted, const ArgumentData& given, backend::Argument& bound);
    void bind_image(const Parameter& wanted, const ArgumentData& given, backend::Argument& bound) const;
    /// Gives the value as the parameter's type.
    const void* convert(const Parameter& wanted, const ArgumentData& given);
    /// Gives its offset.
    std::size_t add_local_memory(const ArgumentData& given, std::size_t alignment);

    std::size_t index_of(const Parameter& wanted) const { return &wanted - function_.signature.parameters.data(); }
    [[noreturn]] void refuse_argument(const Parameter& wanted, std::string_view reason) const;
    [[noreturn]] void refuse_mismatch(const Parameter& wanted, const ArgumentData& given) const;
    [[noreturn]] void refuse_buffer(const Parameter& wanted, const ArgumentData& given) const;

    const DeviceState& device_;
    const backend::Function& function_;
    boost::container::small_vector<backend::Argument, usual_count> list_;
    boost::container::small_vector<std::uint64_t, usual_count> converted_;  ///< By parameter, once one needs it.
    std::size_t local_bytes_ = 0;
};

}  // namespace rondo::detail
