#pragma once

// FFmpeg's and the system's errors on files, as FileError.

#include "ffmpeg/av.hpp"

namespace rondo::ffmpeg {

/// Nothing has happened yet, so the call was refused as well.
class CannotOpen : public FileError, public InvalidArgument {
public:
    CannotOpen(const std::string& message, std::error_code code)
        : Error(message), FileError(message, code), InvalidArgument(message) {}
};

inline std::error_code error_code_of(int status) {
    constexpr int largest_errno = 4095;
    return {status < 0 && status >= -largest_errno ? AVUNERROR(status) : EIO, std::generic_category()};
}

/// Throws `Failure` with `action` and FFmpeg's reason if `status` is an error.
template <class Failure = FileError>
void check_file_status(int status, std::string_view action) {
    if (status == AVERROR(ENOMEM)) check_status(status, action);
    if (status < 0) throw Failure(fmt::format("{}: {}", action, error_text(status)), error_code_of(status));
}

/// Runs `work`, and makes a `Failure` of its std::system_error.
template <class Failure = FileError, class Work>
auto on_files(std::string_view action, const Work& work) try {
    return work();
} catch (const std::system_error& error) {
    throw Failure(fmt::format("{}: {}", action, error.code().message()), error.code());
}

}  // namespace rondo::ffmpeg
