#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "language/budget.hpp"
#include "language/source.hpp"

namespace rondo::backend::opencl {

/// Changes to a source, each named by the index of a token.
class EditedSource {
public:
    /// `source` must outlive this.
    explicit EditedSource(const language::Source& source);

    /// Adds `text`, which has no line break, before a token and after what was already added there.
    void insert_before(std::size_t token, std::string_view text);
    void remove(std::size_t token) { removed_.insert(token); }

    /// The text, in which every token is on the user's own line of the user's own file.
    std::string print();

private:
    const language::Source& source_;
    language::Budget additions_;
    std::map<std::size_t, std::string> inserted_;
    std::set<std::size_t> removed_;
};

}  // namespace rondo::backend::opencl
