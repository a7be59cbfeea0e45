#include "lz4/checksum.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace rondo::lz4 {

struct Checksum::State {
    XXH32_state_t hash;
};

Checksum::Checksum() : state_(std::make_unique<State>()) {
    XXH32_reset(&state_->hash, 0);
}

Checksum::~Checksum() = default;

void Checksum::add(Bytes bytes) {
    if (!bytes.empty()) XXH32_update(&state_->hash, bytes.data(), bytes.size());
}

std::uint32_t Checksum::take() {
    const std::uint32_t value = XXH32_digest(&state_->hash);
    XXH32_reset(&state_->hash, 0);
    return value;
}

}  // namespace rondo::lz4
