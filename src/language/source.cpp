#include "language/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "language/past_limit.hpp"

namespace rondo::language {
namespace {

std::string error_at(const Source& source, Location where, std::string_view message) {
    return fmt::format("{}:{}: error: {}", source.files.at(where.file), where.line, message);
}

}  // namespace

bool Source::has_flag(std::string_view flag) const {
    return std::find(flags.begin(), flags.end(), flag) != flags.end();
}

void Source::fail(Location where, std::string_view message) const {
    throw CompileError(error_at(*this, where, message));
}

void Source::fail_limit(Location where, std::string_view message) const {
    throw PastLimit(error_at(*this, where, message));
}

}  // namespace rondo::language
