#include "language/preprocessor/disk.hpp"

#include <fcntl.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "language/preprocessor/limits.hpp"

namespace rondo::language::preprocessor::disk {

bool has_file(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
}

std::string identity(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::canonical(path, ignored).string();
}

std::string read(const std::filesystem::path& path) {
    // Opening a pipe that nothing writes to would wait for ever. Reading one gives its end at once.
    const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) throw std::system_error(errno, std::generic_category());
    fcntl(descriptor, F_SETFL, 0);
    const auto close = [](std::FILE* open) { std::fclose(open); };
    const std::unique_ptr<std::FILE, decltype(close)> file(fdopen(descriptor, "rb"), close);
    if (!file) throw std::system_error(errno, std::generic_category());
    std::string text;
    std::array<char, 16384> block{};
    while (text.size() <= max_source_bytes && std::feof(file.get()) == 0) {
        text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
        if (std::ferror(file.get()) != 0) throw std::system_error(errno, std::generic_category());
    }
    if (text.empty() && std::filesystem::is_fifo(path)) throw std::system_error(ENODATA, std::generic_category());
    return text;
}

}  // namespace rondo::language::preprocessor::disk
