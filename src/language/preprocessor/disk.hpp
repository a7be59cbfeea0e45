#pragma once

// All that the preprocessor asks of the file system. The fuzzers link a stand-in for disk.cpp.

#include <filesystem>
#include <string>

namespace rondo::language::preprocessor::disk {

/// False for a folder, a device or a pipe.
bool has_file(const std::filesystem::path& path);

/// The same for every name of one file.
std::string identity(const std::filesystem::path& path);

/// The file's content. Reading stops soon after `max_source_bytes`.
///
/// @throws std::system_error if it cannot be read, or is a pipe that gives nothing.
std::string read(const std::filesystem::path& path);

}  // namespace rondo::language::preprocessor::disk
