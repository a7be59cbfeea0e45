#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace rondo {

/// Holds any function of no arguments, a move-only one too.
class Callback {
public:
    template <class Function>
        requires(!std::same_as<Function, Callback> && std::invocable<Function&>)
    Callback(Function function)
        : function_(new Function(std::move(function)), [](void* held) { delete static_cast<Function*>(held); }),
          call_([](void* held) { (*static_cast<Function*>(held))(); }) {}

    void operator()() const { call_(function_.get()); }

private:
    std::unique_ptr<void, void (*)(void*)> function_;
    void (*call_)(void*);
};

}  // namespace rondo
