// Images: reads go through a texture object, and writes through a surface object.

// The values of CLK_SNORM_INT8 and its kin.
enum class cl_channel_type {
    snorm8 = 0x10D0,
    snorm16 = 0x10D1,
    unorm8 = 0x10D2,
    unorm16 = 0x10D3,
    signed8 = 0x10D7,
    signed16 = 0x10D8,
    unsigned8 = 0x10DA,
    unsigned16 = 0x10DB,
    float16 = 0x10DD,
    float32 = 0x10DE,
};

__forceinline__ i32 cl_get_image_width(image_handle picture) {
    return picture->width;
}

__forceinline__ i32 cl_get_image_height(image_handle picture) {
    return picture->height;
}

__forceinline__ i32 cl_get_image_depth(image_handle picture) {
    return picture->depth;
}

__forceinline__ u64 cl_get_image_array_size(image_handle picture) {
    return picture->depth;
}

__forceinline__ i32 cl_get_image_channel_order(image_handle picture) {
    return picture->channel_order;
}

__forceinline__ i32 cl_get_image_channel_data_type(image_handle picture) {
    return picture->channel_data_type;
}

template <int Lanes>
__forceinline__ vec<i32, Lanes> cl_get_image_dim(image_handle picture) {
    if constexpr (Lanes == 2) {
        return {{picture->width, picture->height}};
    } else {
        return {{picture->width, picture->height, picture->depth, 0}};
    }
}

// A coordinate of any width as four lanes.
template <class T>
__forceinline__ vec<T, 4> cl_coordinates(T x) {
    return {{x}};
}
template <class T, int Lanes>
__forceinline__ vec<T, 4> cl_coordinates(vec<T, Lanes> at) {
    return {{at.s[0], at.s[1], Lanes > 2 ? at.s[2 % Lanes] : T(0)}};
}

// The bits of `sampler` and the order of the textures are those of backends/launch_abi.hpp.
template <class Coordinate>
__forceinline__ u64 cl_texture_for(image_handle picture, u32 sampler) {
    const u32 address = max(sampler >> 1 & 7, 1U) - 1;  // clamp to edge, clamp, repeat, mirrored repeat
    const bool on_texels = cl_same<Coordinate, i32>;    // Whole coordinates are never normalised or filtered.
    const u32 mode = !on_texels && (sampler & 1) != 0 ? 2 + min(address, 3U) : address == 1 ? 1 : 0;
    const u32 linear = on_texels ? 0 : sampler >> 5 & 1;
    return picture->textures[2 * mode + linear];
}

template <class Coordinate>
__forceinline__ i32 cl_layer_at(image_handle picture, Coordinate at) {
    const i32 layer = cl_same<Coordinate, i32> ? i32(at) : __float2int_rn(f32(at));
    return max(min(layer, picture->depth - 1), 0);
}

template <class Texel, image_shape Shape, class Coordinate>
__forceinline__ Texel cl_fetch(image_handle picture, u32 sampler, vec<Coordinate, 4> at) {
    const u64 texture = cl_texture_for<Coordinate>(picture, sampler);
    const f32 x = f32(at.s[0]);
    const f32 y = f32(at.s[1]);
    if constexpr (Shape == image_shape::buffer) return tex1Dfetch<Texel>(texture, at.s[0]);
    if constexpr (Shape == image_shape::line) return tex1D<Texel>(texture, x);
    if constexpr (Shape == image_shape::plane) return tex2D<Texel>(texture, x, y);
    if constexpr (Shape == image_shape::volume) return tex3D<Texel>(texture, x, y, f32(at.s[2]));
    if constexpr (Shape == image_shape::line_array) {
        return tex1DLayered<Texel>(texture, x, cl_layer_at(picture, at.s[1]));
    }
    if constexpr (Shape == image_shape::plane_array) {
        return tex2DLayered<Texel>(texture, x, y, cl_layer_at(picture, at.s[2]));
    }
}

template <class T, image_shape Shape, class Coordinates>
__forceinline__ vec<T, 4> cl_read_image(image_handle picture, u32 sampler, Coordinates at) {
    using Integers = typename cl_either<cl_is_signed<T>, int4, uint4>::type;
    using Texel = typename cl_either<cl_is_real<T>, float4, Integers>::type;
    const Texel texel = cl_fetch<Texel, Shape>(picture, sampler, cl_coordinates(at));
    const i32 channels = picture->channels;
    return {{texel.x, channels > 1 ? texel.y : T(0), channels > 2 ? texel.z : T(0), channels > 2 ? texel.w : T(1)}};
}

// A texel as it lies in memory.
struct cl_packed_texel {
    uint4 words;
    i32 channel_size;
};

// Packs the low bytes of what `encode` makes of each channel.
template <int ChannelSize, class T, class Encode>
__forceinline__ auto cl_pack(vec<T, 4> colour, Encode encode) {
    const u32 r = encode(colour.s[0]);
    const u32 g = encode(colour.s[1]);
    const u32 b = encode(colour.s[2]);
    const u32 a = encode(colour.s[3]);
    if (ChannelSize == 4) return cl_packed_texel{{r, g, b, a}, 4};
    if (ChannelSize == 2) return cl_packed_texel{{__byte_perm(r, g, 0x5410), __byte_perm(b, a, 0x5410), b, a}, 2};
    return cl_packed_texel{{__byte_perm(__byte_perm(r, g, 0x40), __byte_perm(b, a, 0x40), 0x5410), g, b, a}, 1};
}

template <class Channel>
__forceinline__ auto cl_pack_normalized(vec<f32, 4> colour) {
    return cl_pack<sizeof(Channel)>(
        colour, [](f32 x) { return cl_saturate<Channel>(__float2int_rn(x * f32(cl_highest<Channel>()))); });
}

template <class Channel, class T>
__forceinline__ auto cl_pack_integers(vec<T, 4> colour) {
    return cl_pack<sizeof(Channel)>(colour, [](T x) { return cl_saturate<Channel>(x); });
}

template <class T>
__forceinline__ auto cl_encode_texel(image_handle picture, vec<T, 4> colour) {
    const auto type = cl_channel_type(picture->channel_data_type);
    if constexpr (cl_is_real<T>) {
        if (type == cl_channel_type::float32) return cl_pack<4>(colour, [](f32 x) { return __float_as_uint(x); });
        if (type == cl_channel_type::unorm8) return cl_pack_normalized<u8>(colour);
        if (type == cl_channel_type::unorm16) return cl_pack_normalized<u16>(colour);
        if (type == cl_channel_type::snorm8) return cl_pack_normalized<i8>(colour);
        if (type == cl_channel_type::snorm16) return cl_pack_normalized<i16>(colour);
        return cl_pack<2>(colour, [](f32 x) { return cl_convert<f16, rte>(x).bits; });
    } else {
        if (type == cl_channel_type::signed8 || type == cl_channel_type::unsigned8) {
            return cl_pack_integers<cl_integer<1, cl_is_signed<T>>>(colour);
        }
        if (type == cl_channel_type::signed16 || type == cl_channel_type::unsigned16) {
            return cl_pack_integers<cl_integer<2, cl_is_signed<T>>>(colour);
        }
        return cl_pack_integers<T>(colour);
    }
}

// A write outside the image is dropped.
template <image_shape Shape, class Bytes>
__forceinline__ void cl_store_texel(image_handle picture, vec<i32, 4> at, Bytes bytes) {
    const u64 surface = picture->surface;
    const i32 x = at.s[0] * i32(sizeof(Bytes));
    const i32 y = at.s[1];
    constexpr auto drop = cudaBoundaryModeZero;
    if constexpr (Shape == image_shape::line || Shape == image_shape::buffer) surf1Dwrite(bytes, surface, x, drop);
    if constexpr (Shape == image_shape::plane) surf2Dwrite(bytes, surface, x, y, drop);
    if constexpr (Shape == image_shape::volume) surf3Dwrite(bytes, surface, x, y, at.s[2], drop);
    if constexpr (Shape == image_shape::line_array) surf1DLayeredwrite(bytes, surface, x, y, drop);
    if constexpr (Shape == image_shape::plane_array) surf2DLayeredwrite(bytes, surface, x, y, at.s[2], drop);
}

template <image_shape Shape, class Coordinates, class T>
__forceinline__ void cl_write_image(image_handle picture, Coordinates where, vec<T, 4> colour) {
    const vec<i32, 4> at = cl_coordinates(where);
    if constexpr (cl_is_real<T>) {
        // The commonest format needs no conversion, and takes no detour.
        if (cl_channel_type(picture->channel_data_type) == cl_channel_type::float32 && picture->channels == 4) {
            return cl_store_texel<Shape>(picture, at, cl_as<uint4>(colour));
        }
    }
    const auto [words, channel_size] = cl_encode_texel(picture, colour);
    const i32 size = channel_size * picture->channels;
    if (size == 16) {
        cl_store_texel<Shape>(picture, at, words);
    } else if (size == 4) {
        cl_store_texel<Shape>(picture, at, words.x);
    } else if (size == 8) {
        cl_store_texel<Shape>(picture, at, uint2{words.x, words.y});
    } else if (size == 2) {
        cl_store_texel<Shape>(picture, at, u16(words.x));
    } else {
        cl_store_texel<Shape>(picture, at, u8(words.x));
    }
}
