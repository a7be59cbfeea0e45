#pragma once

#include <optional>

#include "ffmpeg/watchdog.hpp"
#include "ffmpeg/write/target.hpp"
#include "files/replacement_file.hpp"

namespace rondo::ffmpeg {

/// A file that takes its name when it is complete. Until then it is a hidden one in the same folder, which the
/// destructor removes. A pipe, a device or a URL is written directly.
class OutputFile {
public:
    /// A URL's protocol takes its own out of `options`, and needs the watchdog, which must outlive it.
    ///
    /// @throws CannotOpen if the target cannot be written.
    explicit OutputFile(const Target& target, Watchdog* watchdog = nullptr, Dictionary* options = nullptr);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    AVIOContext* io() const { return io_; }
    bool is_seekable() const { return (io_->seekable & AVIO_SEEKABLE_NORMAL) != 0; }
    /// Where the bytes are until `commit`; empty if they go straight to the target.
    std::filesystem::path temporary() const { return replacement_ ? replacement_->path() : std::filesystem::path(); }

    void write(std::span<const std::uint8_t> bytes);
    /// Throws a FileError if a write has failed.
    void check() const;
    /// Empties a temporary file.
    void start_over();
    void close();
    /// After `close`. Returns where the file is: if it is not complete, it replaces nothing.
    std::filesystem::path commit(bool is_complete);
    /// Another name in the same folder.
    void commit_as(const std::filesystem::path& path);

private:
    std::filesystem::path path_;
    std::string action_;
    Watchdog* watchdog_;
    std::optional<files::ReplacementFile> replacement_;
    AVIOContext* io_ = nullptr;
};

/// Has FFmpeg's waits end when `watchdog` fires.
AVIOInterruptCB interrupt_by(Watchdog& watchdog);

}  // namespace rondo::ffmpeg
