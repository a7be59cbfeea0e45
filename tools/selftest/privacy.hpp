#pragma once

#include <string>
#include <vector>

namespace rondo::selftest {

/// The names that could tell who runs a process.
struct Surroundings {
    std::vector<std::string> folders;
    std::vector<std::string> users;
};

/// Those of this process, from its environment.
Surroundings own_surroundings();

/// A driver's message with "<path>" for each path from the root or from a folder of the user's, and "<user>" for the
/// user's name.
std::string without_private_names(std::string message, const Surroundings& surroundings = own_surroundings());

}  // namespace rondo::selftest
