#include "library/kernel_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string>

#include "embedded_files.hpp"
#include "library/cache_key.hpp"

namespace rondo::library {

std::size_t usual_group_size(const DeviceInfo& info) {
    if (info.type == DeviceType::cpu) return 1;
    return std::bit_floor(std::min<std::size_t>({256, info.max_group_size, info.max_group_extent[0]}));
}

Program build_file(const Device& device, std::string_view file, std::span<const Constant> constants,
                   std::string_view preamble, BuildOptions options) {
    const std::size_t name_start = file.rfind('/') + 1;
    std::string source(preamble);
    for (const Constant& constant : constants) source += fmt::format("#define {} {}\n", constant.name, constant.value);
    source += fmt::format("#include \"{}\"\n", file.substr(name_start));

    options.in_background = true;
    // Oclgrind cannot run what its own optimiser makes of returned structs and of 16-byte unions.
    if (device.info().name.starts_with("Oclgrind")) options.flags += " -cl-opt-disable";
    constexpr std::string_view root = "kernels/";
    const std::string folder = fmt::format("{}{}", root, file.substr(0, name_start));
    const std::string library = folder.substr(0, folder.find('/', root.size()) + 1);
    for (const auto& [path, text] : embedded_files()) {
        if (path.starts_with(folder)) {
            options.headers.emplace(path.substr(folder.size()), text);
        } else if (path.starts_with(library)) {
            options.headers.emplace(path.substr(root.size()), text);
        }
    }
    return {device, source, options};
}

void wait_for_kernels(const Program& program) {
    for (const Signature& signature : program.signatures()) program.kernel(signature.name);
}

Program cached_file(const Device& device, std::string_view file, std::span<const Constant> constants) {
    CacheKey key;
    key.add(file);
    for (const Constant& constant : constants) {
        key.add(constant.name);
        key.add(constant.value);
    }
    const auto build = [&] { return build_file(device, file, constants); };
    return Program::cached(device, key.text(), std::cref(build));
}

}  // namespace rondo::library
