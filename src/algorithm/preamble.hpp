#pragma once

#include <span>
#include <string>
#include <vector>

#include "algorithm/recipe.hpp"

namespace rondo::algorithm {

/// The OpenCL C name of `type`, as its user knows it.
std::string type_name(const ElementType& type);

/// The user's part of a program: structs, definitions and operators. The names that they declare are renamed, and their
/// macros end with them, so they cannot clash with those of the kernels that follow.
class Preamble {
public:
    /// @throws CompileError for text that is empty or would reach past its end.
    /// @throws InvalidArgument for a parameter with the name of an input.
    Preamble(const char* action, std::span<const NamedType> types, std::span<const Function> functions);

    std::string source() const;
    /// The user's texts as headers, so that errors give lines of theirs.
    const BuildOptions& options() const { return options_; }

    /// @throws Unsupported for a type that the device lacks.
    void check_support(const DeviceInfo& info) const;
    /// Compiles longer and longer parts alone, and throws CompileError for the first that fails, if one does.
    void blame(const Device& device) const;

private:
    struct Part {
        std::string source;
        std::string complaint;  ///< What to say if it does not compile.
        bool show_log = true;
    };

    void add_type(const ElementType& type);
    void add_definitions(std::string_view text, const std::string& file, const std::string& subject);
    void add_context(std::span<const Function> functions);
    void add_function(const Function& function);
    std::string include(std::string_view text, std::string file);

    const char* action_;
    BuildOptions options_;
    std::vector<Part> parts_;
    std::vector<const ElementType*> types_;
    std::vector<std::string_view> definitions_;
    std::string renames_;
    std::string cleanup_;
    std::string exports_;
};

}  // namespace rondo::algorithm
