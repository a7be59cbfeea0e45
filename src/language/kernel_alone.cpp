#include "language/kernel_alone.hpp"

#include <map>
#include <set>
#include <vector>

namespace rondo::language {
namespace {

/// `kernel`, and every function that is named in the body of one of those. Overloads count as one.
std::set<std::string_view> functions_reached(const Source& source, const Outline& outline, std::string_view kernel) {
    std::multimap<std::string_view, TokenSpan> bodies;
    for (const FunctionOutline& function : outline.functions) {
        if (function.body) bodies.emplace(source.tokens[function.name].text, *function.body);
    }
    std::set<std::string_view> reached{kernel};
    for (std::vector<std::string_view> pending{kernel}; !pending.empty();) {
        auto [body, end] = bodies.equal_range(pending.back());
        pending.pop_back();
        for (; body != end; ++body) {
            for (std::size_t index = body->second.begin; index < body->second.end; ++index) {
                const std::string_view word = source.tokens[index].text;
                if (bodies.contains(word) && reached.insert(word).second) pending.push_back(word);
            }
        }
    }
    return reached;
}

}  // namespace

Source kernel_alone(const Source& source, const Outline& outline, std::string_view kernel) {
    const std::set<std::string_view> reached = functions_reached(source, outline, kernel);
    Source alone{.files = source.files, .flags = source.flags};
    std::size_t next = 0;
    for (const FunctionOutline& function : outline.functions) {
        if (!function.body || reached.contains(source.tokens[function.name].text)) continue;
        for (; next + 1 < function.body->begin; ++next) alone.tokens.push_back(source.tokens[next]);
        alone.tokens.push_back({TokenKind::punctuator, ";", source.tokens[next].location});
        for (; next <= function.body->end; ++next) {
            // Unlike other pragmas, these outlast the block that they stand in.
            const Token& token = source.tokens[next];
            if (token.kind == TokenKind::pragma && token.text.starts_with("OPENCL EXTENSION"))
                alone.tokens.push_back(token);
        }
    }
    for (; next < source.tokens.size(); ++next) alone.tokens.push_back(source.tokens[next]);
    return alone;
}

}  // namespace rondo::language
