#include "lz4/data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <set>

#include "support/bench.hpp"

namespace rondo::bench::lz4 {
namespace {

void append_all(std::FILE* file, Bytes& bytes) {
    std::array<std::uint8_t, 65536> part{};
    while (const std::size_t count = std::fread(part.data(), 1, part.size(), file)) {
        bytes.insert(bytes.end(), part.begin(), part.begin() + count);
    }
}

Bytes files_joined(const std::set<std::string>& paths) {
    Bytes bytes;
    for (const std::string& path : paths) {
        std::FILE* file = std::fopen(path.c_str(), "rb");
        if (file == nullptr) throw Skipped(fmt::format("cannot read {}", path));
        append_all(file, bytes);
        std::fclose(file);
    }
    return bytes;
}

Bytes boost_headers() {
    if (!std::filesystem::exists(RONDO_BOOST_HEADERS)) throw Skipped("Boost's headers are not installed");
    std::set<std::string> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(RONDO_BOOST_HEADERS)) {
        if (entry.is_regular_file()) paths.insert(entry.path());
    }
    return files_joined(paths);
}

Bytes frames_from_ffmpeg(std::string_view input) {
    std::FILE* pipe =
        popen(fmt::format("ffmpeg -nostdin -v error {} -pix_fmt yuv420p -f rawvideo -", input).c_str(), "r");
    Bytes bytes;
    if (pipe != nullptr) append_all(pipe, bytes);
    if (pipe == nullptr || pclose(pipe) != 0) throw Skipped("the ffmpeg command failed; see RONDO_LZ4_DATA_DIR");
    return bytes;
}

/// A cube of 256^3 floats: waves where a plume has spread, and the ambient value elsewhere.
Bytes float_field() {
    constexpr std::size_t side = 256;
    std::vector<float> field;
    for (std::size_t i = 0; i < side * side * side; ++i) {
        const auto coordinate = [&](std::size_t step) { return static_cast<double>(i / step % side) / side; };
        const double x = coordinate(1);
        const double y = coordinate(side);
        const double z = coordinate(side * side);
        const double plume = std::max(0.0, 0.35 + 0.3 * z - std::hypot(x - 0.47, y - 0.52));
        field.push_back(static_cast<float>(1 + 40 * plume * std::sin(19 * x + 7 * z) * std::cos(23 * y - 11 * z)));
    }
    Bytes bytes(field.size() * sizeof(float));
    std::memcpy(bytes.data(), field.data(), bytes.size());
    return bytes;
}

Bytes sample_of(std::string_view kind) {
    if (kind == "floats") return float_field();
    if (const char* folder = std::getenv("RONDO_LZ4_DATA_DIR")) {
        return files_joined({std::filesystem::path(folder) / kind});
    }
    if (kind == "text") return boost_headers();
    if (kind == "generated") return frames_from_ffmpeg("-f lavfi -i testsrc2=size=1920x1080:rate=30 -frames:v 32");
    if (std::getenv("RONDO_CLIPS_DIR") == nullptr) throw Skipped("RONDO_CLIPS_DIR does not name the folder of clips");
    return frames_from_ffmpeg(R"(-i "file:$RONDO_CLIPS_DIR/car-detection.mp4")");
}

}  // namespace

std::size_t size_for(const Device& device) {
    return std::size_t{device.info().type == DeviceType::cpu ? 64U : 1024U} << 20;
}

const Bytes& data_of(std::string_view kind, std::size_t size) {
    static std::string kept_kind;
    static std::map<std::size_t, Bytes> kept;
    if (kind != kept_kind) kept.clear();
    kept_kind = kind;
    Bytes& data = kept[size];
    if (data.size() == size) return data;

    const Bytes sample = sample_of(kind);
    if (sample.empty()) throw Skipped(fmt::format("the sample '{}' is empty", kind));
    data.reserve(size);
    while (data.size() < size) {
        data.insert(data.end(), sample.begin(), sample.begin() + std::min(sample.size(), size - data.size()));
    }
    return data;
}

Buffer<std::uint8_t> upload(const Queue& queue, const Bytes& bytes) {
    Buffer<std::uint8_t> buffer(queue.device(), bytes.size());
    queue.write(bytes, buffer);
    return buffer;
}

void check_equal(const Queue& queue, const Buffer<const std::uint8_t>& result, const Bytes& expected) {
    const auto part = allocate_host<std::uint8_t>(queue.device(), std::size_t{8} << 20);
    for (std::size_t start = 0; start < expected.size(); start += part.size()) {
        const auto arrived = part.slice(0, std::min(part.size(), expected.size() - start));
        queue.download(result.slice(start, arrived.size()), arrived).wait();
        if (!std::equal(arrived.begin(), arrived.end(), &expected[start])) {
            throw std::runtime_error("the data did not come back as it was");
        }
    }
}

void report_size(std::string_view kind, std::string_view who, std::size_t size, std::size_t compressed_size) {
    fmt::print(stderr, "lz4/{}: {} writes {} bytes, a ratio of {:.3f}\n", kind, who, compressed_size,
               static_cast<double>(size) / static_cast<double>(compressed_size));
}

}  // namespace rondo::bench::lz4
