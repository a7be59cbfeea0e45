#include "language/budget.hpp"

#include <fmt/format.h>

namespace rondo::language {

void Budget::spend(Location where, std::size_t bytes, std::size_t count) {
    if (count != 0 && bytes > left_ / count) {
        source_.fail_limit(
            where, fmt::format("{} takes more than {} MiB; split the source, and pass large data in a buffer", product_,
                               mebibytes_));
    }
    left_ -= bytes * count;
}

}  // namespace rondo::language
