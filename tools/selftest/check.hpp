#pragma once

#include <stdexcept>
#include <string_view>
#include <vector>

#include "rondo/queue.hpp"

namespace rondo::selftest {

/// The device gave something other than the host's reference.
class WrongResult : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The device lacks what a check needs.
class Skipped : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// It passes by returning.
struct Check {
    std::string_view name;
    void (*run)(const Queue& queue);
};

struct Part {
    std::string_view name;
    std::vector<Check> checks;
};

Part transfer_part();
Part launch_part();
Part ring_part();
Part replay_part();
Part group_part();
Part algorithm_part();
Part chain_part();
Part motion_part();
Part measure_part();
Part lz4_part();

}  // namespace rondo::selftest
