#pragma once

#include <functional>
#include <span>
#include <string>

#include "selftest/check.hpp"

namespace rondo::selftest {

/// Every part, each after those that it builds on.
std::vector<Part> all_parts();

/// The parts of these names, in the order of `all_parts`; all of them for no name.
///
/// @throws InvalidArgument, listing the parts, for a name that is none.
std::vector<Part> parts_named(std::span<const std::string> names);

struct Tally {
    std::size_t passed = 0;
    std::size_t failed = 0;
    std::size_t skipped = 0;
};

/// Runs each check on a queue of its own, whatever those before it threw, and gives `print` a line for each and one
/// for the tally. A check's name is printed before it runs, so that a report that breaks off shows where.
Tally run_checks(const Device& device, std::span<const Part> parts, const std::function<void(std::string_view)>& print);

}  // namespace rondo::selftest
