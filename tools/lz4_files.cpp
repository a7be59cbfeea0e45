#include "lz4_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace rondo::tool {
namespace {

std::string name_of_file(const std::string& path, const char* standard_name) {
    return path == "-" ? standard_name : fmt::format("'{}'", path);
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(name_of_file(path, "standard input")),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb"), std::fclose) {
    if (!file_ || fstat(fileno(file_.get()), &status_) != 0) {
        throw FaultyFile(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
    }
    // The files of /proc and /sys have a small size that is not theirs. Compression finds that of a short file itself.
    constexpr off_t least_believed = 1 << 20;
    const off_t left = status_.st_size - ftello(file_.get());
    if (S_ISREG(status_.st_mode) && left >= least_believed) size_ = left;
}

std::size_t InputFile::read(std::span<std::uint8_t> into) {
    const std::size_t count = std::fread(into.data(), 1, into.size(), file_.get());
    if (std::ferror(file_.get()) != 0) throw FaultyFile(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
    return count;
}

OutputFile::OutputFile(const std::string& path, const InputFile& input) : name_(name_of_file(path, "standard output")) {
    struct stat status{};
    const bool exists = (path == "-" ? fstat(STDOUT_FILENO, &status) : stat(path.c_str(), &status)) == 0;
    check(exists || (errno == ENOENT && !path.empty()));
    if (exists && S_ISREG(status.st_mode) && files::is_same_file(status, input.status())) {
        throw FaultyFile(fmt::format("{} is the input too; name another output", name_));
    }

    if (exists && files::is_standard_output(status)) {
        file_.reset(stdout);
    } else if (exists && !S_ISREG(status.st_mode)) {
        file_.reset(std::fopen(path.c_str(), "wb"));
        check(file_ != nullptr);
    } else {
        open_replacement(path, input);
    }
}

void OutputFile::open_replacement(const std::string& path, const InputFile& input) {
    // A new file is no more open to others than its input.
    const mode_t input_mode = S_ISREG(input.status().st_mode) ? input.status().st_mode | S_IWUSR : 0666;
    try {
        replacement_.emplace(path, input_mode & 0666);
    } catch (const std::system_error& error) {
        throw FaultyFile(fmt::format("cannot write {}: {}", name_, error.code().message()));
    }
    file_.reset(fdopen(dup(replacement_->descriptor()), "wb"));
    check(file_ != nullptr);
}

void OutputFile::write(std::span<const std::uint8_t> bytes) {
    check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size() && std::fflush(file_.get()) == 0);
}

void OutputFile::commit() {
    check(std::fclose(file_.release()) == 0);
    try {
        if (replacement_) replacement_->commit();
    } catch (const std::system_error& error) {
        throw FaultyFile(fmt::format("cannot write {}: {}", name_, error.code().message()));
    }
}

bool OutputFile::is_terminal() const {
    return isatty(fileno(file_.get())) != 0;
}

void OutputFile::check(bool succeeded) const {
    if (!succeeded) throw FaultyFile(fmt::format("cannot write {}: {}", name_, std::strerror(errno)));
}

}  // namespace rondo::tool
