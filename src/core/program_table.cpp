#include "core/program_table.hpp"

#include <algorithm>

#include "core/process.hpp"

namespace rondo::detail {
namespace {

/// Beyond this, the program unused for longest is forgotten: a service that generates sources must not grow for ever.
constexpr std::size_t max_programs_in_memory = 1024;

}  // namespace

std::shared_ptr<ProgramState> ProgramTable::find_or_build(Keys keys, std::string_view key, const Build& build) {
    process::check_not_forked();
    const std::shared_ptr<Entry> found = entry(keys == Keys::of_sources ? of_sources_ : of_callers_, key);
    const std::lock_guard building(found->building);
    if (!found->program) found->program = build();
    return found->program;
}

std::shared_ptr<ProgramTable::Entry> ProgramTable::entry(Entries& entries, std::string_view key) {
    const std::lock_guard lock(mutex_);
    auto found = entries.find(key);
    if (found == entries.end()) {
        if (entries.size() == max_programs_in_memory) {
            entries.erase(std::min_element(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
                return a.second->last_use < b.second->last_use;
            }));
        }
        found = entries.emplace(key, std::make_shared<Entry>()).first;
    }
    found->second->last_use = ++uses_;
    return found->second;
}

void ProgramTable::clear() {
    const std::lock_guard lock(mutex_);
    of_sources_.clear();
    of_callers_.clear();
}

}  // namespace rondo::detail
