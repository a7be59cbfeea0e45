#pragma once

// The built-in functions whose names carry a type, a width or a rounding mode.

#include <cstddef>
#include <optional>
#include <string_view>

#include "language/parser/types.hpp"

namespace rondo::language {

/// `convert_uchar4_sat_rte`.
struct ConversionName {
    Type type;
    bool saturates = false;
    std::string_view rounding;  ///< "rte", "rtz", "rtp", "rtn", or empty for the default.
};

/// `vload4`, `vstorea_half3_rtz`.
struct TransferName {
    bool stores = false;
    bool aligned = false;
    bool as_half = false;
    std::size_t lanes = 1;
    std::string_view rounding;
};

std::optional<ConversionName> read_conversion_name(std::string_view name);
std::optional<TransferName> read_transfer_name(std::string_view name);

}  // namespace rondo::language
