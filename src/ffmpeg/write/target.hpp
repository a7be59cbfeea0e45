#pragma once

#include <filesystem>
#include <string>

#include "ffmpeg/names.hpp"

namespace rondo::ffmpeg {

/// Where a Writer's bytes go.
struct Target {
    std::filesystem::path path;  ///< For a URL, as messages show it.
    std::string url{};           ///< Empty for a file.

    static Target of_url(const std::string& given) {
        const std::string checked = checked_url("Writer::to_url", given);
        return {url_for_messages(checked), checked};
    }

    std::string scheme() const { return scheme_of(url); }
};

}  // namespace rondo::ffmpeg
