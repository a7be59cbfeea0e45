#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "rondo/algorithm/op.hpp"
#include "span.hpp"

namespace rondo::python {

/// A number, as the name of its type and its bytes.
using Scalar = std::pair<std::string, std::string>;

/// Calls `visit` with the number in its own type.
template <class Visit>
auto with_scalar(const Scalar& scalar, const Visit& visit) {
    return with_element(element_named(scalar.first), [&]<class T>(std::type_identity<T>) {
        T value{};
        std::memcpy(&value, scalar.second.data(), std::min(scalar.second.size(), sizeof(T)));
        return visit(value);
    });
}

/// An Op, and the arrays that it reads.
struct Operator {
    Op op;
    std::vector<Span> tables;

    const Op& on(const Queue& queue) const {
        for (const Span& table : tables) table.read_on(queue);
        return op;
    }
};

}  // namespace rondo::python
