#include "language/preprocessor/headers.hpp"

#include <utility>

#include "embedded_files.hpp"
#include "language/preprocessor/disk.hpp"
#include "language/preprocessor/limits.hpp"

namespace rondo::language::preprocessor {
namespace {

std::string embedded_header_key(const std::string& name) {
    return "kernels/include/" + name;
}

}  // namespace

std::string Origin::identity() const {
    return store == Store::disk ? disk::identity(name) : name;
}

Headers::Headers(const std::map<std::string, std::string>& in_memory, std::vector<std::filesystem::path> folders)
    : in_memory_(in_memory), folders_(std::move(folders)) {}

std::optional<Origin> Headers::find_in(Origin::Store store, const std::filesystem::path& path) const {
    if (store == Origin::Store::disk) {
        if (disk::has_file(path)) return Origin{store, path.string()};
        return std::nullopt;
    }
    for (const std::string& name : {path.string(), path.lexically_normal().string()}) {
        if (store == Origin::Store::memory && in_memory_.contains(name)) return Origin{store, name};
        if (store == Origin::Store::embedded && embedded_files().contains(embedded_header_key(name))) {
            return Origin{store, name};
        }
    }
    return std::nullopt;
}

std::optional<Origin> Headers::find(const std::string& name, bool quoted, const Origin& includer) const {
    const std::filesystem::path path = name;
    if (quoted) {
        if (auto found = find_in(includer.store, std::filesystem::path(includer.name).parent_path() / path)) {
            return found;
        }
    }
    if (auto found = find_in(Origin::Store::embedded, path)) return found;
    if (auto found = find_in(Origin::Store::memory, path)) return found;
    if (path.is_absolute()) return find_in(Origin::Store::disk, path);
    for (const std::filesystem::path& folder : folders_) {
        if (auto found = find_in(Origin::Store::disk, folder / path)) return found;
    }
    return std::nullopt;
}

std::string Headers::read(const Origin& origin) const {
    if (origin.store == Origin::Store::disk) return disk::read(origin.name);
    if (origin.store == Origin::Store::memory) return in_memory_.at(origin.name).substr(0, max_source_bytes + 1);
    return std::string(embedded_files().at(embedded_header_key(origin.name)));
}

}  // namespace rondo::language::preprocessor
