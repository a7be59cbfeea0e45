#pragma once

#include <vector>

#include "rondo/video/chain.hpp"
#include "span.hpp"

namespace rondo::python {

/// A Chain, and the arrays that its stages read at every run.
struct ReadingChain {
    video::Chain chain;
    std::vector<Span> arrays;

    const video::Chain& on(const Queue& queue) const {
        for (const Span& array : arrays) array.read_on(queue);
        return chain;
    }
};

}  // namespace rondo::python
