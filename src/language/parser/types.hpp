#pragma once

// The types of OpenCL C, and their layout.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rondo/image_shape.hpp"

namespace rondo::language {

/// In order of conversion rank.
enum class Scalar : std::uint8_t {
    boolean,
    int8,
    uint8,
    int16,
    uint16,
    int32,
    uint32,
    int64,
    uint64,
    float16,
    float32,
    float64,
};

std::size_t size_of(Scalar scalar);
bool is_floating(Scalar scalar);
bool is_signed(Scalar scalar);  ///< Among the integers.
Scalar signed_of_size(std::size_t bytes);
Scalar unsigned_of_size(std::size_t bytes);
std::string_view spelling(Scalar scalar);

enum class AddressSpace : std::uint8_t { private_memory, global, constant, local };
enum class ImageAccess : std::uint8_t { read_only, write_only, read_write };

struct Qualifiers {
    bool is_const = false;
    bool is_volatile = false;
    bool is_restrict = false;
    AddressSpace space = AddressSpace::private_memory;
};

enum class TypeKind : std::uint8_t {
    nothing,  ///< `void`.
    number,   ///< A scalar or a vector. Enums are numbers too.
    pointer,
    array,
    record,
    image,
    sampler,
    event,
    foreign,  ///< Of a later OpenCL C or an extension: an outline can name it, and no more.
};

struct Record;

struct Type {
    TypeKind kind = TypeKind::nothing;
    Scalar scalar = Scalar::int32;
    std::uint8_t lanes = 1;
    Qualifiers qualifiers;  ///< An array's are those of its elements.
    ImageShape shape = ImageShape::image2d;
    ImageAccess access = ImageAccess::read_only;
    bool device_sized = false;  ///< Written as `size_t` or its like, which a kernel cannot take.
    bool is_enumeration = false;
    std::uint32_t stated_alignment = 0;   ///< From a typedef's `aligned`, or 0.
    std::optional<std::size_t> length;    ///< Of an array, if known.
    std::shared_ptr<const Type> element;  ///< Of an array, or what a pointer points to.
    const Record* record = nullptr;

    static Type number(Scalar scalar, std::size_t lanes = 1);
    static Type pointer_to(const Type& target);
    static Type array_of(const Type& element, std::optional<std::size_t> length);

    bool is(TypeKind other) const { return kind == other; }
    bool is_vector() const { return is(TypeKind::number) && lanes > 1; }
    bool is_single_number() const { return is(TypeKind::number) && lanes == 1; }
    bool holds_floats() const { return is(TypeKind::number) && is_floating(scalar); }
    bool holds_halves() const { return is(TypeKind::number) && scalar == Scalar::float16; }
    bool holds_integers() const { return is(TypeKind::number) && !is_floating(scalar); }
    bool is_integer() const { return holds_integers() && lanes == 1; }
    bool is_aggregate() const { return is(TypeKind::array) || is(TypeKind::record); }
    bool is_complete() const;

    Type lane() const { return number(scalar); }
    Type unqualified() const;
    /// With `more` added to its qualifiers.
    Type qualified(const Qualifiers& more) const;

    /// How many types lie inside one another here. A pointer to a record ends the count.
    std::size_t depth() const;
    /// The length of the chain of `element`.
    std::size_t links() const { return element == nullptr ? 0 : element->links() + 1; }
    std::size_t size() const;
    std::size_t alignment() const;
};

struct Field {
    std::string name;  ///< Empty for an anonymous struct or union.
    Type type;
    bool packed = false;
    std::size_t stated_alignment = 0;
    std::size_t offset = 0;
    std::size_t alignment = 1;
};

/// A struct or union.
struct Record {
    std::string tag;
    std::size_t id = 0;
    bool is_union = false;
    bool complete = false;
    std::vector<Field> fields;
    /// For each member's name, the index of the field that it is, or of the anonymous one that holds it.
    std::map<std::string, std::size_t, std::less<>> field_of;
    std::size_t members = 0;  ///< With those of its anonymous members.
    std::size_t depth = 1;
    std::size_t size = 0;
    std::size_t alignment = 1;

    /// Places the fields and completes the record. `pack_limit` is that of `#pragma pack`; it and `stated_alignment`
    /// may be 0.
    void lay_out(bool packed, std::size_t stated_alignment, std::size_t pack_limit);

    /// The field indices that lead to `name` through anonymous members; none if there is no such field.
    std::vector<std::size_t> path_to(std::string_view name) const;
};

/// Whether two types are the same, leaving aside `const`, `volatile`, `restrict` and their own address spaces.
bool same_type(const Type& left, const Type& right);

std::string_view spelling(AddressSpace space);
std::string spelling(const Type& type);

/// The type that OpenCL C calls `name` without a declaration: `uint`, `float4`, `size_t`, `image2d_t`.
std::optional<Type> standard_type(std::string_view name);

/// The same for the names that only later versions and extensions have.
std::optional<Type> foreign_type(std::string_view name);

}  // namespace rondo::language
