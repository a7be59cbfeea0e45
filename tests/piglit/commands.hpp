#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pool.hpp"

namespace rondo::piglit {

/// The exit status that CTest reports as skipped.
constexpr int skipped = 77;

struct RunRequest {
    std::string target = "rondo";
    PoolOptions pool;
    std::string filter;       ///< Part of a file's path.
    std::size_t sample = 0;   ///< How many files, spread evenly; 0 for all.
    std::string problems_of;  ///< A results file, whose files with a case that did not pass are the only ones run.
    std::string output;
    bool every_device = false;
    bool against_driver = false;
};

/// Gives 1 if a case fails; with `against_driver`, only if the driver alone passes it.
int run_tests(const RunRequest& request);

/// Gives 1 if a case passes in one of `references` but not in `results`.
int compare_results(const std::string& results, const std::vector<std::string>& references);

}  // namespace rondo::piglit
