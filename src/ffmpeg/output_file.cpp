#include "ffmpeg/output_file.hpp"

namespace rondo::ffmpeg {

OutputFile::OutputFile(const std::filesystem::path& path) : action_("ffmpeg::Writer: cannot write " + path.string()) {
    struct stat existing{};
    const bool exists = stat(path.c_str(), &existing) == 0;
    const bool is_standard = exists && S_ISREG(existing.st_mode) && files::is_standard_output(existing);
    try {
        if (!is_standard && (!exists || S_ISREG(existing.st_mode))) replacement_.emplace(path, 0666);
    } catch (const std::system_error& error) {
        check_status<InvalidArgument>(AVERROR(error.code().value()), action_);
    }
    const std::string url = is_standard ? "pipe:1" : file_url(replacement_ ? replacement_->path() : path);
    check_status<InvalidArgument>(avio_open(&io_, url.c_str(), AVIO_FLAG_WRITE), action_);
}

OutputFile::~OutputFile() {
    avio_closep(&io_);
}

void OutputFile::close() {
    avio_flush(io_);
    check_status(io_->error, action_);
    check_status(avio_closep(&io_), action_);
}

void OutputFile::commit() {
    try {
        if (replacement_) replacement_->commit();
    } catch (const std::system_error& error) {
        check_status(AVERROR(error.code().value()), action_);
    }
}

}  // namespace rondo::ffmpeg
