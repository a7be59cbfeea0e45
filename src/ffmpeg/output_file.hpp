#pragma once

#include <filesystem>
#include <optional>

#include "ffmpeg/av.hpp"
#include "files/replacement_file.hpp"

namespace rondo::ffmpeg {

/// A file that takes its name when it is complete. Until then it is a hidden one in the same folder, which the
/// destructor removes. A pipe or a device is written directly.
class OutputFile {
public:
    /// @throws InvalidArgument if `path` cannot be written.
    explicit OutputFile(const std::filesystem::path& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    AVIOContext* io() const { return io_; }
    /// Where the bytes are until `commit`; empty for a pipe or a device.
    std::filesystem::path temporary() const { return replacement_ ? replacement_->path() : std::filesystem::path(); }

    void close();
    /// After `close`.
    void commit();

private:
    std::string action_;
    std::optional<files::ReplacementFile> replacement_;
    AVIOContext* io_ = nullptr;
};

}  // namespace rondo::ffmpeg
