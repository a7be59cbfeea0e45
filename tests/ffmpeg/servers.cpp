#include "ffmpeg/servers.hpp"

extern "C" {
#include <libavformat/avio.h>
}

#include <netinet/in.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "embedded_files.hpp"

namespace rondo::test {

namespace {

/// Debian's, which has its bindings for GStreamer.
constexpr const char* system_python = "/usr/bin/python3";

bool is_port_open(int port) {
    constexpr std::string_view listening = " 0A ";
    const std::string address = fmt::format("0100007F:{:04X} 00000000:0000", port);
    for (const std::string table : {"tcp", "udp"}) {
        std::ifstream sockets("/proc/net/" + table);
        for (std::string line; std::getline(sockets, line);) {
            if (line.find(table == "tcp" ? address + std::string(listening) : address) != std::string::npos)
                return true;
        }
    }
    return false;
}

}  // namespace

int free_port() {
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    BOOST_TEST_REQUIRE(bind(probe, reinterpret_cast<sockaddr*>(&address), size) == 0);
    BOOST_TEST_REQUIRE(getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size) == 0);
    close(probe);
    return ntohs(address.sin_port);
}

void wait_for_port(int port) {
    for (int i = 0; i < 3000 && !is_port_open(port); ++i) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    BOOST_TEST_REQUIRE(is_port_open(port));
}

Background::Background(const std::string& command) {
    // The test's own process may be killed too.
    const std::string line = "exec setpriv --pdeathsig KILL " + command + " </dev/null";
    const char* const words[] = {"sh", "-c", line.c_str(), nullptr};
    BOOST_TEST_REQUIRE(posix_spawnp(&id_, "sh", nullptr, nullptr, const_cast<char* const*>(words), environ) == 0);
}

Background::~Background() {
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
}

void Background::stall() const {
    kill(id_, SIGSTOP);
}

int Background::wait() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

LiveSource::LiveSource(std::string protocol) : protocol_(std::move(protocol)) {
    const char* const rest = protocol_ == "udp" ? "?localaddr=127.0.0.1" : protocol_ == "srt" ? "" : "/live";
    url_ = fmt::format("{}://127.0.0.1:{}{}", protocol_, port_, rest);
    start();
}

void LiveSource::start() {
    if (protocol_ == "rtsp") {
        const std::string script(embedded_files().at("ffmpeg/rtsp_server.py"));
        server_.emplace(fmt::format("{} -c {} {}", system_python, shell_word(script), port_));
    } else {
        const std::string output = protocol_ == "http"  ? "-listen 1 " + url_
                                   : protocol_ == "srt" ? "-mode listener " + url_
                                                        : "-pkt_size 1316 " + url_;
        server_.emplace(
            "ffmpeg -v quiet -re -f lavfi -i 'testsrc=size=64x48,format=yuv420p[out0];sine[out1]' -c:v libx264 "
            "-tune zerolatency -g 5 -c:a aac -f mpegts -pes_payload_size 0 -flush_packets 1 " +
            output);
    }
    if (protocol_ != "udp") wait_for_port(port_);
}

std::string has_rtsp_server(const DeviceInfo& info) {
    static const bool is_installed =
        WorkFolder()
            .run(fmt::format("{} -c 'import gi; gi.require_version(\"GstRtspServer\", \"1.0\")'", system_python))
            .status == 0;
    return is_installed ? has_ffmpeg(info) : "GStreamer's RTSP server is not installed";
}

std::string has_srt(const DeviceInfo& info) {
    const char* const protocol = avio_find_protocol_name("srt://127.0.0.1");
    return protocol != nullptr ? has_ffmpeg(info) : "FFmpeg was built without SRT";
}

}  // namespace rondo::test
