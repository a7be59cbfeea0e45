// The types that every translation uses. `range_piece` and `image` mirror backends/launch_abi.hpp.

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned int;
using i64 = long long;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;

struct f16 {
    u16 bits;
};

template <class T, int Lanes>
struct alignas(sizeof(T) * (Lanes == 3 ? 4 : Lanes)) vec {
    T s[Lanes == 3 ? 4 : Lanes];
};

// An array that can be assigned, and whose type is one word.
template <class T, u64 Length>
struct array {
    T e[Length];
};

enum rounding_mode { rte, rtz, rtp, rtn };

struct range_piece {
    u64 first_item[3];
    u32 is_padded;
    u32 items[3];
    u64 first_group[3];
    u64 size[3];
    u64 groups[3];
    u64 offset[3];
    u64 dimensions;
};

// The group's size is here so that it is a constant where the kernel requires one.
struct work_item {
    const range_piece* piece;
    u32 size_x;
    u32 size_y;
    u32 size_z;
};

enum class image_shape { line, plane, volume, line_array, plane_array, buffer };

struct image {
    u64 textures[12];
    u64 surface;
    i32 width;
    i32 height;
    i32 depth;
    i32 channels;
    i32 channel_order;
    i32 channel_data_type;
};

using image_handle = const image*;

// Lets a kernel take a parameter's address without a copy in local memory.
#if __CUDA_ARCH__ >= 700
#define IN_PLACE __grid_constant__
#else
#define IN_PLACE
#endif
