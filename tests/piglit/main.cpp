// Runs piglit's OpenCL program tests through Rondo. docs/conformance.md gives the method.

#include <CLI/CLI.hpp>
#include <cstdio>

#include "commands.hpp"

namespace rondo::piglit {
namespace {

void add_run_options(CLI::App& command, RunRequest& request) {
    command.add_option("--folder", request.pool.folder, "Holds tests/cl and generated_tests/cl")
        ->envname("RONDO_PIGLIT_DIR");
    command
        .add_option("--target", request.target,
                    "Rondo on its default device, the OpenCL driver alone, or only compiling for CUDA")
        ->check(CLI::IsMember({"rondo", "driver", "nvrtc"}));
    command.add_option("--jobs", request.pool.jobs, "Processes side by side")->check(CLI::Range(1, 256));
    command.add_option("--seconds", request.pool.seconds_per_file, "The limit for one file")
        ->check(CLI::Range(1, 86400));
    command.add_option("--filter", request.filter, "Only files with this in their path");
    command.add_option("--sample", request.sample, "Only this many files, spread evenly");
    command.add_option("--problems-of", request.problems_of, "Only files that did not wholly pass in these results");
    auto* output = command.add_option("--output", request.output, "Gets a line for each case");
    command.add_flag("--every-device", request.every_device, "Each device in turn")->excludes(output);
    command.add_flag("--against-driver", request.against_driver, "Excuse what the device's OpenCL driver fails too");
}

int run(int argc, char** argv) {
    CLI::App app("Runs piglit's OpenCL program tests.");
    app.require_subcommand(1);

    RunRequest request;
    CLI::App* run_command = app.add_subcommand("run", "Run tests");
    add_run_options(*run_command, request);

    std::string results;
    std::vector<std::string> references;
    CLI::App* compare = app.add_subcommand("compare", "Give the share of the references' passes that pass in RESULTS");
    compare->add_option("RESULTS", results)->required();
    compare->add_option("REFERENCES", references)->required();

    TargetChoice target;
    CLI::App* worker = app.add_subcommand("worker")->group("");
    worker->add_option("TARGET", target.name);
    worker->add_option("DEVICE", target.device);

    CLI11_PARSE(app, argc, argv);
    if (run_command->parsed()) return run_tests(request);
    if (compare->parsed()) return compare_results(results, references);
    serve(target);
    return 0;
}

}  // namespace
}  // namespace rondo::piglit

int main(int argc, char** argv) {
    try {
        return rondo::piglit::run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "rondo_piglit: %s\n", error.what());
        return 2;
    }
}
