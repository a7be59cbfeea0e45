#include <algorithm>

#include "lz4/checksum.hpp"
#include "rondo/host_memory.hpp"

namespace rondo::lz4 {

void Checksum::add(const Queue& queue, const Buffer<const std::uint8_t>& bytes) {
    constexpr std::size_t piece_size = std::size_t{2} << 20;
    if (bytes.size() <= 8 * piece_size) {  // too little to pay for pinning
        std::vector<std::uint8_t> copy(bytes.size());
        queue.read(bytes, copy);
        add(copy);
        return;
    }
    const auto memory = allocate_host<std::uint8_t>(queue.device(), 2 * piece_size);
    HostView<std::uint8_t> arrived;
    for (std::size_t start = 0; start < bytes.size(); start += piece_size) {
        const auto piece = memory.slice(start % memory.size(), std::min(piece_size, bytes.size() - start));
        const Event downloaded = queue.download(bytes.slice(start, piece.size()), piece);
        add(arrived.span());
        downloaded.wait();
        arrived = piece;
    }
    add(arrived.span());
}

}  // namespace rondo::lz4
