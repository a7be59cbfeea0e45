#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "video/commands.hpp"

namespace rondo::tool {

namespace {

bool is_there(const std::string& name) {
    struct stat status{};
    return lstat(name.c_str(), &status) == 0;
}

bool is_camera(const std::string& name) {
    constexpr unsigned video4linux = 81;
    struct stat status{};
    return stat(name.c_str(), &status) == 0 && S_ISCHR(status.st_mode) && major(status.st_rdev) == video4linux;
}

}  // namespace

bool names_url(const std::string& name) {
    const std::size_t end = name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+");
    return end != 0 && end != std::string::npos && name.compare(end, 3, "://") == 0 &&
           !is_there(name.substr(0, end + 1));
}

ffmpeg::Reader open_input(const Queue& queue, const std::string& name, const Reading& reading) {
    ffmpeg::ReaderOptions options = reading.options;
    if (!reading.capture.empty() || is_camera(name)) {
        options.container = reading.capture;
        return ffmpeg::Reader::from_capture(queue, name, options);
    }
    if (names_url(name)) return ffmpeg::Reader::from_url(queue, name, options);
    options.numbered = ffmpeg::names_numbered_pictures(name) && !is_there(name);
    return {queue, name == "-" ? "/dev/stdin" : name, options};
}

}  // namespace rondo::tool
