#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "rondo/algorithm/offsets.hpp"
#include "rondo/algorithm/tuning.hpp"
#include "rondo/detail/any_buffer.hpp"
#include "rondo/queue.hpp"

namespace rondo {

template <class T>
concept MatrixValue = std::same_as<T, float> || std::same_as<T, double>;

/// A sparse matrix in compressed rows. A row's entries may be in any order, and those of one column add up.
template <MatrixValue T, IndexInteger Index = std::int32_t, IndexInteger Offset = Index>
struct CsrMatrix {
    std::size_t rows = 0;
    std::size_t columns = 0;
    Buffer<const Offset> row_offsets;  ///< `rows + 1` offsets into the other two; see IndexInteger.
    Buffer<const Index> column_indices;
    Buffer<const T> values;
};

namespace detail {

struct AnyMatrix {
    std::size_t rows;
    std::size_t columns;
    AnyInput row_offsets;
    AnyInput column_indices;
    AnyInput values;
};

RONDO_API void spmv(const Queue& queue, const AnyMatrix& matrix, const AnyInput& x, const AnyOutput& y, double alpha,
                    double beta, const Tuning& tuning);

RONDO_API std::size_t spmv_scratch_bytes(const Device& device, const ElementType& value, std::size_t rows,
                                         std::size_t entries, const Tuning& tuning);

}  // namespace detail

/// `y = alpha * matrix * x + beta * y`. With a `beta` of 0, `y` is not read. Results repeat bit for bit on one device
/// and tuning.
///
/// It does not wait. A wrong offset or column index causes no access outside the buffers: what `y` gets is
/// unspecified, and the queue's next wait throws InvalidArgument.
///
/// @throws InvalidArgument if a buffer's size does not suit the matrix, or `y` overlaps an input without being `x`.
template <class T, class Index, class Offset, InputOf<T> X>
void spmv(const Queue& queue, const CsrMatrix<T, Index, Offset>& matrix, const Buffer<X>& x, const Buffer<T>& y,
          std::type_identity_t<T> alpha = 1, std::type_identity_t<T> beta = 0, const Tuning& tuning = {}) {
    const detail::AnyMatrix any{matrix.rows, matrix.columns, detail::AnyInput(matrix.row_offsets),
                                detail::AnyInput(matrix.column_indices), detail::AnyInput(matrix.values)};
    detail::spmv(queue, any, x, y, alpha, beta, tuning);
}

/// The bytes of scratch memory that the call leases. In place, it leases room for a copy of `x` too.
template <MatrixValue T>
std::size_t spmv_scratch_bytes(const Device& device, std::size_t rows, std::size_t entries, const Tuning& tuning = {}) {
    return detail::spmv_scratch_bytes(device, detail::element_type<T>, rows, entries, tuning);
}

}  // namespace rondo
