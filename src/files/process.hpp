#pragma once

// How a program that writes files takes signals, and ends.

#include <csignal>
#include <cstdio>
#include <functional>
#include <thread>
#include <utility>

namespace rondo::files {

/// Ends the process as `signal` does, so that a shell sees the cause.
inline void end_by(int signal) {
    std::signal(signal, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(signal);
}

/// Calls `take` on a thread of its own for each signal that asks the program to end. Call it before any thread starts.
///
/// The signals are blocked, not caught: PoCL's compiler replaces the handlers with its own, which break into system
/// calls. One that was ignored, as under `nohup`, stays without effect. A closed pipe and a limit on the size of files
/// become write errors like any other.
inline void take_signals(std::function<void(int signal)> take) {
    sigset_t blocked;
    sigset_t taken;
    sigemptyset(&blocked);
    sigemptyset(&taken);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        struct sigaction present{};
        sigaction(signal, nullptr, &present);
        if (present.sa_handler != SIG_IGN) sigaddset(&taken, signal);
        sigaddset(&blocked, signal);
    }
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
    std::thread([taken, take = std::move(take)] {
        for (int signal = 0; sigwait(&taken, &signal) == 0;) take(signal);
    }).detach();
}

/// Ends the program at such a signal, at once, after `clean_up`.
inline void end_at_signals(void (*clean_up)()) {
    take_signals([clean_up](int signal) {
        clean_up();
        end_by(signal);
    });
}

/// The exit status of `program`: `status`, or 1 with a message if what it printed did not reach standard output.
[[nodiscard]] inline int status_after_printing(const char* program, int status) {
    if (status != 0 || (std::fflush(stdout) == 0 && std::ferror(stdout) == 0)) return status;
    std::fprintf(stderr, "%s: cannot write standard output\n", program);
    return 1;
}

}  // namespace rondo::files
