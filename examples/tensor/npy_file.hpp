#pragma once

#include <cstddef>
#include <fstream>
#include <span>
#include <string>

namespace example {

/// A NumPy array of floats with the shape (N, 3, height, width). It is a valid one after every `append`.
class NpyFile {
public:
    /// The file is made at the first `append`.
    NpyFile(std::string path, std::size_t width, std::size_t height);

    /// Adds whole frames. @throws std::system_error if they cannot be written.
    void append(std::span<const float> frames);

private:
    std::string header() const;

    std::string path_;
    std::size_t width_;
    std::size_t height_;
    std::size_t frames_ = 0;
    std::ofstream file_;
};

}  // namespace example
