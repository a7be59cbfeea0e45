#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/bench.hpp"

namespace rondo::bench {

struct Entry {
    std::string name;  ///< AREA/CASE/WHO.
    std::function<Work()> prepare;
    Timing timing;
};

struct Case {
    std::string name;  ///< AREA/CASE.
    std::vector<Entry> entries;
};

/// All that was added, with each case where its first benchmark came.
std::vector<Case>& cases();

}  // namespace rondo::bench
