#pragma once

#include "rondo/error.hpp"

namespace rondo::language {

/// A source is too large or too deep. Unlike what the parser merely cannot read, this is not left to a driver to judge.
class PastLimit : public CompileError {
public:
    using CompileError::CompileError;
};

}  // namespace rondo::language
