#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "rondo/export.hpp"

namespace rondo::video {

struct StageOption {
    std::string_view name;
    std::string_view default_value;  ///< As it would be written; empty if a value must be given.
    std::string_view help;
};

/// A stage of a chain's text. Its first option needs no name there.
struct StageInfo {
    std::string_view name;
    std::string_view help;
    std::span<const StageOption> options;
};

/// Every stage that `Chain::parse` takes. The texts last as long as the program.
RONDO_API std::vector<StageInfo> stages();

}  // namespace rondo::video
