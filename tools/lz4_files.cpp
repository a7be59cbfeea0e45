#include "lz4_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>

namespace rondo::tool {
namespace {

std::atomic<const char*> unfinished_file = nullptr;

void remove_unfinished_file(int signal) {
    if (const char* path = unfinished_file.load()) unlink(path);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

std::string name_of_file(const std::string& path, const char* standard_name) {
    return path == "-" ? standard_name : fmt::format("'{}'", path);
}

bool is_same_file(const struct stat& a, const struct stat& b) {
    return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/// The file that writing to `path` would reach, which need not exist.
std::filesystem::path follow_links(std::filesystem::path path) {
    while (std::filesystem::is_symlink(path)) path = path.parent_path() / std::filesystem::read_symlink(path);
    return path;
}

mode_t current_umask() {
    const mode_t mask = umask(0);
    umask(mask);
    return mask;
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(name_of_file(path, "standard input")),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb"), std::fclose) {
    if (!file_ || fstat(fileno(file_.get()), &status_) != 0) {
        throw FileError(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
    }
    // The files of /proc and /sys have a small size that is not theirs. Compression finds that of a short file itself.
    constexpr off_t least_believed = 1 << 20;
    const off_t left = status_.st_size - ftello(file_.get());
    if (S_ISREG(status_.st_mode) && left >= least_believed) size_ = left;
}

std::size_t InputFile::read(std::span<std::uint8_t> into) {
    const std::size_t count = std::fread(into.data(), 1, into.size(), file_.get());
    if (std::ferror(file_.get()) != 0) throw FileError(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
    return count;
}

OutputFile::Temporary::~Temporary() {
    if (exists()) unlink(path_.c_str());
    unfinished_file = nullptr;
}

int OutputFile::Temporary::create(const std::filesystem::path& folder) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        if (std::signal(signal, remove_unfinished_file) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
    path_ = folder / ".rondo-lz4-XXXXXX";
    unfinished_file = path_.c_str();
    const int descriptor = mkstemp(path_.data());
    if (descriptor < 0) path_.clear();
    return descriptor;
}

bool OutputFile::Temporary::rename_to(const std::filesystem::path& path) {
    if (std::rename(path_.c_str(), path.c_str()) != 0) return false;
    path_.clear();
    return true;
}

OutputFile::OutputFile(const std::string& path, const InputFile& input) : name_(name_of_file(path, "standard output")) {
    // A closed pipe, or a limit on the size of files, is a write error like any other.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);

    struct stat standard {};
    struct stat status {};
    const bool has_standard = fstat(STDOUT_FILENO, &standard) == 0;
    const bool exists = (path == "-" ? fstat(STDOUT_FILENO, &status) : stat(path.c_str(), &status)) == 0;
    check(exists || (errno == ENOENT && !path.empty()));
    if (exists && S_ISREG(status.st_mode) && is_same_file(status, input.status())) {
        throw FileError(fmt::format("{} is the input too; name another output", name_));
    }

    if (exists && has_standard && is_same_file(status, standard)) {
        file_.reset(stdout);  // also as /dev/stdout, which may be open for appending
    } else if (exists && !S_ISREG(status.st_mode)) {
        file_.reset(std::fopen(path.c_str(), "wb"));
        check(file_ != nullptr);
    } else {
        open_replacement(path, exists ? &status : nullptr, input);
    }
}

void OutputFile::open_replacement(const std::string& path, const struct stat* existing, const InputFile& input) {
    final_path_ = follow_links(path);
    check(existing == nullptr || access(final_path_.c_str(), W_OK) == 0);
    const int descriptor = temporary_.create(final_path_.parent_path());
    check(descriptor >= 0);
    file_.reset(fdopen(descriptor, "wb"));
    check(file_ != nullptr);

    // A new file is no more open to others than its input. Some file systems keep neither owners nor permissions.
    const mode_t input_mode = S_ISREG(input.status().st_mode) ? input.status().st_mode | S_IWUSR : 0666;
    mode_t mode = input_mode & 0666 & ~current_umask();
    if (existing != nullptr) {
        const bool keeps_group = fchown(descriptor, existing->st_uid, existing->st_gid) == 0 ||
                                 fchown(descriptor, static_cast<uid_t>(-1), existing->st_gid) == 0;
        mode = existing->st_mode & (keeps_group ? 0777 : 0707);
    }
    fchmod(descriptor, mode);
}

void OutputFile::write(std::span<const std::uint8_t> bytes) {
    check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size() && std::fflush(file_.get()) == 0);
}

void OutputFile::commit() {
    check(!temporary_.exists() || fsync(fileno(file_.get())) == 0);
    check(std::fclose(file_.release()) == 0);
    check(!temporary_.exists() || temporary_.rename_to(final_path_));
}

bool OutputFile::is_terminal() const {
    return isatty(fileno(file_.get())) != 0;
}

void OutputFile::check(bool succeeded) const {
    if (!succeeded) throw FileError(fmt::format("cannot write {}: {}", name_, std::strerror(errno)));
}

}  // namespace rondo::tool
