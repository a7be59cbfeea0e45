#include "selftest/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>

#include "rondo/error.hpp"
#include "selftest/privacy.hpp"

namespace rondo::selftest {
namespace {

struct Outcome {
    std::size_t Tally::* count;
    std::string_view word;
    std::string reason;
};

Outcome outcome_of(const Check& check, const Device& device) {
    try {
        const Queue queue(device);
        check.run(queue);
        queue.finish();
        return {&Tally::passed, "ok", {}};
    } catch (const Skipped& lack) {
        return {&Tally::skipped, "skipped", lack.what()};
    } catch (const WrongResult& wrong) {
        return {&Tally::failed, "WRONG", wrong.what()};
    } catch (const std::exception& error) {
        return {&Tally::failed, "ERROR", without_private_names(error.what())};
    }
}

/// The first lines of a reason, indented. A compiler's log can have thousands.
std::string indented(std::string_view reason) {
    constexpr int most_lines = 12;
    std::string text;
    for (int line = 0; !reason.empty(); ++line) {
        if (line == most_lines) return text + "      ...\n";
        const std::size_t end = std::min(reason.find('\n'), reason.size());
        text += fmt::format("      {}\n", reason.substr(0, end));
        reason.remove_prefix(std::min(end + 1, reason.size()));
    }
    return text;
}

double seconds_from(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

std::vector<Part> all_parts() {
    return {transfer_part(),  launch_part(), ring_part(),   replay_part(),  group_part(),
            algorithm_part(), chain_part(),  motion_part(), measure_part(), lz4_part()};
}

std::vector<Part> parts_named(std::span<const std::string> names) {
    std::vector<Part> parts = all_parts();
    std::vector<std::string_view> known(parts.size());
    std::ranges::transform(parts, known.begin(), &Part::name);
    for (const std::string& name : names) {
        if (std::ranges::count(known, name) > 0) continue;
        throw InvalidArgument(fmt::format("selftest has no part '{}'; name any of {}", name, fmt::join(known, ", ")));
    }
    if (!names.empty())
        std::erase_if(parts, [&](const Part& part) { return std::ranges::count(names, part.name) == 0; });
    return parts;
}

Tally run_checks(const Device& device, std::span<const Part> parts,
                 const std::function<void(std::string_view)>& print) {
    const auto start = std::chrono::steady_clock::now();
    Tally tally;
    for (const Part& part : parts) {
        for (const Check& check : part.checks) {
            print(fmt::format("  {:<12}{:<30}", part.name, check.name));
            const auto check_start = std::chrono::steady_clock::now();
            const Outcome outcome = outcome_of(check, device);
            ++(tally.*outcome.count);
            print(fmt::format("{:<8}{:5.1f} s\n{}", outcome.word, seconds_from(check_start), indented(outcome.reason)));
        }
    }
    print(fmt::format("\n{} passed, {} failed, {} skipped, in {:.0f} s\n", tally.passed, tally.failed, tally.skipped,
                      seconds_from(start)));
    return tally;
}

}  // namespace rondo::selftest
