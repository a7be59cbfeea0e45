#include "language/parser/call_order.hpp"

#include <fmt/format.h>

#include <map>

namespace rondo::language {
namespace {

/// A depth-first walk of the calls, without recursion of its own: a chain of calls may be of any length.
class CallWalk {
public:
    explicit CallWalk(const Source& source) : source_(source) {}

    const std::vector<const Function*>& order() const { return order_; }

    void visit(const Function& root) {
        if (!finished_.emplace(&root, false).second) return;
        std::vector<Frame> path = {{&root, 0}};
        while (!path.empty()) {
            const Function* caller = path.back().function;
            if (path.back().next_call == caller->calls.size()) {
                finished_[caller] = true;
                order_.push_back(caller);
                path.pop_back();
                continue;
            }
            const Expression& call = *caller->calls[path.back().next_call++];
            const Function& callee = *call.function;
            if (root.is_kernel && callee.body == nullptr) {
                source_.fail(call.location,
                             fmt::format("the function '{}' is declared but never defined", callee.name));
            }
            const auto [state, is_new] = finished_.emplace(&callee, false);
            if (is_new) {
                path.push_back({&callee, 0});
            } else if (!state->second) {
                source_.fail(call.location,
                             fmt::format("this call of '{}' is recursive, which OpenCL C forbids", callee.name));
            }
        }
    }

private:
    struct Frame {
        const Function* function;
        std::size_t next_call;
    };

    const Source& source_;
    std::map<const Function*, bool> finished_;
    std::vector<const Function*> order_;
};

}  // namespace

std::vector<const Function*> order_by_calls(const Source& source, const Unit& unit) {
    CallWalk walk(source);
    for (const Function* function : unit.definitions) {
        if (function->is_kernel) walk.visit(*function);
    }
    std::vector<const Function*> reached = walk.order();
    for (const Function* function : unit.definitions) walk.visit(*function);
    return reached;
}

}  // namespace rondo::language
