#pragma once

#include <functional>
#include <string_view>

#include "support/bench.hpp"

namespace rondo::bench::lz4 {

/// Adds a peer to the plain cases of every kind of data. Each function is given the kind.
void add_peer(const std::string& who, Work (*compress)(std::string_view), Work (*decompress)(std::string_view));

}  // namespace rondo::bench::lz4
