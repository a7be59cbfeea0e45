#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rondo/data_type.hpp"
#include "rondo/export.hpp"
#include "rondo/image_shape.hpp"

namespace rondo {

enum class ParameterKind : std::uint8_t {
    global_pointer,
    constant_pointer,
    local_pointer,
    value,  ///< A scalar, vector, enum or struct.
    image,
    sampler,
};

/// One parameter of a kernel, with its typedefs resolved.
struct Parameter {
    std::string name;
    std::string declaration;  ///< As written, after preprocessing: "global const float* in".
    ParameterKind kind = ParameterKind::value;
    DataType type;  ///< Of the value, or of what the pointer points to (for a pointer to an array, its element).
    bool writable = false;  ///< A pointer to non-const global or local data, or an image that may be written.
    ImageShape image_shape = ImageShape::image2d;
};

/// What a kernel takes, and what it asks of a launch.
struct Signature {
    std::string name;
    std::vector<Parameter> parameters;
    std::optional<std::array<std::size_t, 3>> required_group_size;
    /// Whether the kernel, or a function it calls, can tell how work-items are grouped: it uses barriers, `local`
    /// memory, group or local ids or sizes, group functions or inline assembly. Its groups are never padded.
    bool uses_groups = false;
};

/// The declaration: "kernel void scale(global float* x, float factor)".
RONDO_API std::string to_string(const Signature& signature);

}  // namespace rondo
