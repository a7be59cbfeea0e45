#pragma once

// The names of sources and outputs: URLs, and patterns for numbered pictures.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

namespace rondo::ffmpeg {

/// "rtsp"; empty if there is none.
std::string scheme_of(const std::string& url);
/// With its scheme in lower case, as FFmpeg needs it. @throws InvalidArgument, naming `action`, if it has none.
std::string checked_url(const char* action, const std::string& url);
/// Without the password and the query, which may hold a key.
std::string url_for_messages(const std::string& url);

/// A path whose file name has a `%d` or a `%0Nd`. Every other character stands for itself.
class NumberedPath {
public:
    static std::optional<NumberedPath> of(const std::filesystem::path& path);

    std::filesystem::path with(std::size_t number) const;
    /// For FFmpeg, to which every `%` is special.
    std::string escaped() const;

private:
    std::string before_;
    std::size_t digits_ = 1;
    std::string after_;
};

}  // namespace rondo::ffmpeg
