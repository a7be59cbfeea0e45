#include "pool.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <future>
#include <mutex>
#include <optional>
#include <system_error>

#include "test_file.hpp"

namespace rondo::piglit {
namespace {

using Clock = std::chrono::steady_clock;

/// This program again, as a worker.
class WorkerProcess {
public:
    explicit WorkerProcess(const TargetChoice& target) {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
            throw std::system_error(errno, std::generic_category(), "socketpair");
        }
        socket_ = ends[0];
        std::array<std::string, 4> words = {"rondo_piglit", "worker", target.name, fmt::to_string(target.device)};
        std::array<char*, 5> arguments = {words[0].data(), words[1].data(), words[2].data(), words[3].data(), nullptr};
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
        // Drivers print what they also report.
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
        const int error = posix_spawn(&process_, "/proc/self/exe", &actions, nullptr, arguments.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        if (error != 0) {
            close(socket_);
            throw std::system_error(error, std::generic_category(), "starting a worker");
        }
    }

    ~WorkerProcess() {
        close(socket_);
        kill(process_, SIGKILL);
        waitpid(process_, nullptr, 0);
    }

    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;

    void ask(const std::filesystem::path& file, std::size_t first_case) const {
        const std::string line = fmt::format("{} {}\n", first_case, file.string());
        send(socket_, line.data(), line.size(), MSG_NOSIGNAL);  // A worker that has died shows in the next result.
    }

    Result next_result(Clock::time_point deadline) {
        while (received_.find('\n') == std::string::npos) {
            const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
            pollfd readable = {socket_, POLLIN, 0};
            if (left <= 0 || poll(&readable, 1, static_cast<int>(left)) == 0)
                return {"timeout", "the file took too long"};
            std::array<char, 4096> block{};
            const ssize_t count = read(socket_, block.data(), block.size());
            if (count <= 0) return {"crash", "the process died"};
            received_.append(block.data(), count);
        }
        const std::string line = received_.substr(0, received_.find('\n'));
        received_.erase(0, line.size() + 1);
        return {line.substr(0, line.find(' ')), line.substr(line.find(' ') + 1)};
    }

private:
    pid_t process_ = 0;
    int socket_ = -1;
    std::string received_;
};

std::vector<std::string> case_names(const std::filesystem::path& path, const TargetChoice& target) {
    const TestFile file = read_test_file(path);
    if (target.only_builds() || file.cases.empty()) return {"build"};
    std::vector<std::string> names;
    names.reserve(file.cases.size());
    for (const TestCase& test : file.cases) names.push_back(test.name);
    return names;
}

Results run_file(const std::string& file, const TargetChoice& target, const PoolOptions& options,
                 std::optional<WorkerProcess>& worker) {
    const std::vector<std::string> names = case_names(options.folder / file, target);
    const auto deadline = Clock::now() + std::chrono::seconds(options.seconds_per_file);
    Results results;
    Result result;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (result.status != "timeout") {
            const bool must_ask = i == 0 || !worker;
            if (!worker) worker.emplace(target);
            if (must_ask) worker->ask(options.folder / file, i);
            result = worker->next_result(deadline);
            if (result.status == "crash" || result.status == "timeout") worker.reset();
        }
        results[{file, i}] = {result.status, result.detail, names[i]};
    }
    return results;
}

}  // namespace

Results run_files(const std::vector<std::string>& files, const TargetChoice& target, const PoolOptions& options,
                  std::ostream& log) {
    Results all;
    std::mutex mutex;
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        std::optional<WorkerProcess> worker;
        for (std::size_t i = next++; i < files.size(); i = next++) {
            Results results = run_file(files[i], target, options, worker);
            const std::lock_guard lock(mutex);
            for (const auto& entry : results) log << format_result(entry) << std::flush;
            all.merge(results);
        }
    };
    std::vector<std::future<void>> jobs(options.jobs);
    for (auto& job : jobs) job = std::async(std::launch::async, work);
    for (auto& job : jobs) job.get();
    return all;
}

}  // namespace rondo::piglit
