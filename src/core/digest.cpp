#include "core/digest.hpp"

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

#include "build_id.hpp"

namespace rondo::detail {

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string build_key(const language::Source& source, const DeviceInfo& device) {
    std::string parts;
    const auto add = [&](std::string_view part) { parts.append(part).push_back('\0'); };
    add(build_id);
    add(to_string(device.backend));
    add(device.name);
    add(device.driver);
    for (const std::string& flag : source.flags) add(flag);
    for (const language::Token& token : source.tokens) {
        parts.push_back(static_cast<char>(token.kind));
        add(token.text);
    }
    return digest(parts);
}

}  // namespace rondo::detail
