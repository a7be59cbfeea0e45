// Runs what the areas added, through Google Benchmark.

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "support/registry.hpp"

namespace rondo::bench {
namespace {

/// Starting a driver takes about a second, so benchmarks in a new process get fewer rounds.
constexpr int most_new_processes = 2;
constexpr std::string_view child_flag = "--time-one-run";

double seconds_for(const Work& work) {
    if (work.reset) work.reset();
    const auto start = std::chrono::steady_clock::now();
    work.run();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Where a benchmark is in `cases()`.
struct Place {
    std::size_t case_index;
    std::size_t entry_index;

    const Entry& entry() const { return cases().at(case_index).entries.at(entry_index); }
};

double seconds_in_new_process(Place place) {
    auto command = fmt::format("/proc/{}/exe {} {} {}", getpid(), child_flag, place.case_index, place.entry_index);
    if (place.entry().timing == Timing::empty_caches) {
        // NVIDIA's cache serves its OpenCL and NVRTC too.
        command = fmt::format(R"(d=$(mktemp -d) || exit; trap 'rm -r "$d"' EXIT; )"
                              R"(RONDO_CACHE_DIR="$d/rondo" CUDA_CACHE_PATH="$d/nvidia" POCL_CACHE_DIR="$d/pocl" {})",
                              command);
    }
    std::FILE* child = popen(command.c_str(), "r");
    if (child == nullptr) throw std::runtime_error("cannot start a new process");
    std::array<char, 64> line{};
    const bool answered = std::fgets(line.data(), line.size(), child) != nullptr;
    if (pclose(child) != 0 || !answered) throw std::runtime_error("the new process failed");
    return std::stod(line.data());
}

/// Keeps the prepared work of one case at a time, so that repetitions and rounds do not pay for it again.
class Runner {
public:
    void run(benchmark::State& state, Place place) {
        try {
            const Work& work = prepared(place);
            const bool here = place.entry().timing == Timing::repeated;
            while (state.KeepRunning()) {
                state.SetIterationTime(here ? seconds_for(work) : seconds_in_new_process(place));
            }
            state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(work.amount));
            state.SetLabel(work.unit);
        } catch (const Skipped& reason) {
            state.SkipWithError(fmt::format("skipped: {}", reason.what()).c_str());
        } catch (const std::exception& error) {
            failed_ = true;
            state.SkipWithError(error.what());
        }
    }

    bool failed() const { return failed_; }

private:
    struct Prepared {
        Work work;
        std::exception_ptr error;
    };

    const Work& prepared(Place place) {
        if (case_index_ != place.case_index) prepared_.clear();
        case_index_ = place.case_index;

        const auto [found, is_new] = prepared_.try_emplace(place.entry_index);
        Prepared& prepared = found->second;
        if (is_new) {
            try {
                prepared.work = place.entry().prepare();
                if (place.entry().timing != Timing::empty_caches) seconds_for(prepared.work);
            } catch (...) {
                prepared.error = std::current_exception();
            }
        }
        if (prepared.error) std::rethrow_exception(prepared.error);
        return prepared.work;
    }

    std::optional<std::size_t> case_index_;
    std::map<std::size_t, Prepared> prepared_;
    bool failed_ = false;
};

void register_round(Runner& runner, std::size_t case_index, int round) {
    for (std::size_t entry_index = 0; entry_index < cases()[case_index].entries.size(); ++entry_index) {
        const Place place{case_index, entry_index};
        const bool new_process = place.entry().timing != Timing::repeated;
        if (new_process && round >= most_new_processes) continue;
        auto* added = benchmark::RegisterBenchmark(
            place.entry().name.c_str(), [&runner, place](benchmark::State& state) { runner.run(state, place); });
        added->UseManualTime()->Unit(benchmark::kMicrosecond);
        if (new_process) added->Iterations(1);
    }
}

void describe_devices() {
    for (const Backend backend : {Backend::cuda, Backend::opencl}) {
        if (!absence_reason(backend).empty()) continue;
        const Device device = device_for(backend);
        benchmark::AddCustomContext(to_string(backend), device.info().name + ", " + device.info().driver);
    }
}

int run_benchmarks(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    // With --rounds=N, Rondo and its peers take N turns at each case, so that drift falls on all of them alike.
    int rounds = 1;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): what is no count is left for the refusal below
    if (argc == 2 && std::sscanf(argv[1], "--rounds=%d", &rounds) == 1 && rounds > 0) --argc;
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

    Runner runner;
    for (std::size_t case_index = 0; case_index < cases().size(); ++case_index) {
        for (int round = 0; round < rounds; ++round) register_round(runner, case_index, round);
    }
    describe_devices();
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return runner.failed() ? 1 : 0;
}

int run_as_child(Place place) {
    fmt::print("{}\n", seconds_for(place.entry().prepare()));
    return 0;
}

}  // namespace
}  // namespace rondo::bench

int main(int argc, char** argv) try {
    if (argc == 4 && argv[1] == rondo::bench::child_flag) {
        return rondo::bench::run_as_child({std::stoul(argv[2]), std::stoul(argv[3])});
    }
    return rondo::bench::run_benchmarks(argc, argv);
} catch (const std::exception& error) {
    std::fprintf(stderr, "rondo_bench: %s\n", error.what());
    return 1;
}
