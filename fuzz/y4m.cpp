// The Y4M reader of the ring_buffer example.

#include "y4m.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>
#include <vector>

namespace {

/// The path of a file in memory that holds the input.
std::string file_with(const std::uint8_t* data, std::size_t size) {
    static const int file = memfd_create("input", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != static_cast<ssize_t>(size)) std::abort();
    return "/proc/self/fd/" + std::to_string(file);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        y4m::Reader reader(file_with(data, size));
        const y4m::Header& header = reader.header();
        const std::size_t pixels = header.width * header.height;
        if (pixels == 0 || header.frame_size < pixels || header.frame_size > 3 * pixels) std::abort();
        if (header.frame_size > 2 * size) return 0;

        std::vector<std::uint8_t> frame(header.frame_size);
        while (reader.read(frame)) {
            if (reader.frames_read() * frame.size() > size) std::abort();
        }
        if (reader.fault().empty() && reader.read(frame)) std::abort();
    } catch (const std::runtime_error&) {
        // A refusal is a right answer. Any other exception is a finding.
    }
    return 0;
}
