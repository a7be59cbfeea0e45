#pragma once

#include <cstddef>
#include <string_view>

#include "language/source.hpp"

namespace rondo::language {

/// The memory that one stage of a build may fill. A short source can ask for any amount, so each stage counts what it
/// is about to make.
class Budget {
public:
    /// `product` names what the stage makes, for the error. It and `source` must outlive this.
    Budget(const Source& source, std::string_view product, std::size_t mebibytes)
        : source_(source), product_(product), mebibytes_(mebibytes), left_(mebibytes << 20) {}

    /// Takes `count` times `bytes`.
    ///
    /// @throws PastLimit if that is more than is left.
    void spend(Location where, std::size_t bytes, std::size_t count = 1);

private:
    const Source& source_;
    std::string_view product_;
    std::size_t mebibytes_;
    std::size_t left_;
};

}  // namespace rondo::language
