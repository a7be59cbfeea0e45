#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "rondo/detail/handles.hpp"

namespace rondo::detail {

/// The programs that one device has built, by key. A key is built once, however many threads ask at the same time.
class ProgramTable {
public:
    using Build = std::function<std::shared_ptr<ProgramState>()>;

    /// Keeps a program's own keys apart from the hashes of sources.
    enum class Keys : bool { of_sources, of_callers };

    std::shared_ptr<ProgramState> find_or_build(Keys keys, std::string_view key, const Build& build);
    void clear();

private:
    struct Entry {
        std::recursive_mutex building;
        std::shared_ptr<ProgramState> program;
        std::uint64_t last_use = 0;
    };
    using Entries = std::map<std::string, std::shared_ptr<Entry>, std::less<>>;

    std::shared_ptr<Entry> entry(Entries& entries, std::string_view key);

    std::mutex mutex_;
    std::uint64_t uses_ = 0;
    Entries of_sources_;
    Entries of_callers_;
};

}  // namespace rondo::detail
