#include "rondo/half.hpp"

#include "language/half_bits.hpp"

namespace rondo {

half::half(double value) : bits_(language::to_half_bits(value)) {}

half::operator float() const {
    return language::from_half_bits(bits_);
}

}  // namespace rondo
