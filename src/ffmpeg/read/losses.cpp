#include "rondo/ffmpeg/losses.hpp"

#include <fmt/ranges.h>

#include <tuple>
#include <vector>

namespace rondo::ffmpeg {

std::string to_string(const Losses& losses) {
    const std::tuple<std::size_t, const char*, const char*> counts[] = {
        {losses.missing_frames, "frame", " missing"},   {losses.damaged_frames, "frame", " damaged"},
        {losses.damaged_packets, "packet", " damaged"}, {losses.dropped_frames, "frame", " dropped"},
        {losses.reconnections, "reconnection", ""},
    };
    std::vector<std::string> parts;
    for (const auto& [count, thing, fate] : counts) {
        if (count > 0) parts.push_back(fmt::format("{} {}{}{}", count, thing, count == 1 ? "" : "s", fate));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace rondo::ffmpeg
