#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "results.hpp"
#include "worker.hpp"

namespace rondo::piglit {

struct PoolOptions {
    std::filesystem::path folder;  ///< piglit's.
    unsigned jobs = 1;
    unsigned seconds_per_file = 300;
};

/// Runs `files` on workers, and writes each result to `log` as it comes. A worker is replaced only after a fault: a
/// crash costs its case, and a timeout the rest of its file.
Results run_files(const std::vector<std::string>& files, const TargetChoice& target, const PoolOptions& options,
                  std::ostream& log);

}  // namespace rondo::piglit
