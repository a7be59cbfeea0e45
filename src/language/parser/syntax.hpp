#pragma once

// The checked form of a source. Every conversion and every read of memory is a node of its own, and what can be
// computed while compiling already is.

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/outline.hpp"
#include "language/parser/limits.hpp"
#include "language/parser/operator.hpp"
#include "language/parser/types.hpp"
#include "language/source.hpp"

namespace rondo::language {

struct Expression;
struct Statement;

struct Variable {
    std::string name;
    std::size_t id = 0;  ///< Unique in its unit.
    Type type;
    Location location;
    std::size_t stated_alignment = 0;
    const Expression* initializer = nullptr;
    bool is_static = false;  ///< Constant, and lives as long as the program.
    bool is_table = false;   ///< A private array that never changes, so that one copy can serve the whole program.
};

struct Function {
    std::string name;
    std::size_t id = 0;  ///< Unique in its unit.
    Location location;
    Type result;
    std::vector<const Variable*> parameters;
    bool is_kernel = false;
    bool overloadable = false;
    bool noinline = false;
    bool has_labels = false;  ///< Of `goto` or `switch`.
    std::optional<std::array<std::size_t, 3>> required_group_size;
    std::optional<FunctionOutline> definition;
    const Statement* body = nullptr;       ///< Null in an outline.
    std::vector<const Expression*> calls;  ///< Of the source's own functions.
};

enum class ExpressionKind : std::uint8_t {
    constant,     ///< `values`; also a pointer, sampler or event made from an integer.
    string,       ///< The bytes of `text`, then a zero.
    variable,     ///< `variable`.
    load,         ///< The value in the object that its operand names.
    address,      ///< Of its operand.
    decay,        ///< The address of an array's first element.
    dereference,  ///< What its operand points to.
    member,       ///< Field `index` of its operand.
    swizzle,      ///< The lanes `values` of its operand.
    lane,         ///< {vector, index}.
    convert,      ///< A scalar, pointer or handle to another, or anything to void.
    reinterpret,  ///< The same bits as another type.
    vector,       ///< Its operands' lanes side by side, or one scalar in every lane.
    aggregate,    ///< An array's elements or a struct's fields, zero where null or missing; a union's field `index`.
    compound_literal,  ///< An object that holds its operand.
    unary,             ///< `op` on an operand of the type that it works in.
    binary,            ///< The same for two; or {pointer, integer}, {pointer, pointer}.
    conditional,       ///< {condition, then, else}; lane by lane if the condition is a vector.
    comma,             ///< {dropped, result}.
    assign,            ///< {target, value}.
    update,            ///< {target, operand, new value}; the last is written with placeholders.
    placeholder,       ///< In an update: the target's old value for `index` 0, the operand for 1.
    call,              ///< `function`.
    builtin,           ///< A call of the built-in function `text`, with arguments of its parameters' types.
    statements,        ///< `body`, then the value of its operand if it has one.
};

/// In a swizzle: the fourth lane of a 3-vector, which `.hi` and `.odd` reach. Nothing is kept there.
constexpr std::uint64_t missing_lane = 16;

struct Expression {
    ExpressionKind kind = ExpressionKind::constant;
    Operator op = Operator::add;
    bool is_lvalue = false;
    bool has_effects = false;
    bool gives_old_value = false;  ///< An update written as `x++` or `x--`.
    bool may_contract = true;      ///< The state of FP_CONTRACT.
    unsigned height = 1;
    Location location;
    Type type;
    std::vector<const Expression*> operands;
    /// A constant's lanes: an integer extended to 64 bits, or a floating-point number's own bits.
    std::vector<std::uint64_t> values;
    std::size_t index = 0;
    std::string text;
    const Variable* variable = nullptr;
    const Function* function = nullptr;
    const Statement* body = nullptr;

    bool is(ExpressionKind other) const { return kind == other; }
    const Expression& operand(std::size_t position = 0) const { return *operands[position]; }
};

/// Whether `value` can initialise a `constant` variable: constants, and addresses within other such variables.
bool is_known_before_run(const Expression& value);

enum class StatementKind : std::uint8_t {
    block,          ///< `children`, in a scope.
    sequence,       ///< `children`, in the scope around them.
    declaration,    ///< `variable`.
    expression,     ///< One expression.
    if_chain,       ///< A child for each condition, and one more for a last `else`.
    loop,           ///< Expressions {condition, step}, either of which may be null; the body is its child.
    do_loop,        ///< A condition and a child.
    switch_on,      ///< A value and a child.
    case_label,     ///< One constant.
    default_label,  ///< Nothing.
    label,          ///< `label`.
    go_to,          ///< `label`.
    break_out,      ///< Nothing.
    continue_loop,  ///< Nothing.
    return_from,    ///< One expression or none.
    assembly,       ///< `assembly`, with its outputs and then its inputs as expressions.
};

struct Assembly {
    std::string text;
    bool is_volatile = false;
    bool has_operand_lists = false;
    std::size_t outputs = 0;
    std::vector<std::string> constraints;
    std::vector<std::string> clobbers;
};

struct Statement {
    StatementKind kind = StatementKind::sequence;
    Location location;
    std::vector<const Expression*> expressions;
    std::vector<const Statement*> children;
    const Variable* variable = nullptr;
    std::size_t label = 0;              ///< Unique in its function.
    std::optional<std::size_t> unroll;  ///< How often to unroll a loop; 0 for fully.
    const Assembly* assembly = nullptr;
};

/// A parsed source. It owns every node.
struct Unit {
    std::deque<Record> records;
    std::deque<Variable> variables;
    std::deque<Function> functions;
    std::deque<Expression> expressions;
    std::deque<Statement> statements;
    std::deque<Assembly> assemblies;

    std::vector<FunctionOutline> outlines;     ///< Every prototype and definition, in source order.
    std::vector<const Function*> definitions;  ///< In source order.
    std::vector<const Function*> call_order;   ///< The kernels and all that they call, each after its callees.
    std::vector<std::string> local_typedefs;   ///< The names of the types that involve `local` memory.
};

enum class ParseDepth : std::uint8_t {
    outline,  ///< Passes over function bodies, and tolerates vendors' additions elsewhere.
    whole,
};

/// Parses and checks `source`.
///
/// @throws CompileError for what is not valid OpenCL C.
Unit parse(const Source& source, ParseDepth depth);

/// The signatures of the kernels among `unit.definitions`, in their order.
std::vector<Signature> kernel_signatures(const Source& source, const Unit& unit);

}  // namespace rondo::language
