#include "npy_file.hpp"

#include <fmt/format.h>

#include <bit>
#include <cerrno>
#include <system_error>
#include <utility>

namespace example {

NpyFile::NpyFile(std::string path, std::size_t width, std::size_t height)
    : path_(std::move(path)), width_(width), height_(height) {}

void NpyFile::append(std::span<const float> frames) {
    if (!file_.is_open()) {
        file_.open(path_, std::ios::binary);
        file_ << header();
    }
    file_.write(reinterpret_cast<const char*>(frames.data()), static_cast<std::streamsize>(frames.size_bytes()));
    frames_ += frames.size() / (3 * width_ * height_);
    file_.seekp(0) << header();
    file_.seekp(0, std::ios::end).flush();
    if (!file_) throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

/// Always 128 bytes: a mark, version 1.0, the length of the text, and the text.
std::string NpyFile::header() const {
    constexpr char text_size = 118;
    const std::string text =
        fmt::format("{{'descr': '{}f4', 'fortran_order': False, 'shape': ({}, 3, {}, {})}}",
                    std::endian::native == std::endian::little ? '<' : '>', frames_, height_, width_);
    return "\x93NUMPY" + std::string{1, 0, text_size, 0} + fmt::format("{:<{}}\n", text, text_size - 1);
}

}  // namespace example
