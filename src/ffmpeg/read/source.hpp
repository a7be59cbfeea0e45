#pragma once

#include <functional>

#include "ffmpeg/watchdog.hpp"
#include "rondo/ffmpeg/reader.hpp"

namespace rondo::ffmpeg {

/// Bytes that Rondo reads for FFmpeg.
struct ByteSource {
    /// Returns 0 at the end, or once the watchdog has fired. Without a `size`, positions come in order.
    std::function<std::size_t(std::int64_t position, std::span<std::uint8_t> into, Watchdog& watchdog)> read;
    /// Empty if they can be read only once.
    std::function<std::int64_t()> size;
};

/// Where a video comes from. Unless it is a pipe, it can be opened any number of times.
struct Source {
    enum class Kind : std::uint8_t { bytes, pictures, url, capture };

    Kind kind = Kind::bytes;
    std::string name;  ///< For messages.
    std::string url;   ///< FFmpeg takes an extension from it, and the folder of a playlist.
    /// The protocols that it and what it names may use. Null leaves that to FFmpeg, which gives a server no files.
    const char* protocols = nullptr;
    ByteSource bytes;
    ReaderOptions options;

    bool is_remote() const { return kind == Kind::url || kind == Kind::capture; }

    // These throw as Reader's constructor.

    static Source of_path(const std::filesystem::path& path, const ReaderOptions& options);
    static Source of_url(const std::string& url, const ReaderOptions& options);
    static Source of_capture(const std::string& device, const ReaderOptions& options);
    static Source of_memory(const HostView<const std::uint8_t>& bytes, const ReaderOptions& options);
    static Source of_callbacks(ReadBytes read, SeekBytes seek, const ReaderOptions& options);
};

using SharedSource = std::shared_ptr<const Source>;

}  // namespace rondo::ffmpeg
