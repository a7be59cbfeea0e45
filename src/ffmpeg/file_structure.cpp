#include "ffmpeg/file_structure.hpp"

#include <bit>
#include <fstream>
#include <optional>

#include "ffmpeg/av.hpp"

namespace rondo::ffmpeg {

namespace {

/// Reads numbers at a position, which may pass the end of the file: the bytes there read as 0xFF.
class FileCursor {
public:
    explicit FileCursor(const std::filesystem::path& path) : file_(path, std::ios::binary | std::ios::ate) {
        size_ = file_ ? static_cast<std::uint64_t>(file_.tellg()) : 0;
        file_.seekg(0);
    }

    std::uint64_t size() const { return size_; }
    std::uint64_t position() const { return position_; }
    bool at_end() const { return position_ >= size_; }
    bool past_end() const { return position_ > size_; }

    std::uint64_t big_endian(int bytes, std::uint64_t leading = 0) {
        for (; bytes > 0; --bytes, ++position_) leading = leading << 8 | static_cast<std::uint8_t>(file_.get());
        return leading;
    }

    std::uint64_t little_endian(int bytes) {
        std::uint64_t value = 0;
        for (int i = 0; i < bytes; ++i) value |= big_endian(1) << (8 * i);
        return value;
    }

    void skip(std::uint64_t bytes) {
        position_ += std::min(bytes, UINT64_MAX - position_);
        if (!at_end()) file_.seekg(static_cast<std::streamoff>(position_));
    }

private:
    std::ifstream file_;
    std::uint64_t size_ = 0;
    std::uint64_t position_ = 0;
};

struct EbmlElement {
    std::uint64_t id = 0;  ///< 0 for bytes that are no element.
    std::optional<std::uint64_t> size;
};

/// Both numbers begin with as many zero bits as they have further bytes.
EbmlElement read_ebml_element(FileCursor& file) {
    const auto id_start = static_cast<std::uint8_t>(file.big_endian(1));
    if (id_start < 0x10) return {};
    const std::uint64_t id = file.big_endian(std::countl_zero(id_start), id_start);
    const auto size_start = static_cast<std::uint8_t>(file.big_endian(1));
    if (size_start == 0) return {};
    const int more = std::countl_zero(size_start);
    const std::uint64_t unknown = (std::uint64_t{1} << (7 * (more + 1))) - 1;
    const std::uint64_t size = file.big_endian(more, size_start) & unknown;
    return {id, size != unknown ? std::optional(size) : std::nullopt};
}

std::string matroska_damage(FileCursor& file) {
    constexpr std::uint64_t segment = 0x18538067;
    constexpr std::uint64_t cluster = 0x1F43B675;
    std::optional<std::uint64_t> segment_end;
    std::uint64_t cluster_end = 0;
    while (!file.at_end() && file.position() != segment_end) {
        const std::uint64_t start = file.position();
        const auto [id, size] = read_ebml_element(file);
        if (file.past_end()) break;
        const std::uint64_t end = file.position() + size.value_or(0);
        // The children of a segment have ids of four bytes. The rest are a cluster's, and padding and checksums.
        const bool belongs =
            id >= 0x10000000 || is_one_of(id, {0xA0, 0xA3, 0xA7, 0xAB, 0xAF, 0xE7, 0x5854, 0xBF, 0xEC});
        if (!belongs || (start < cluster_end && end > cluster_end)) {
            return fmt::format("it has no valid Matroska element at byte {}", start);
        }
        if (id == segment) {
            if (end > file.size()) return cut_off_at(file.size(), end);
            if (size) segment_end = end;
        } else if (id == cluster) {
            cluster_end = end;
        } else {
            file.skip(size.value_or(0));
        }
    }
    const std::uint64_t needed = std::max(file.position(), cluster_end);
    return needed > file.size() ? cut_off_at(file.size(), needed) : std::string();
}

/// Cameras append bytes that are no box, so only a box of the video's own counts.
std::string mp4_damage(FileCursor& file) {
    constexpr std::uint64_t large_size = 1;
    while (!file.at_end()) {
        const std::uint64_t start = file.position();
        std::uint64_t size = file.big_endian(4);
        const std::uint64_t type = file.big_endian(4);
        if (size == large_size) size = file.big_endian(8);
        const std::uint64_t header = file.position() - start;
        if (size < header) break;
        file.skip(size - header);
        if (file.past_end() &&
            is_one_of(type, {MKBETAG('m', 'd', 'a', 't'), MKBETAG('m', 'o', 'o', 'f'), MKBETAG('m', 'o', 'o', 'v')})) {
            return cut_off_at(file.size(), file.position());
        }
    }
    return {};
}

std::string avi_damage(FileCursor& file) {
    while (!file.at_end() && file.big_endian(4) == MKBETAG('R', 'I', 'F', 'F')) {
        const std::uint64_t size = file.little_endian(4);
        if (size == UINT32_MAX) break;  // It was written to a pipe.
        file.skip(size);
        if (file.past_end()) return cut_off_at(file.size(), file.position());
        file.skip(size % 2);
    }
    return {};
}

std::string ogg_damage(FileCursor& file) {
    constexpr std::uint64_t to_segment_count = 22;
    while (!file.at_end() && file.big_endian(4) == MKBETAG('O', 'g', 'g', 'S')) {
        file.skip(to_segment_count);
        std::uint64_t size = 0;
        for (std::uint64_t segments = file.big_endian(1); segments > 0 && !file.past_end(); --segments) {
            size += file.big_endian(1);
        }
        if (!file.past_end()) file.skip(size);
    }
    return file.past_end() ? cut_off_at(file.size(), file.position()) : std::string();
}

}  // namespace

std::string structural_damage(const std::filesystem::path& path, std::string_view demuxer) {
    FileCursor file(path);
    if (demuxer.starts_with("matroska")) return matroska_damage(file);
    if (demuxer.starts_with("mov")) return mp4_damage(file);
    if (demuxer == "avi") return avi_damage(file);
    if (demuxer == "ogg") return ogg_damage(file);
    return {};
}

std::string cut_off_at(std::uint64_t size, std::uint64_t needed) {
    return fmt::format("it is cut off, with {} bytes of at least {}", size, needed);
}

}  // namespace rondo::ffmpeg
