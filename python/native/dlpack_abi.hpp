#pragma once

// The layout of DLPack 1.0's structs, which Debian's header is too old to have.

#include <cstdint>

namespace rondo::python::dlpack {

inline constexpr std::int32_t on_cpu = 1;
inline constexpr std::int32_t on_cuda = 2;

struct Tensor {
    void* data = nullptr;
    std::int32_t device_type = 0;
    std::int32_t device_number = 0;
    std::int32_t dimensions = 0;
    std::uint8_t type_code = 0;
    std::uint8_t bits = 0;
    std::uint16_t lanes = 1;
    std::int64_t* shape = nullptr;
    std::int64_t* strides = nullptr;  ///< In elements. Null means packed.
    std::uint64_t byte_offset = 0;
};

struct LegacyTensor {
    static constexpr const char* capsule_name = "dltensor";
    static constexpr const char* used_name = "used_dltensor";

    Tensor tensor;
    void* manager = nullptr;
    void (*deleter)(LegacyTensor*) = nullptr;
};

struct VersionedTensor {
    static constexpr const char* capsule_name = "dltensor_versioned";
    static constexpr const char* used_name = "used_dltensor_versioned";
    static constexpr std::uint64_t is_read_only = 1;
    static constexpr std::uint64_t is_copied = 2;

    std::uint32_t major = 1;
    std::uint32_t minor = 0;
    void* manager = nullptr;
    void (*deleter)(VersionedTensor*) = nullptr;
    std::uint64_t flags = 0;
    Tensor tensor;
};

static_assert(sizeof(Tensor) == 48 && sizeof(LegacyTensor) == 64 && sizeof(VersionedTensor) == 80);

}  // namespace rondo::python::dlpack
