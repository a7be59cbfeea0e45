#pragma once

#include <fmt/format.h>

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
    void append(std::string_view text) { bytes_.append(text.data(), text.data() + text.size()); }

    fmt::basic_memory_buffer<char, 1024> bytes_;
};

}  // namespace rondo::library
