#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace rondo::detail {

/// Compiled programs on disk, one file a key, shared between processes. Nothing here fails: an entry that cannot be
/// read or written is a miss.
///
/// A file is `KEY.rondo-kernel`: the digest of the key and the binary, then the binary.
class DiskCache {
public:
    static constexpr std::uintmax_t default_max_bytes = std::uintmax_t{256} << 20;

    /// The cache that RONDO_CACHE_DIR, XDG_CACHE_HOME or HOME names; nothing if it is off, or there is no home.
    static std::optional<DiskCache> from_environment();

    explicit DiskCache(std::filesystem::path folder, std::uintmax_t max_bytes = default_max_bytes)
        : folder_(std::move(folder)), max_bytes_(max_bytes) {}

    /// Makes the folder; whether entries can be written there.
    bool prepare() const;
    std::optional<std::string> load(const std::string& key) const;
    /// Then removes the entries unused for longest, while all of them exceed the bound.
    void store(const std::string& key, const std::string& binary) const;

private:
    std::filesystem::path path_of(const std::string& key) const;
    void evict() const;

    std::filesystem::path folder_;
    std::uintmax_t max_bytes_;
};

}  // namespace rondo::detail
