#include "ffmpeg/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>

namespace rondo::ffmpeg {

namespace {

/// The result of a system call, as one of FFmpeg's.
int system_status(int result) {
    return result < 0 ? AVERROR(errno) : result;
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path)
    : action_("ffmpeg::Writer: cannot write " + path.string()), target_(path) {
    try {
        struct stat existing {};
        const bool exists = stat(path.c_str(), &existing) == 0;
        if (!exists && errno != ENOENT) check_status<InvalidArgument>(AVERROR(errno), action_);
        if (exists) check_status<InvalidArgument>(system_status(access(path.c_str(), W_OK)), action_);
        if (!exists || S_ISREG(existing.st_mode)) create_temporary();
        // A file system without permissions refuses this, and needs none.
        if (exists && descriptor_ >= 0) fchmod(descriptor_, existing.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
        const std::string url = file_url(temporary_.empty() ? target_ : temporary_);
        check_status<InvalidArgument>(avio_open(&io_, url.c_str(), AVIO_FLAG_WRITE), action_);
    } catch (...) {
        discard();
        throw;
    }
}

OutputFile::~OutputFile() {
    discard();
}

void OutputFile::create_temporary() {
    // The extension helps FFmpeg to read the file back.
    const std::string extension = target_.extension().string().substr(0, 16);
    // A link stays, and what it points to is replaced.
    std::error_code error;
    target_ = std::filesystem::absolute(target_, error);
    while (std::filesystem::is_symlink(target_, error)) {
        target_ = target_.parent_path() / std::filesystem::read_symlink(target_, error);
    }
    std::random_device random;
    const std::filesystem::path name =
        target_.parent_path() / fmt::format(".rondo-{:08x}{:08x}{}", random(), random(), extension);
    descriptor_ = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    check_status<InvalidArgument>(system_status(descriptor_), action_);
    temporary_ = name;
}

void OutputFile::close() {
    avio_flush(io_);
    check_status(io_->error, action_);
    check_status(avio_closep(&io_), action_);
}

void OutputFile::commit() {
    if (temporary_.empty()) return;
    check_status(system_status(fsync(descriptor_)), action_);
    check_status(system_status(std::rename(temporary_.c_str(), target_.c_str())), action_);
    temporary_.clear();
}

void OutputFile::discard() noexcept {
    avio_closep(&io_);
    if (descriptor_ >= 0) ::close(descriptor_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

}  // namespace rondo::ffmpeg
