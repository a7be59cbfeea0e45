#pragma once

#include <concepts>
#include <type_traits>

namespace rondo {

/// The type of a segment's offsets, or of a matrix's column indices.
///
/// Segment `i` is the items from `offsets[i]` up to `offsets[i + 1]`, so there is one offset more than segments. They
/// must not fall, and lie from 0 to the count of items; items outside all segments play no part. Only the device reads
/// them: wrong ones cause no access outside the buffers, and the queue's next wait throws InvalidArgument.
template <class T>
concept IndexInteger = std::integral<T> && !std::same_as<std::remove_const_t<T>, bool>;

}  // namespace rondo
