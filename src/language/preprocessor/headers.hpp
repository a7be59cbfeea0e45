#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rondo::language::preprocessor {

/// Where a text comes from.
struct Origin {
    enum class Store : std::uint8_t { text, memory, embedded, disk };

    Store store = Store::text;
    std::string name;  ///< As errors call it.

    /// The same for every name of one file, for `#pragma once`.
    std::string identity() const;
};

/// Finds and reads what `#include` names.
class Headers {
public:
    /// `in_memory` must outlive this.
    Headers(const std::map<std::string, std::string>& in_memory, std::vector<std::filesystem::path> folders);

    /// Looks beside `includer` if the name was `quoted`, then among Rondo's own headers, in memory, and in the folders.
    std::optional<Origin> find(const std::string& name, bool quoted, const Origin& includer) const;

    /// @throws std::system_error if a file cannot be read.
    std::string read(const Origin& origin) const;

    const std::vector<std::filesystem::path>& folders() const { return folders_; }

private:
    std::optional<Origin> find_in(Origin::Store store, const std::filesystem::path& path) const;

    const std::map<std::string, std::string>& in_memory_;
    std::vector<std::filesystem::path> folders_;
};

}  // namespace rondo::language::preprocessor
