#include "backends/cuda/translate/translate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "backends/cuda/translate/function_writer.hpp"
#include "backends/cuda/translate/module.hpp"
#include "backends/cuda/translate/prelude.hpp"
#include "backends/cuda/translate/spelling.hpp"
#include "backends/launch_abi.hpp"
#include "language/default_float_mode.hpp"
#include "language/parser/syntax.hpp"

namespace rondo::backend::cuda {

using language::AddressSpace;
using language::Expression;
using language::ExpressionKind;
using language::Function;
using language::TypeKind;
using language::Variable;

namespace {

constexpr auto supported_extensions = std::to_array<std::string_view>({
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_fp16",
    "cl_khr_fp64",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_nv_pragma_unroll",
});

// The constant bank is fastest when a warp reads one address, and serialises the warp when it does not. Small tables
// tend to be weights that all read alike; large ones are looked up by data, and are better in global memory.
constexpr std::size_t max_banked_constant = 512;
constexpr std::size_t constant_bank_size = 60 * std::size_t{1024};
constexpr std::size_t max_block_threads = 1024;

std::vector<std::string> compiler_options(const language::Source& source) {
    std::vector<std::string> options = {"--std=c++20", "--device-as-default-execution-space", "--disable-warnings"};
    const bool relaxed = source.has_flag("-cl-fast-relaxed-math");
    if (relaxed) {
        options.emplace_back("--use_fast_math");
    } else if (source.has_flag("-cl-unsafe-math-optimizations")) {
        options.insert(options.end(), {"--prec-div=false", "--prec-sqrt=false"});
    }
    if (!relaxed && source.has_flag("-cl-denorms-are-zero")) options.emplace_back("--ftz=true");
    return options;
}

bool holds_addresses(const Expression& initializer) {
    if (!initializer.is(ExpressionKind::aggregate)) return !initializer.is(ExpressionKind::constant);
    return std::ranges::any_of(initializer.operands,
                               [](const Expression* part) { return part != nullptr && holds_addresses(*part); });
}

/// The definitions of the program-wide variables that the code has used.
std::string write_statics(Module& module) {
    std::string plain;
    std::string with_addresses;  // These may point to each other, so they are declared first and defined last.
    std::size_t banked = 0;
    while (const Variable* variable = module.next_static()) {
        const std::size_t size = variable->type.size();
        const std::size_t alignment = storage_alignment(*variable);
        const std::string declaration =
            fmt::format("__align__({}) {} {}", alignment, module.type_name(variable->type), variable_name(*variable));
        const std::string value = FunctionWriter(module).evaluate(*variable->initializer).text;
        if (holds_addresses(*variable->initializer)) {
            // Not const: NVRTC makes invalid code where it reads an address from a table while compiling.
            plain += fmt::format("extern __device__ {};\n", declaration);
            with_addresses += module.line(variable->location, fmt::format("__device__ {} = {};", declaration, value));
            continue;
        }
        const bool is_banked = size <= max_banked_constant && banked + size + alignment <= constant_bank_size;
        if (is_banked) banked += size + alignment;
        const std::string_view space = is_banked ? "__constant__" : "__device__";
        plain += module.line(variable->location, fmt::format("static {} const {} = {};", space, declaration, value));
    }
    return plain + with_addresses;
}

struct EntryParameter {
    std::string declaration;
    std::string argument;  ///< For the kernel's device function.
};

EntryParameter entry_parameter(Module& module, const Function& kernel, const Variable& parameter) {
    const language::Type& type = parameter.type;
    const std::string name = variable_name(parameter);
    const std::string type_name = module.type_name(type);
    if (type.is(TypeKind::image)) return {"IN_PLACE const image " + name, "&" + name};
    if (!type.is(TypeKind::pointer)) return {fmt::format("{} {}", type_name, name), name};

    const AddressSpace space = type.element->qualifiers.space;
    if (space == AddressSpace::local)
        return {"u32 " + name, fmt::format("({})(cl_local_memory + {})", type_name, name)};
    // What is never written and has no alias is read through the non-coherent cache.
    const bool has_no_alias = keeps_restrict(module, kernel, type) || space == AddressSpace::constant;
    return {fmt::format("{}{} {}", type_name, has_no_alias ? " __restrict__" : "", name), name};
}

std::string write_entry(Module& module, const Function& kernel, const Signature& signature) {
    std::string declarations;
    std::vector<std::string> arguments;
    for (const Variable* parameter : kernel.parameters) {
        const EntryParameter entry = entry_parameter(module, kernel, *parameter);
        declarations += entry.declaration + ", ";
        arguments.push_back(entry.argument);
    }
    if (module.traits(kernel).needs_work_item) arguments.emplace_back("item");

    std::string bounds;
    std::string start = "const work_item item{&piece, blockDim.x, blockDim.y, blockDim.z};";
    if (kernel.required_group_size) {
        const auto [x, y, z] = *kernel.required_group_size;
        // A larger size is refused at the launch, with the device's limit.
        if (std::max({x, y, z}) <= max_block_threads && x * y * z <= max_block_threads) {
            bounds = fmt::format("__launch_bounds__({}) ", x * y * z);
            start = fmt::format("const work_item item = cl_item_in_group<{}, {}, {}>(&piece);", x, y, z);
        }
    }
    if (!signature.uses_groups) start += " if (cl_is_padding(item)) return;";
    const std::string head = fmt::format("extern \"C\" __global__ void {}{}({}IN_PLACE const range_piece piece)",
                                         bounds, entry_name(kernel.name), declarations);
    return module.line(kernel.location, fmt::format("{} {{ {} {}({}); }}", head, start, function_name(kernel),
                                                    fmt::join(arguments, ", ")));
}

}  // namespace

language::FeatureMacros feature_macros(int architecture) {
    language::FeatureMacros macros = {
        {"RONDO_CUDA", "1"},           {"RONDO_NVIDIA", fmt::to_string(architecture)},
        {"__OPENCL_VERSION__", "120"}, {"__OPENCL_C_VERSION__", "120"},
        {"__IMAGE_SUPPORT__", "1"},    {"__ENDIAN_LITTLE__", "1"},
    };
    for (const char* fused : {"FP_FAST_FMA", "FP_FAST_FMAF", "FP_FAST_FMA_HALF"}) macros.emplace(fused, "1");
    for (const std::string_view extension : supported_extensions) macros.emplace(extension, "1");
    return macros;
}

Translation translate(const language::Source& source) {
    const language::DefaultFloatMode float_mode;
    const language::Unit unit = parse(source, language::ParseDepth::whole);

    Module module(source);
    std::string functions;
    for (const Function* function : unit.call_order) functions += FunctionWriter(module).write_function(*function);
    const std::vector<Signature> signatures = kernel_signatures(source, unit);
    auto signature = signatures.begin();
    for (const Function* function : unit.definitions) {
        if (function->is_kernel) functions += write_entry(module, *function, *signature++);
    }
    const std::string statics = write_statics(module);

    const std::string code =
        fmt::format("static_assert(sizeof(range_piece) == {} && sizeof(image) == {});\n{}{}{}", sizeof(RangePiece),
                    sizeof(CudaImage), module.declarations(), statics, functions);
    return {prelude_for(code) + code, compiler_options(source), code.find("image_handle") != std::string::npos};
}

}  // namespace rondo::backend::cuda
