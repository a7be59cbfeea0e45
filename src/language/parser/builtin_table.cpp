// The signatures of OpenCL C 1.2's built-in functions.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>

#include "language/parser/builtin_names.hpp"
#include "language/parser/overloads.hpp"

namespace rondo::language {
namespace {

/// Functions of one form. `signature` is the result and then the parameters, one word each:
///
///     T  the generic type: each of `scalars` at each of `widths`     S  its scalar
///     I  signed integers of T's size and width                       U  unsigned ones
///     N  `int` at T's width                                          W  integers of twice T's size
///     R  `int` for a scalar T, else I                                U4 U at the width 4; so for the others
///
/// or the name of a type. `X*gl` points to X in each of the address spaces named by their first letters. `image2d_t<`
/// is read, `image2d_t>` is written and `image2d_t?` may be either.
struct BuiltinFamily {
    std::string_view names;
    std::string_view signature;
    std::string_view scalars = "int";
    std::string_view widths = "1";
};

constexpr std::string_view real_scalars = "half float double";
constexpr std::string_view integer_scalars = "char uchar short ushort int uint long ulong";
constexpr std::string_view all_scalars = "char uchar short ushort int uint long ulong half float double";
constexpr std::string_view all_widths = "1 2 3 4 8 16";
constexpr std::string_view vector_widths = "2 3 4 8 16";
constexpr std::string_view shuffle_widths = "2 4 8 16";
constexpr std::string_view geometric_widths = "1 2 3 4";

constexpr auto builtin_families = std::to_array<BuiltinFamily>({
    {"get_work_dim", "uint"},
    {"get_global_size get_global_id get_local_size get_local_id get_num_groups get_group_id get_global_offset",
     "size_t uint"},
    {"barrier mem_fence read_mem_fence write_mem_fence", "void uint"},

    {"acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erfc erf exp exp2 exp10 expm1 "
     "fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc "
     "degrees radians sign",
     "T T", real_scalars, all_widths},
    {"atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder step", "T T T",
     real_scalars, all_widths},
    {"fma mad mix smoothstep", "T T T T", real_scalars, all_widths},
    {"fmax fmin", "T T S", real_scalars, vector_widths},
    {"mix", "T T T S", real_scalars, vector_widths},
    {"step", "T S T", real_scalars, vector_widths},
    {"smoothstep", "T S S T", real_scalars, vector_widths},
    {"fract modf sincos", "T T T*glp", real_scalars, all_widths},
    {"frexp lgamma_r", "T T N*glp", real_scalars, all_widths},
    {"remquo", "T T T N*glp", real_scalars, all_widths},
    {"ilogb", "N T", real_scalars, all_widths},
    {"ldexp pown rootn", "T T N", real_scalars, all_widths},
    {"ldexp", "T T int", real_scalars, vector_widths},
    {"nan", "T U", real_scalars, all_widths},
    {"half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt "
     "half_tan native_cos native_exp native_exp2 native_exp10 native_log native_log2 native_log10 native_recip "
     "native_rsqrt native_sin native_sqrt native_tan",
     "T T", "float", all_widths},
    {"half_divide half_powr native_divide native_powr", "T T T", "float", all_widths},

    {"abs", "U T", integer_scalars, all_widths},
    {"abs_diff", "U T T", integer_scalars, all_widths},
    {"clz popcount", "T T", integer_scalars, all_widths},
    {"add_sat hadd rhadd mul_hi rotate sub_sat", "T T T", integer_scalars, all_widths},
    {"mad_hi mad_sat", "T T T T", integer_scalars, all_widths},
    {"upsample", "W T U", "char uchar short ushort int uint", all_widths},
    {"mul24", "T T T", "int uint", all_widths},
    {"mad24", "T T T T", "int uint", all_widths},
    {"max min", "T T T", all_scalars, all_widths},
    {"max min", "T T S", all_scalars, vector_widths},
    {"clamp bitselect", "T T T T", all_scalars, all_widths},
    {"clamp", "T T S S", all_scalars, vector_widths},

    {"cross", "T T T", real_scalars, "3 4"},
    {"dot distance", "S T T", real_scalars, geometric_widths},
    {"length", "S T", real_scalars, geometric_widths},
    {"normalize", "T T", real_scalars, geometric_widths},
    {"fast_distance", "S T T", "float", geometric_widths},
    {"fast_length", "S T", "float", geometric_widths},
    {"fast_normalize", "T T", "float", geometric_widths},

    {"isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered", "R T T",
     real_scalars, all_widths},
    {"isfinite isinf isnan isnormal signbit", "R T", real_scalars, all_widths},
    {"any all", "int T", "char short int long", all_widths},
    {"select", "T T T I", all_scalars, all_widths},
    {"select", "T T T U", all_scalars, all_widths},
    {"shuffle", "T2 T U2", all_scalars, shuffle_widths},
    {"shuffle", "T4 T U4", all_scalars, shuffle_widths},
    {"shuffle", "T8 T U8", all_scalars, shuffle_widths},
    {"shuffle", "T16 T U16", all_scalars, shuffle_widths},
    {"shuffle2", "T2 T T U2", all_scalars, shuffle_widths},
    {"shuffle2", "T4 T T U4", all_scalars, shuffle_widths},
    {"shuffle2", "T8 T T U8", all_scalars, shuffle_widths},
    {"shuffle2", "T16 T T U16", all_scalars, shuffle_widths},

    {"async_work_group_copy", "event_t T*l T*g size_t event_t", all_scalars, all_widths},
    {"async_work_group_copy", "event_t T*g T*l size_t event_t", all_scalars, all_widths},
    {"async_work_group_strided_copy", "event_t T*l T*g size_t size_t event_t", all_scalars, all_widths},
    {"async_work_group_strided_copy", "event_t T*g T*l size_t size_t event_t", all_scalars, all_widths},
    {"wait_group_events", "void int event_t*p"},
    {"prefetch", "void T*g size_t", all_scalars, all_widths},

    {"atomic_inc atomic_dec atom_inc atom_dec", "T T*gl", "int uint long ulong"},
    {"atomic_add atomic_sub atomic_xchg atomic_min atomic_max atomic_and atomic_or atomic_xor atom_add atom_sub "
     "atom_xchg atom_min atom_max atom_and atom_or atom_xor",
     "T T*gl T", "int uint long ulong"},
    {"atomic_xchg atom_xchg", "T T*gl T", "float"},
    {"atomic_cmpxchg atom_cmpxchg", "T T*gl T T", "int uint long ulong"},

    {"get_image_dim", "int2 image2d_t?"},
    {"get_image_dim", "int2 image2d_array_t?"},
    {"get_image_dim", "int4 image3d_t?"},
    {"get_image_depth", "int image3d_t?"},
    {"get_image_array_size", "size_t image1d_array_t?"},
    {"get_image_array_size", "size_t image2d_array_t?"},
    {"get_image_height", "int image2d_t?"},
    {"get_image_height", "int image2d_array_t?"},
    {"get_image_height", "int image3d_t?"},
});

struct ImageCoordinates {
    std::string_view image;
    std::string_view width;
};

constexpr auto image_coordinates = std::to_array<ImageCoordinates>({{"image1d_t", ""},
                                                                    {"image1d_buffer_t", ""},
                                                                    {"image1d_array_t", "2"},
                                                                    {"image2d_t", "2"},
                                                                    {"image2d_array_t", "4"},
                                                                    {"image3d_t", "4"}});

std::vector<std::string_view> words_in(std::string_view text) {
    std::vector<std::string_view> words;
    while (!text.empty()) {
        words.push_back(text.substr(0, text.find(' ')));
        text.remove_prefix(std::min(words.back().size() + 1, text.size()));
    }
    return words;
}

Type vector_named(std::string_view scalar, std::string_view width) {
    return standard_type(fmt::format("{}{}", scalar, width == "1" ? "" : width)).value();
}

Type type_for_word(std::string_view word, const Type& generic) {
    const std::size_t bytes = size_of(generic.scalar);
    const std::size_t lanes =
        word.size() > 1 && word[0] < 'a' ? vector_named("int", word.substr(1)).lanes : generic.lanes;
    switch (word[0]) {
        case 'T':
            return Type::number(generic.scalar, lanes);
        case 'S':
            return generic.lane();
        case 'I':
            return Type::number(signed_of_size(bytes), lanes);
        case 'U':
            return Type::number(unsigned_of_size(bytes), lanes);
        case 'N':
            return Type::number(Scalar::int32, lanes);
        case 'W':
            return Type::number(is_signed(generic.scalar) ? signed_of_size(2 * bytes) : unsigned_of_size(2 * bytes),
                                lanes);
        case 'R':
            return Type::number(generic.is_vector() ? signed_of_size(bytes) : Scalar::int32, lanes);
        default:
            return standard_type(word).value();
    }
}

/// Every type that one word of a signature stands for.
std::vector<Type> types_for_word(std::string_view word, const Type& generic) {
    const std::size_t mark = word.find_first_of("*<>?");
    Type type = type_for_word(word.substr(0, mark), generic);
    if (mark == std::string_view::npos) return {type};

    std::vector<Type> types;
    if (word[mark] == '*') {
        for (const char letter : word.substr(mark + 1)) {
            const auto space = static_cast<AddressSpace>(std::string_view("pgcl").find(letter));
            types.push_back(Type::pointer_to(type.qualified({.space = space})));
        }
        return types;
    }
    // A read_write image converts to either, so it needs a form of its own only where both are listed.
    for (const ImageAccess access : {ImageAccess::read_only, ImageAccess::write_only, ImageAccess::read_write}) {
        type.access = access;
        if (word[mark] == '?' || access == (word[mark] == '<' ? ImageAccess::read_only : ImageAccess::write_only)) {
            types.push_back(type);
        }
    }
    return types;
}

void add_overloads(std::vector<Overload>& overloads, const std::vector<std::string_view>& words, const Type& generic) {
    std::vector<Overload> partial = {{.result = type_for_word(words[0], generic)}};
    for (std::size_t index = 1; index < words.size(); ++index) {
        std::vector<Overload> longer;
        for (const Type& type : types_for_word(words[index], generic)) {
            for (const Overload& overload : partial) longer.emplace_back(overload).parameters.push_back(type);
        }
        partial = std::move(longer);
    }
    overloads.insert(overloads.end(), partial.begin(), partial.end());
}

void add_family(std::vector<Overload>& overloads, const BuiltinFamily& family) {
    const std::vector<std::string_view> words = words_in(family.signature);
    for (const std::string_view scalar : words_in(family.scalars)) {
        for (const std::string_view width : words_in(family.widths)) {
            add_overloads(overloads, words, vector_named(scalar, width));
        }
    }
}

void add_transfers(std::vector<Overload>& overloads, const TransferName& transfer) {
    const std::string width = fmt::to_string(transfer.lanes);
    if (!transfer.as_half) {
        add_family(overloads, {"", transfer.stores ? "void T size_t S*glp" : "T size_t S*gclp", all_scalars, width});
    } else if (transfer.stores) {
        add_family(overloads, {"", "void T size_t half*glp", "float double", width});
    } else {
        add_family(overloads, {"", "T size_t half*gclp", "float", width});
    }
}

std::string_view texel_type(std::string_view suffix) {
    if (suffix == "f") return "float4";
    if (suffix == "h") return "half4";
    if (suffix == "i") return "int4";
    return suffix == "ui" ? "uint4" : "";
}

void add_image_functions(std::vector<Overload>& overloads, std::string_view name) {
    constexpr std::string_view read = "read_image";
    constexpr std::string_view write = "write_image";
    const std::string_view read_texel = name.starts_with(read) ? texel_type(name.substr(read.size())) : "";
    const std::string_view written_texel = name.starts_with(write) ? texel_type(name.substr(write.size())) : "";
    const auto add = [&](const std::string& signature) { add_family(overloads, {"", signature}); };
    for (const auto& [image, width] : image_coordinates) {
        if (name == "get_image_width" || name == "get_image_channel_data_type" || name == "get_image_channel_order") {
            add(fmt::format("int {}?", image));
        } else if (!written_texel.empty()) {
            add(fmt::format("void {}> int{} {}", image, width, written_texel));
        } else if (!read_texel.empty()) {
            add(fmt::format("{} {}< int{}", read_texel, image, width));
            if (image == "image1d_buffer_t") continue;
            add(fmt::format("{} {}< sampler_t int{}", read_texel, image, width));
            add(fmt::format("{} {}< sampler_t float{}", read_texel, image, width));
        }
    }
}

}  // namespace

std::vector<Overload> builtin_overloads(std::string_view name) {
    std::vector<Overload> overloads;
    for (const BuiltinFamily& family : builtin_families) {
        if (family.names.find(name) == std::string_view::npos) continue;
        const std::vector<std::string_view> names = words_in(family.names);
        if (std::ranges::find(names, name) != names.end()) add_family(overloads, family);
    }
    if (const auto conversion = read_conversion_name(name)) {
        const std::string signature = spelling(conversion->type) + " T";
        add_family(overloads, {"", signature, all_scalars, fmt::to_string(conversion->type.lanes)});
    }
    if (const auto transfer = read_transfer_name(name)) add_transfers(overloads, *transfer);
    add_image_functions(overloads, name);
    return overloads;
}

}  // namespace rondo::language
