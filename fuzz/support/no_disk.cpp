// Stands in for the preprocessor's disk.cpp, so that no `#include` of a fuzzer's input reaches a file.

#include <system_error>

#include "language/preprocessor/disk.hpp"

namespace disk = rondo::language::preprocessor::disk;

bool disk::has_file(const std::filesystem::path& /*path*/) {
    return false;
}

std::string disk::identity(const std::filesystem::path& path) {
    return path.string();
}

std::string disk::read(const std::filesystem::path& /*path*/) {
    throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory));
}
