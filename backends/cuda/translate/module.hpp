#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "language/budget.hpp"
#include "language/parser/syntax.hpp"

namespace rondo::backend::cuda {

/// A C++ expression that needs no parentheses around it, and the OpenCL type that it has.
struct Value {
    std::string text;
    language::Type type;
};

using Values = std::vector<Value>;

/// What a function does, itself or through those that it calls.
struct FunctionTraits {
    bool needs_work_item = false;
    bool synchronizes = false;  ///< With other work-items, so that it may see what they write.
};

/// What the functions of one translation share: types, strings, constants and generated helpers. Each is declared
/// when it is first asked for.
class Module {
public:
    explicit Module(const language::Source& source);

    const language::Source& source() const { return source_; }

    /// `code`, on a line that NVRTC takes to be at `where`. An error of a limit is placed at the last of these.
    std::string line(language::Location where, std::string_view code);

    /// The C++ type. It has no qualifiers or address spaces, and `void*` is a pointer to bytes.
    std::string type_name(const language::Type& type);

    /// The array that holds `bytes` and a zero.
    std::string string_object(const std::string& bytes);

    /// Notes that the code refers to a variable that lives as long as the program.
    void use_static(const language::Variable& variable);
    /// One of those that this has not returned before, or null.
    const language::Variable* next_static();

    FunctionTraits& traits(const language::Function& function) { return traits_[&function]; }

    /// A call of a generated function, so that each argument is evaluated once. `body` is given its parameters.
    Value through_helper(const language::Type& result, const Values& arguments,
                         const std::function<std::string(const Values&)>& body);

    /// Applies `operation` to each lane of the vectors among `operands`, and of those that they point to; a scalar goes
    /// to every lane. With a scalar `result` the operation gets the operands themselves, and must use each once.
    Value lanewise(const language::Type& result, const Values& operands,
                   const std::function<std::string(const Values&)>& operation);

    /// The vector with these lanes.
    std::string vector_of(const language::Type& type, const std::vector<std::string>& lanes);

    /// C's conversion, lane by lane for vectors.
    Value convert(const Value& value, const language::Type& type);

    /// The types, strings and helpers asked for so far.
    std::string declarations();

private:
    std::string spell_type(const language::Type& type);
    std::string convert_scalar(const Value& value, const language::Type& type);
    void define_record(const language::Record& record, std::string& text);

    const language::Source& source_;
    language::Budget text_;
    language::Location where_{0, 1};
    std::vector<const language::Record*> records_;
    std::set<const language::Record*> named_records_;
    std::set<const language::Record*> defined_records_;
    std::map<std::string, std::string> string_names_;
    std::map<std::string, std::string> helper_names_;
    std::string objects_and_helpers_;
    std::set<const language::Variable*> used_statics_;
    std::vector<const language::Variable*> pending_statics_;
    std::map<const language::Function*, FunctionTraits> traits_;
};

/// The texts of `values`, with commas between them.
std::string joined(const Values& values);

Value lane_of(const Value& vector, std::size_t lane);

}  // namespace rondo::backend::cuda
