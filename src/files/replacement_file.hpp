#pragma once

// For the command and the FFmpeg adapter, which each compile it.

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>

namespace rondo::files {

inline bool is_same_file(const struct stat& a, const struct stat& b) {
    return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/// Standard output may be open for appending, so it is never replaced, whatever path leads to it.
inline bool is_standard_output(const struct stat& file) {
    struct stat standard{};
    return fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(file, standard);
}

/// A hidden file beside a regular one, which need not exist. It takes that one's place at `commit`, and is otherwise
/// removed. A link stays, and what it points to is replaced. Each call throws std::system_error.
class ReplacementFile {
public:
    /// `new_mode`, less the umask, is for a path that has no file; else the owner and the permissions are kept.
    ReplacementFile(const std::filesystem::path& path, mode_t new_mode) : target_(std::filesystem::absolute(path)) {
        struct stat existing{};
        const bool exists = stat(path.c_str(), &existing) == 0;
        check(exists ? access(path.c_str(), W_OK) == 0 : errno == ENOENT);
        while (std::filesystem::is_symlink(target_))
            target_ = target_.parent_path() / std::filesystem::read_symlink(target_);

        // The extension helps FFmpeg to read the file back.
        std::random_device random;
        path_ = target_.parent_path() /
                fmt::format(".rondo-{:08x}{:08x}{}", random(), random(), path.extension().string().substr(0, 16));
        descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : new_mode);
        check(descriptor_ >= 0);
        if (!exists) return;
        // Some file systems keep neither owners nor permissions.
        const bool keeps_group = fchown(descriptor_, existing.st_uid, existing.st_gid) == 0 ||
                                 fchown(descriptor_, static_cast<uid_t>(-1), existing.st_gid) == 0;
        fchmod(descriptor_, existing.st_mode & (keeps_group ? 0777 : 0707));
    }
    ReplacementFile(const ReplacementFile&) = delete;
    ReplacementFile& operator=(const ReplacementFile&) = delete;
    ~ReplacementFile() {
        close(descriptor_);
        if (!is_committed_) unlink(path_.c_str());
    }

    /// Where the bytes are until `commit`.
    const std::filesystem::path& path() const { return path_; }
    int descriptor() const { return descriptor_; }

    void commit() {
        check(fsync(descriptor_) == 0);
        std::filesystem::rename(path_, target_);
        is_committed_ = true;
    }

private:
    static void check(bool succeeded) {
        if (!succeeded) throw std::system_error(errno, std::generic_category());
    }

    std::filesystem::path target_;
    std::filesystem::path path_;
    int descriptor_ = -1;
    bool is_committed_ = false;
};

}  // namespace rondo::files
