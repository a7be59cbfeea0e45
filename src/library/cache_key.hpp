#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string_view>

namespace rondo::library {

/// A key for Program::cached, built without formatting or allocation. Texts carry their length, so different parts
/// never give the same key.
class CacheKey {
public:
    CacheKey() { append("rondo."); }

    void add(std::int64_t number) { append({reinterpret_cast<const char*>(&number), sizeof(number)}); }

    void add(std::string_view text) {
        add(std::ssize(text));
        append(text);
    }

    std::string_view text() const { return {bytes_.data(), bytes_.size()}; }

private:
    /// The buffer's own `append` is a call and a loop, which took a fifth of a small algorithm's time on the host.
    void append(std::string_view text) {
        const std::size_t end = bytes_.size();
        bytes_.resize(end + text.size());
        std::ranges::copy(text, bytes_.data() + end);
    }

    fmt::basic_memory_buffer<char, 1024> bytes_;
};

}  // namespace rondo::library
