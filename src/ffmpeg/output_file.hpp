#pragma once

#include <filesystem>

#include "ffmpeg/av.hpp"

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
    const std::filesystem::path& temporary() const { return temporary_; }

    void close();
    /// After `close`.
    void commit();

private:
    void create_temporary();
    void discard() noexcept;

    std::string action_;
    std::filesystem::path target_;
    std::filesystem::path temporary_;
    int descriptor_ = -1;
    AVIOContext* io_ = nullptr;
};

}  // namespace rondo::ffmpeg
