#pragma once

#include <dlfcn.h>

#include <string>

// The name of a function after the toolkit's macros have given it its version: "cuMemAlloc_v2".
#define RONDO_SYMBOL_NAME(function) RONDO_SYMBOL_TEXT(function)
#define RONDO_SYMBOL_TEXT(function) #function

namespace rondo::backend::cuda {

/// A library opened at run time, and never closed.
class SharedLibrary {
public:
    explicit SharedLibrary(const std::string& name) : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
        if (handle_ == nullptr) problem_ = dlerror();
    }

    /// Why it could not be opened, or the first required symbol that it lacks; empty if all is well.
    const std::string& problem() const { return problem_; }

    template <class Function>
    void find(const char* symbol, Function*& function) const {
        function = handle_ != nullptr ? reinterpret_cast<Function*>(dlsym(handle_, symbol)) : nullptr;
    }

    template <class Function>
    void require(const char* symbol, Function*& function) {
        find(symbol, function);
        if (function == nullptr && problem_.empty()) problem_ = std::string("it has no ") + symbol;
    }

private:
    void* handle_;
    std::string problem_;
};

}  // namespace rondo::backend::cuda
