#include "lz4/uncached_copy.hpp"

#include <algorithm>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace rondo::lz4 {

void copy_uncached(Bytes from, std::uint8_t* to) {
    std::size_t done = 0;
#ifdef __SSE2__
    constexpr std::size_t cache_line = 64;
    constexpr std::size_t page = 4096;  // The processor's own prefetching stops at the end of each.
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(to) % sizeof(__m128i) == 0;
    for (; is_aligned && done + cache_line <= from.size(); done += cache_line) {
        if (done + page < from.size()) __builtin_prefetch(&from[done + page], /*rw=*/0, /*locality=*/2);
        const auto* const source = reinterpret_cast<const __m128i*>(&from[done]);
        auto* const target = reinterpret_cast<__m128i*>(to + done);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < cache_line / sizeof(__m128i); ++i) {
            _mm_stream_si128(target + i, _mm_loadu_si128(source + i));
        }
    }
    _mm_sfence();  // Such stores are not ordered with the later ones that announce them.
#endif
    std::ranges::copy(from.subspan(done), to + done);
}

}  // namespace rondo::lz4
