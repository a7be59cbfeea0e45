#include "lz4/checksum_thread.hpp"

#include "lz4/tuning.hpp"

namespace rondo::lz4 {

void ChecksumThread::add(const HostView<const std::uint8_t>& bytes) {
    constexpr std::size_t least_worth_a_thread = 65536;
    if (backlog_.is_empty() && bytes.size() < least_worth_a_thread) {
        checksum_.add(bytes.span());
        return;
    }
    backlog_.shrink_to(chunks_in_flight - 1);
    backlog_.add(thread_.start([this, bytes] { checksum_.add(bytes.span()); }));
}

std::uint32_t ChecksumThread::take() {
    backlog_.shrink_to(0);
    return checksum_.take();
}

}  // namespace rondo::lz4
