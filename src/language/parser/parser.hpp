#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "language/parser/overloads.hpp"
#include "language/parser/syntax.hpp"
#include "language/parser/token_cursor.hpp"
#include "language/parser/typing.hpp"

namespace rondo::language {

/// Reads the grammar of OpenCL C by recursive descent, and keeps its names. Typing makes the expressions.
class Parser {
public:
    Parser(const Source& source, ParseDepth depth, Unit& unit);

    void parse_unit();

private:
    using Node = const Expression*;

    /// What an ordinary identifier stands for: one of these.
    struct Symbol {
        std::optional<Type> type;
        Variable* variable = nullptr;
        Node enumerator = nullptr;
        std::vector<Function*> functions;
    };

    struct Tag {
        std::string_view keyword;
        Type type;
        Record* record = nullptr;
        bool is_forward_enum = false;
        bool packed = false;  ///< This and `alignment` are what declarations before the definition ask of it.
        std::size_t alignment = 0;
    };

    struct Scope {
        std::unordered_map<std::string_view, Symbol> symbols;
        std::unordered_map<std::string_view, Tag> tags;
    };

    struct Attributes {
        bool packed = false;
        bool overloadable = false;
        bool noinline = false;
        std::size_t alignment = 0;
        std::size_t vector_lanes = 0;
        std::size_t vector_bytes = 0;
        std::optional<std::array<std::size_t, 3>> group_size;
        std::optional<std::size_t> unroll;
    };

    struct Specifiers {
        Type type;
        Attributes attributes;
        bool is_typedef = false;
        bool is_extern = false;
        bool is_static = false;
        bool is_kernel = false;
    };

    struct ParameterList {
        std::vector<Variable*> variables;
        FunctionOutline outline;
        bool is_variadic = false;
    };

    /// One step from a declaration's base type towards the declared one.
    struct Derivation {
        enum class Kind : std::uint8_t { pointer, array, function };
        Kind kind = Kind::pointer;
        Qualifiers qualifiers;
        std::optional<std::size_t> length;
        ParameterList parameters;
    };

    struct Declarator {
        std::optional<std::size_t> name_token;
        std::string_view name;
        Location location;
        Type type;  ///< A function's result.
        Attributes attributes;
        std::optional<ParameterList> parameters;
    };

    /// The aggregate being filled by an initialiser list, and the element that comes next.
    struct Slot {
        Expression* aggregate = nullptr;
        std::size_t position = 0;
    };

    struct Label {
        std::size_t id = 0;
        bool defined = false;
        Location location;
    };

    struct Switch {
        Type type;
        std::set<std::uint64_t> cases;
        bool has_default = false;
    };

    /// What is known inside one function's body.
    struct Body {
        Function* function = nullptr;
        std::map<std::string_view, Label> labels;
        std::vector<Switch> switches;
        unsigned loops = 0;
        bool in_expression = false;  ///< Inside `({ ... })`, which no jump may enter or leave.
    };

    /// Counts one level of recursion while it lives.
    class Nested {
    public:
        explicit Nested(Parser& parser);
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;
        ~Nested() { --parser_.nesting_; }

    private:
        Parser& parser_;
    };

    /// Opens a scope while it lives.
    class Scoped {
    public:
        explicit Scoped(Parser& parser) : parser_(parser) { parser.scopes_.emplace_front(); }
        Scoped(const Scoped&) = delete;
        Scoped& operator=(const Scoped&) = delete;
        ~Scoped() { parser_.scopes_.pop_front(); }

    private:
        Parser& parser_;
    };

    /// While it lives, operands are read only for their types, so their calls are never made.
    class Unevaluated {
    public:
        explicit Unevaluated(Parser& parser) : parser_(parser) { ++parser.unevaluated_; }
        Unevaluated(const Unevaluated&) = delete;
        Unevaluated& operator=(const Unevaluated&) = delete;
        ~Unevaluated() { --parser_.unevaluated_; }

    private:
        Parser& parser_;
    };

    // parser.cpp: names, pragmas and limits.
    Scope& innermost_scope() { return scopes_.front(); }
    Scope& file_scope() { return scopes_.back(); }
    static bool is_keyword(std::string_view word);
    bool at_name() const;
    const Token& expect_name();
    const Symbol* find_symbol(std::string_view name) const;
    std::optional<Type> find_type(std::string_view name) const;
    void declare(std::string_view name, Location where, Symbol symbol);
    /// Acts on the pragmas passed since the last call. Returns what they ask of a loop that follows.
    std::optional<std::size_t> apply_pragmas();
    void apply_pack_pragma(const std::vector<std::string_view>& words);
    /// The error is "`owner` has more than ... `what`".
    void check_list_length(std::size_t length, std::string_view owner, std::string_view what) const;
    /// Pays for comparing the types of `list`, which holds arguments or parameters, with `others` more such lists.
    template <class List>
    void count_comparisons(const List& list, std::size_t others) {
        std::size_t types = 0;
        for (const auto* item : list) types += 1 + item->type.links();
        count_overload_steps(std::max<std::size_t>(types, 1) * others);
    }
    void count_overload_steps(std::size_t steps);
    std::optional<std::size_t> unroll_count(const std::vector<std::string_view>& words) const;

    // parse_specifiers.cpp
    bool starts_type(const Token& token) const;
    Specifiers parse_specifiers();
    /// The type of specifiers that name none, if `any_specifier` came before and a declarator follows.
    Type implicit_type(bool any_specifier) const;
    bool accept_qualifier(Qualifiers& qualifiers);
    bool accept_storage(Specifiers& specifiers);
    std::optional<Type> accept_named_type();
    Type parse_typeof();
    bool at_attribute() const;
    void parse_attributes(Attributes& attributes);
    void parse_attribute(Attributes& attributes);
    std::size_t parse_alignment();

    // parse_tags.cpp
    Tag* find_tag(const Token& name, std::string_view keyword, bool innermost_only);
    /// Gives each of the two what either says of the layout.
    static void share_layout(Tag& tag, Attributes& attributes);
    Type parse_record();
    void parse_fields(Record& record);
    void add_field(Record& record, const Declarator& declarator);
    Type parse_enum();

    // parse_declarators.cpp
    Declarator parse_declarator(const Specifiers& specifiers);
    std::vector<Derivation> parse_derivations(Declarator& declarator);
    Derivation parse_array_suffix();
    Derivation parse_parameter_list();
    Variable* parse_parameter(FunctionOutline& outline);
    void derive(Declarator& declarator, Derivation step);
    void apply_vector_attributes(Declarator& declarator) const;
    void check_type_depth(std::size_t depth, Location where) const;
    void check_type_limits(const Type& type, Location where) const;
    Type parse_type_name();

    // parse_declarations.cpp
    /// Returns the variables that it declared.
    std::vector<const Variable*> parse_declaration();
    bool accept_static_assertion();
    void declare_typedef(const Declarator& declarator);
    Variable& new_variable(const Declarator& declarator);
    const Variable* declare_variable(const Specifiers& specifiers, Declarator declarator);
    void check_variable_placement(const Specifiers& specifiers, const Variable& variable) const;
    void initialize(Variable& variable);
    void initialize_tolerantly(Variable& variable);
    Function& declare_function(const Specifiers& specifiers, const Declarator& declarator);
    void define_function(Function& function, const Declarator& declarator);
    void check_kernel(const Function& kernel) const;

    // parse_initializers.cpp
    Node parse_initializer(const Type& type);
    Node parse_braced_number(const Type& type);
    Node parse_aggregate(const Type& type);
    void parse_designators(std::vector<Slot>& path);
    void parse_element(std::vector<Slot>& path);
    void enter_element(std::vector<Slot>& path);
    void set_element(const Slot& slot, Node element);
    /// Pays for one more use of an initialiser, which back ends write out each time.
    void spend_on_copy(const Expression& initializer, Location where);
    Node initial_value(Node given, const Type& type);

    // parse_expressions.cpp
    Node parse_expression();
    Node parse_assignment();
    Node parse_conditional();
    Node parse_binary(int lowest_precedence);
    Node parse_unary();
    Node parse_cast();
    Node parse_measure();
    Node parse_postfix(Node operand);
    Node parse_primary();
    Node parse_identifier();
    Node parse_compound_literal(const Type& type);
    std::vector<Node> parse_arguments();
    std::string parse_strings();
    /// An integer constant; `what` names it in an error.
    Node parse_integer_constant(std::string_view what);
    std::size_t parse_size(std::string_view what);

    // parse_calls.cpp
    Node parse_call(const Token& name);
    /// Returns null if `name` is not one of the compilers' own `__builtin_` forms.
    Node accept_compiler_builtin(const Token& name);
    Node parse_offsetof(Location where);
    Node call_overload(const Token& name, const Overload& overload, std::vector<Node> arguments);
    Node call_printf(const Token& name, std::vector<Node> arguments);

    // parse_statements.cpp
    Statement* new_statement(StatementKind kind, Location where);
    void parse_body(Function& function);
    Statement* parse_block();
    const Statement* parse_statement();
    const Statement* parse_unlabeled_statement();
    /// A statement that is the branch or the body of another.
    const Statement* parse_substatement();
    /// A declaration or an expression.
    const Statement* parse_simple_statement();
    const Statement* parse_declaration_statement();
    const Statement* accept_label();
    const Statement* parse_case_label();
    Label& label_named(const Token& name);
    void check_labels() const;
    Node parse_condition();
    const Statement* parse_if();
    const Statement* parse_switch();
    const Statement* parse_loop(std::optional<std::size_t> unroll);
    const Statement* parse_jump();
    const Statement* parse_return();
    const Statement* parse_assembly();
    Node parse_assembly_operand(bool is_output);
    Node parse_statement_expression();

    const Source& source_;
    ParseDepth depth_;
    Unit& unit_;
    Budget memory_;
    Budget constants_;
    TokenCursor tokens_;
    Typing typing_;
    std::deque<Scope> scopes_;  ///< The innermost first.
    unsigned nesting_ = 0;
    unsigned unevaluated_ = 0;
    std::vector<std::size_t> pack_limits_ = {0};
    Body body_;
    std::deque<Overload> overloads_;  ///< Of each function of the unit, by its id.
    std::size_t overload_steps_ = 0;
    std::unordered_map<std::string_view, std::vector<Overload>> builtins_;  ///< Those named so far.
};

}  // namespace rondo::language
