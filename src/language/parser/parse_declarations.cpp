// Declarations of types, variables and functions.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "language/parser/parser.hpp"
#include "language/past_limit.hpp"

namespace rondo::language {
namespace {

bool involves_local_memory(const Type& type) {
    return type.qualifiers.space == AddressSpace::local || (type.element && involves_local_memory(*type.element));
}

bool same_parameters(const Function& function, const std::vector<Variable*>& parameters) {
    return std::ranges::equal(function.parameters, parameters, [](const Variable* left, const Variable* right) {
        if (!same_type(left->type, right->type)) return false;
        if (!left->type.is(TypeKind::pointer)) return true;
        const Qualifiers& first = left->type.element->qualifiers;
        const Qualifiers& second = right->type.element->qualifiers;
        return first.is_const == second.is_const && first.is_volatile == second.is_volatile;
    });
}

/// Whether a host can give a kernel a value of `type`. `seen` holds the records already looked into.
bool is_portable_value(const Type& type, std::set<const Record*>& seen) {
    if (type.is(TypeKind::array)) return is_portable_value(*type.element, seen);
    if (!type.is(TypeKind::record)) {
        return type.is(TypeKind::number) && type.scalar != Scalar::boolean && !type.device_sized;
    }
    if (!seen.insert(type.record).second) return true;
    return type.record->complete && std::ranges::all_of(type.record->fields, [&](const Field& field) {
               return is_portable_value(field.type, seen);
           });
}

/// Why a kernel cannot take `type`; empty if it can.
std::string_view kernel_parameter_fault(const Type& type) {
    if (type.is(TypeKind::image) || type.is(TypeKind::sampler)) return "";
    if (type.is(TypeKind::pointer)) {
        if (type.element->qualifiers.space == AddressSpace::private_memory) {
            return "must point to global, constant or local memory";
        }
        return type.element->is(TypeKind::pointer) ? "cannot be a pointer to a pointer" : "";
    }
    if (type.is(TypeKind::foreign)) return "has a type from outside OpenCL C 1.2";
    std::set<const Record*> seen;
    if (is_portable_value(type, seen)) return "";
    return "cannot be or hold a bool, size_t, ptrdiff_t, intptr_t, uintptr_t, event_t, pointer or incomplete type; "
           "use a type of a fixed size";
}

}  // namespace

std::vector<const Variable*> Parser::parse_declaration() {
    std::vector<const Variable*> variables;
    if (accept_static_assertion()) return variables;
    const Specifiers specifiers = parse_specifiers();
    if (tokens_.accept(";")) return variables;
    do {
        const Declarator declarator = parse_declarator(specifiers);
        if (declarator.name.empty()) tokens_.fail_expecting("a name");
        if (specifiers.is_typedef) {
            declare_typedef(declarator);
        } else if (declarator.parameters) {
            Function& function = declare_function(specifiers, declarator);
            if (tokens_.at("{") && body_.function == nullptr) {
                define_function(function, declarator);
                return variables;
            }
        } else {
            variables.push_back(declare_variable(specifiers, declarator));
        }
    } while (tokens_.accept(","));
    tokens_.expect(";");
    return variables;
}

bool Parser::accept_static_assertion() {
    const Location where = tokens_.location();
    if (!tokens_.accept("_Static_assert")) return false;
    tokens_.expect("(");
    const bool holds = parse_integer_constant("a static assertion")->values[0] != 0;
    const std::string message = tokens_.accept(",") ? parse_strings() : "";
    tokens_.expect(")");
    tokens_.expect(";");
    if (!holds) source_.fail(where, fmt::format("static assertion failed: {}", message));
    return true;
}

void Parser::declare_typedef(const Declarator& declarator) {
    if (declarator.parameters) source_.fail(declarator.location, "OpenCL C has no function types");
    Type type = declarator.type;
    if (declarator.attributes.alignment != 0) {
        type.stated_alignment = static_cast<std::uint32_t>(declarator.attributes.alignment);
    }
    if (involves_local_memory(type)) unit_.local_typedefs.emplace_back(declarator.name);

    const auto& symbols = innermost_scope().symbols;
    const auto earlier = symbols.find(declarator.name);
    if (earlier != symbols.end()) {
        const std::optional<Type>& meaning = earlier->second.type;
        if (meaning && same_type(*meaning, type)) return;
    }
    declare(declarator.name, declarator.location, {.type = type});
}

Variable& Parser::new_variable(const Declarator& declarator) {
    memory_.spend(declarator.location, sizeof(Variable));
    return unit_.variables.emplace_back(Variable{.name = std::string(declarator.name),
                                                 .id = unit_.variables.size(),
                                                 .type = declarator.type,
                                                 .location = declarator.location,
                                                 .stated_alignment = declarator.attributes.alignment});
}

const Variable* Parser::declare_variable(const Specifiers& specifiers, Declarator declarator) {
    if (specifiers.is_kernel) source_.fail(declarator.location, "only a function can be a kernel");
    // Several compilers take `const` for `constant` in a variable that lives as long as the program.
    const Qualifiers written = declarator.type.qualifiers;
    if ((body_.function == nullptr || specifiers.is_static || specifiers.is_extern) && written.is_const &&
        written.space == AddressSpace::private_memory) {
        declarator.type = declarator.type.qualified({.space = AddressSpace::constant});
    }

    // A program-scope variable may be declared more than once, and initialised once.
    Variable* variable = nullptr;
    if (body_.function == nullptr || specifiers.is_extern) {
        const auto earlier = file_scope().symbols.find(declarator.name);
        if (earlier != file_scope().symbols.end()) variable = earlier->second.variable;
    }
    const bool repeats = variable != nullptr && same_type(variable->type, declarator.type) &&
                         (variable->initializer == nullptr || !tokens_.at("="));
    if (!repeats) {
        variable = &new_variable(declarator);
        variable->is_static = body_.function == nullptr || variable->type.qualifiers.space == AddressSpace::constant;
    } else if (declarator.type.is_complete()) {
        variable->type = declarator.type;
    }
    if (!repeats || body_.function != nullptr) declare(declarator.name, declarator.location, {.variable = variable});

    if (depth_ == ParseDepth::outline) {
        if (tokens_.accept("=")) initialize_tolerantly(*variable);
        return variable;
    }
    check_variable_placement(specifiers, *variable);
    if (tokens_.accept("=")) initialize(*variable);
    if (specifiers.is_extern) return variable;
    if (!variable->type.is_complete()) {
        source_.fail(declarator.location,
                     fmt::format("'{}' has the incomplete type '{}'", variable->name, spelling(variable->type)));
    }
    if (variable->is_static && variable->initializer == nullptr) {
        source_.fail(declarator.location, fmt::format("the constant '{}' needs an initialiser", variable->name));
    }
    return variable;
}

void Parser::check_variable_placement(const Specifiers& specifiers, const Variable& variable) const {
    const auto refuse = [&](std::string_view reason) {
        source_.fail(variable.location, fmt::format("the variable '{}' {}", variable.name, reason));
    };
    const Type& type = variable.type;
    const AddressSpace space = type.qualifiers.space;
    if (type.is(TypeKind::image)) refuse("cannot be an image; images are only parameters");
    if (space == AddressSpace::constant) return;
    if (body_.function == nullptr || specifiers.is_static || specifiers.is_extern) {
        refuse("lives as long as the program, so it must be in the constant address space");
    }
    if (space == AddressSpace::global) refuse("cannot be in the global address space");
    if (space != AddressSpace::local) return;

    constexpr std::size_t scopes_in_outermost_block = 2;
    if (!body_.function->is_kernel || scopes_.size() != scopes_in_outermost_block) {
        refuse("is local, so it must be declared in the outermost block of a kernel");
    }
    if (type.is(TypeKind::sampler) || type.is(TypeKind::event)) refuse("cannot be local");
    if (tokens_.at("=")) refuse("is local, so it cannot have an initialiser");
}

void Parser::initialize(Variable& variable) {
    const Node initializer = parse_initializer(variable.type);
    if (variable.type.is(TypeKind::array)) variable.type.length = initializer->type.length;
    if (variable.is_static && !is_known_before_run(*initializer)) {
        source_.fail(variable.location, fmt::format("the initialiser of '{}' is not a constant", variable.name));
    }
    const Type& type = variable.type;
    variable.is_table = !variable.is_static && type.is(TypeKind::array) && type.qualifiers.is_const &&
                        !type.qualifiers.is_volatile && is_known_before_run(*initializer);
    if (variable.is_static || variable.is_table) constants_.spend(variable.location, type.size());
    variable.initializer = initializer;
}

void Parser::initialize_tolerantly(Variable& variable) {
    // An outline wants the value only because an array's size may be written with it.
    const std::size_t begin = tokens_.position();
    try {
        initialize(variable);
    } catch (const PastLimit&) {
        throw;
    } catch (const CompileError&) {
        tokens_.rewind(begin);
    }
    while (!tokens_.at(",") && !tokens_.at(";")) tokens_.skip_group();
}

Function& Parser::declare_function(const Specifiers& specifiers, const Declarator& declarator) {
    const ParameterList& parameters = declarator.parameters.value();
    const Attributes& attributes = declarator.attributes;
    const auto refuse = [&](std::string_view reason) {
        source_.fail(declarator.location, fmt::format("the function '{}' {}", declarator.name, reason));
    };
    if (parameters.is_variadic && depth_ == ParseDepth::whole && declarator.name != "printf") {
        refuse("cannot take a variable number of arguments");
    }
    if (specifiers.is_kernel && specifiers.is_static) refuse("cannot be both a kernel and static");
    memory_.spend(declarator.location, sizeof(Function) + sizeof(FunctionOutline));
    unit_.outlines.push_back(parameters.outline);
    unit_.outlines.back().name = declarator.name_token.value();

    Symbol& symbol = file_scope().symbols[declarator.name];
    if (symbol.type || symbol.variable != nullptr || symbol.enumerator != nullptr) refuse("has a name that is taken");
    count_comparisons(parameters.variables, symbol.functions.size());
    Function* function = nullptr;
    for (Function* earlier : symbol.functions) {
        const bool overloads = attributes.overloadable || earlier->overloadable || depth_ == ParseDepth::outline;
        // `f()` in a prototype says nothing of the parameters.
        const bool unstated = !overloads && !earlier->definition && earlier->parameters.empty();
        if (same_parameters(*earlier, parameters.variables) || unstated) {
            if (!same_type(earlier->result, declarator.type)) refuse("was declared with another result type");
            function = earlier;
        } else if (!overloads) {
            refuse("was declared with other parameters");
        }
    }
    if (function == nullptr) {
        function = &unit_.functions.emplace_back(Function{.name = std::string(declarator.name),
                                                          .id = unit_.functions.size(),
                                                          .result = declarator.type.unqualified()});
        overloads_.push_back({.result = function->result, .function = function});
        symbol.functions.push_back(function);
        check_list_length(symbol.functions.size(), "a function", "overloads");
    }
    if (body_.function != nullptr) innermost_scope().symbols[declarator.name] = symbol;

    if (!function->definition) {
        function->location = declarator.location;
        function->parameters.assign(parameters.variables.begin(), parameters.variables.end());
        std::vector<Type>& types = overloads_[function->id].parameters;
        types.clear();
        for (const Variable* parameter : parameters.variables) types.push_back(parameter->type);
    }
    function->is_kernel |= specifiers.is_kernel;
    function->overloadable |= attributes.overloadable;
    function->noinline |= attributes.noinline;
    if (attributes.group_size) function->required_group_size = attributes.group_size;
    if (symbol.functions.size() > 1 && (function->is_kernel || symbol.functions.front()->is_kernel)) {
        refuse("was declared with other parameters, and a kernel cannot be overloaded");
    }
    if (function->is_kernel) check_kernel(*function);
    return *function;
}

void Parser::define_function(Function& function, const Declarator& declarator) {
    if (function.definition) {
        source_.fail(declarator.location, fmt::format("the function '{}' is already defined", function.name));
    }
    const std::size_t outline = unit_.outlines.size() - 1;
    const std::size_t opening = tokens_.position();
    const std::size_t closing = tokens_.skip_group();
    unit_.outlines[outline].body = {opening + 1, closing};
    function.definition = unit_.outlines[outline];
    unit_.definitions.push_back(&function);
    if (depth_ == ParseDepth::whole) {
        tokens_.rewind(opening);
        parse_body(function);
    }
}

void Parser::check_kernel(const Function& kernel) const {
    if (!kernel.result.is(TypeKind::nothing)) {
        source_.fail(kernel.location, fmt::format("the kernel '{}' must return void", kernel.name));
    }
    for (const Variable* parameter : kernel.parameters) {
        const std::string_view fault = kernel_parameter_fault(parameter->type);
        if (!fault.empty()) {
            source_.fail(parameter->location,
                         fmt::format("the parameter '{}' of the kernel '{}' {}", parameter->name, kernel.name, fault));
        }
    }
}

}  // namespace rondo::language
