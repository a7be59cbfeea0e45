#include "language/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rondo/error.hpp"

namespace rondo::language {

bool Source::has_flag(std::string_view flag) const {
    return std::find(flags.begin(), flags.end(), flag) != flags.end();
}

void Source::fail(Location where, std::string_view message) const {
    throw CompileError(fmt::format("{}:{}: error: {}", files.at(where.file), where.line, message));
}

}  // namespace rondo::language
