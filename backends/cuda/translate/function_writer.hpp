#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backends/cuda/translate/module.hpp"
#include "language/parser/syntax.hpp"

namespace rondo::backend::cuda {

/// Writes one function, or one constant's initialiser, as CUDA C++.
class FunctionWriter {
public:
    explicit FunctionWriter(Module& module) : module_(module) {}

    /// The device function. All that it calls must have been written before.
    std::string write_function(const language::Function& function);

    Value evaluate(const language::Expression& expression);

private:
    /// An object that can be read or written.
    struct Place {
        Value object;                      ///< A C++ lvalue; for a swizzle, the whole vector.
        std::vector<std::uint64_t> lanes;  ///< Of a swizzle that is not one plain lane.
        language::Type type;
        /// The words to access a volatile or misaligned object by; 0 for an ordinary one.
        std::size_t word_size = 0;
    };

    // write_objects.cpp
    Value object(const language::Expression& expression);
    Value variable_object(const language::Variable& variable, language::Location where);
    Value member_object(const language::Expression& member);
    Value pick_lanes(const Value& vector, const std::vector<std::uint64_t>& lanes);
    Place place_of(const language::Expression& expression);
    Value read(const Place& place);
    Value write(const Place& place, const Value& value);
    Value update(const language::Expression& expression, bool result_is_used);
    /// For what a work-item holds, or copies at once.
    void check_object_size(const language::Type& type, language::Location where) const;
    Value temporary(const language::Type& type);

    // write_expressions.cpp
    Values evaluate_all(const std::vector<const language::Expression*>& expressions);
    /// For an expression whose value is dropped.
    std::string effects_of(const language::Expression& expression);
    std::string constant_text(const language::Expression& constant);
    std::string aggregate_text(const language::Expression& aggregate);
    Value vector_value(const language::Expression& vector);
    Value address_value(const language::Expression& expression);
    Value reinterpreted_value(const language::Expression& expression);
    Value comma_value(const language::Expression& comma);
    Value assigned_value(const language::Expression& assignment);
    Value conditional_value(const language::Expression& conditional);
    Value call_value(const language::Expression& call);
    Value statements_value(const language::Expression& expression);

    // write_statements.cpp
    void write_statement(const language::Statement& statement);
    void write_braced(const language::Statement& statement);
    void write_declaration(const language::Variable& variable);
    void write_if(const language::Statement& chain);
    void write_loop(const language::Statement& loop);
    void write_assembly(const language::Statement& statement);
    std::string assembly_input(const language::Expression& input, const std::string& constraint);
    void write_line(language::Location where, const std::string& code);

    Module& module_;
    bool may_jump_past_declarations_ = false;
    FunctionTraits traits_;
    std::vector<std::string> temporaries_;  ///< Their declarations.
    Values placeholders_;                   ///< Of the update being written.
    std::string code_;
};

/// Whether a variable is one object for the whole program: a `constant` one, or a private table that never changes.
bool is_program_wide(const language::Variable& variable);

/// Whether a parameter of `function` is declared `__restrict__`.
bool keeps_restrict(Module& module, const language::Function& function, const language::Type& parameter);

/// The alignment that a variable is given.
std::size_t storage_alignment(const language::Variable& variable);

}  // namespace rondo::backend::cuda
