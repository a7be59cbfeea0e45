#pragma once

// Real servers on the loopback address, for the tests of live streams.

#include <sys/types.h>

#include <string>

#include "ffmpeg/video_files.hpp"

namespace rondo::test {

/// A port of 127.0.0.1 that nothing uses.
int free_port();
/// Waits until a socket of this machine has that port open, for TCP or for UDP.
void wait_for_port(int port);

/// A command that runs beside the test, and is killed with it.
class Background {
public:
    explicit Background(const std::string& command);
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;
    ~Background();

    /// Its connections stay open, and nothing comes.
    void stall() const;
    /// Waits for it to end by itself, and returns its status.
    int wait();

private:
    pid_t id_ = 0;
};

/// An endless live video with sound, of 64x48 at 25 frames a second.
class LiveSource {
public:
    /// "http", "udp", "srt" or "rtsp". It has started on return.
    explicit LiveSource(std::string protocol);

    const std::string& url() const { return url_; }
    void stall() const { server_->stall(); }
    void kill() { server_.reset(); }
    void start();

private:
    std::string protocol_;
    int port_ = free_port();
    std::string url_;
    std::optional<Background> server_;
};

// Requirements.
std::string has_rtsp_server(const DeviceInfo& info);
std::string has_srt(const DeviceInfo& info);

}  // namespace rondo::test
