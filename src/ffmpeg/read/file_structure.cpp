#include "ffmpeg/read/file_structure.hpp"

#include <bit>
#include <set>

namespace rondo::ffmpeg {

namespace {

/// A number of EBML, which begins with as many zero bits as it has further bytes.
struct EbmlNumber {
    explicit EbmlNumber(AVIOContext& file) : coded(static_cast<std::uint64_t>(avio_r8(&file))) {
        length = std::countl_zero(static_cast<std::uint8_t>(coded)) + 1;
        for (int i = 1; i < length && length <= 8; ++i) coded = coded << 8 | static_cast<unsigned>(avio_r8(&file));
    }

    std::int64_t all_ones() const { return INT64_MAX >> (63 - 7 * std::min(length, 8)); }
    std::int64_t value() const { return static_cast<std::int64_t>(coded) & all_ones(); }
    bool is_unknown() const { return value() == all_ones(); }

    std::uint64_t coded;
    int length;
};

/// The numbers of the tracks in the list that lies from here to `end`.
std::set<std::uint64_t> matroska_tracks(AVIOContext& file, std::int64_t end) {
    constexpr std::uint64_t entry = 0xAE;
    constexpr std::uint64_t number = 0xD7;
    std::set<std::uint64_t> tracks;
    while (avio_tell(&file) < end && file.eof_reached == 0) {
        const std::uint64_t id = EbmlNumber(file).coded;
        const EbmlNumber length(file);
        if (length.length > 8) break;
        if (id != entry && (id != number || length.value() > 8)) avio_skip(&file, length.value());
        if (id != number || length.value() > 8) continue;
        std::uint64_t track = 0;
        for (std::int64_t i = 0; i < length.value(); ++i) track = track << 8 | static_cast<unsigned>(avio_r8(&file));
        tracks.insert(track);
    }
    return tracks;
}

std::string matroska_damage(AVIOContext& file, std::int64_t size) {
    constexpr std::uint64_t segment = 0x18538067;
    constexpr std::uint64_t track_list = 0x1654AE6B;
    constexpr std::uint64_t cluster = 0x1F43B675;
    constexpr std::uint64_t block = 0xA3;
    constexpr std::uint64_t known[] = {0x1A45DFA3, segment,    0x114D9B74, 0x1549A966, track_list, cluster, 0x1C53BB6B,
                                       0x1941A469, 0x1043A770, 0x1254C367, block,      0xA0,       0xA7,    0xAB,
                                       0xAF,       0xE7,       0x5854,     0xBF,       0xEC};
    std::set<std::uint64_t> tracks;
    std::int64_t segment_end = -1;
    std::int64_t cluster_end = 0;
    for (std::int64_t start = 0; start < size && start != segment_end;) {
        avio_seek(&file, start, SEEK_SET);
        const std::uint64_t id = EbmlNumber(file).coded;
        const EbmlNumber length(file);
        if (file.eof_reached != 0) return cut_off_at(size, size + 1);
        const auto invalid = [&] { return fmt::format("it has no valid Matroska element at byte {}", start); };
        if (std::ranges::count(known, id) == 0 || length.length > 8) return invalid();
        const std::int64_t body = avio_tell(&file);
        const std::int64_t end = length.is_unknown() ? body : body + length.value();
        if (start < cluster_end && end > cluster_end) return invalid();
        if (end > size) return cut_off_at(size, end);
        if (id == track_list) tracks.merge(matroska_tracks(file, end));
        if (id == block && !tracks.empty() && !tracks.contains(EbmlNumber(file).value())) return invalid();
        if (id == segment && !length.is_unknown()) segment_end = end;
        if (id == cluster) cluster_end = end;
        start = id == segment || id == cluster ? body : end;
    }
    return {};
}

// Each of these gives the length of the chunk at the position, or 0 if there is none.

/// Cameras append bytes that are no box, so only a box of the video's own is taken to be cut.
std::int64_t box_length(AVIOContext& file, std::int64_t room) {
    constexpr std::int64_t has_long_length = 1;
    std::int64_t length = avio_rb32(&file);
    const unsigned type = avio_rl32(&file);
    if (length == has_long_length) length = static_cast<std::int64_t>(avio_rb64(&file));
    const bool is_own =
        is_one_of<unsigned>(type, {MKTAG('m', 'd', 'a', 't'), MKTAG('m', 'o', 'o', 'f'), MKTAG('m', 'o', 'o', 'v')});
    return length >= 8 && (length <= room || is_own) ? length : 0;
}

std::int64_t riff_length(AVIOContext& file, std::int64_t room) {
    if (avio_rl32(&file) != MKTAG('R', 'I', 'F', 'F')) return 0;
    const std::int64_t length = avio_rl32(&file);
    if (length == UINT32_MAX) return 0;  // It was written to a pipe.
    return 8 + length + (8 + length < room ? length % 2 : 0);
}

std::int64_t page_length(AVIOContext& file, std::int64_t /*room*/) {
    constexpr std::int64_t header_bytes = 27;
    if (avio_rl32(&file) != MKTAG('O', 'g', 'g', 'S')) return 0;
    avio_skip(&file, header_bytes - 5);
    std::int64_t length = header_bytes;
    for (int segments = avio_r8(&file); segments > 0; --segments) length += 1 + avio_r8(&file);
    return length;
}

/// A file's header, or a tag; each with the four bytes of its length behind it, which the last may lack.
std::int64_t tag_length(AVIOContext& file, std::int64_t room) {
    constexpr std::int64_t around_tag = 15;
    const int type = avio_r8(&file);
    const std::int64_t length = avio_rb24(&file);
    if (is_one_of(type, {8, 9, 18})) return around_tag + length == room + 4 ? room : around_tag + length;
    if (type != 'F') return 0;
    avio_skip(&file, 1);
    return std::int64_t{avio_rb32(&file)} + 4;
}

/// Whether the chunk at the position is one that a whole MP4 or FLV file begins with.
bool begins_file(AVIOContext& file) {
    const unsigned first = avio_rl32(&file);
    return first == MKTAG('F', 'L', 'V', 1) || avio_rl32(&file) == MKTAG('f', 't', 'y', 'p');
}

}  // namespace

std::string structural_damage(AVIOContext& file, std::string_view demuxer, std::int64_t video_end) {
    const std::int64_t size = avio_size(&file);
    if (demuxer.starts_with("matroska")) return matroska_damage(file, size);
    const auto length_of_chunk = demuxer.starts_with("mov") ? box_length
                                 : demuxer == "avi"         ? riff_length
                                 : demuxer == "flv"         ? tag_length
                                 : demuxer == "ogg"         ? page_length
                                                            : nullptr;
    for (std::int64_t start = 0; length_of_chunk != nullptr && start < size;) {
        avio_seek(&file, start, SEEK_SET);
        if (video_end > 0 && start >= video_end && begins_file(file)) {
            return fmt::format("another file is joined to it at byte {}, which FFmpeg does not read", start);
        }
        avio_seek(&file, start, SEEK_SET);
        const std::int64_t length = length_of_chunk(file, size - start);
        if (length == 0) break;
        start = av_sat_add64(start, length);
        if (start > size) return cut_off_at(size, start);
    }
    return {};
}

std::string cut_off_at(std::int64_t size, std::int64_t needed) {
    return fmt::format("it is cut off, with {} bytes of at least {}", size, needed);
}

}  // namespace rondo::ffmpeg
