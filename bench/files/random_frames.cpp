// Opening a long clip, and getting 100 frames at random as RGB on the host.
//
// The peers run in the Python that RONDO_BENCH_PYTHON names, by default `python3`.

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "files/clips.hpp"
#include "rondo/ffmpeg.hpp"
#include "support/bench.hpp"

namespace rondo::bench {
namespace {

constexpr std::size_t wanted_frames = 100;
constexpr std::size_t repeats_of_long_clip = 50;

std::vector<std::size_t> random_numbers(const LongClip& clip) {
    std::mt19937 random(wanted_frames);
    std::vector<std::size_t> numbers(wanted_frames);
    for (std::size_t& number : numbers) number = random() % clip.frames();
    return numbers;
}

void fetch_frames(const Queue& queue, const LongClip& clip) {
    const video::Chain to_rgb = video::Chain().convert(video::PixelFormat::rgb);
    ffmpeg::Reader reader(queue, clip.path());
    video::DeviceFrame stored;
    video::DeviceFrame rgb;
    std::vector<video::HostFrame> results;
    for (const ffmpeg::DecodedFrame& frame : reader.read_frames(random_numbers(clip))) {
        if (stored.empty()) {
            stored = video::allocate_frame(queue.device(), frame.format());
            rgb = video::allocate_frame(queue.device(), to_rgb.output_format(frame.format()));
        }
        video::upload(queue, frame.host, stored);
        to_rgb.run(queue, stored, rgb);
        video::download(queue, rgb, results.emplace_back(video::allocate_host_frame(queue.device(), rgb.format())));
    }
    queue.finish();
}

/// `random_frames.py`, which stays running so that its imports are not timed.
class PythonPeer {
public:
    PythonPeer(const std::string& name, const LongClip& clip) : name_(name) {
        const char* const python = std::getenv("RONDO_BENCH_PYTHON");
        std::vector<std::string> words{python != nullptr ? python : "python3", "-c",
                                       std::string(source("files/random_frames.py")), name, clip.path()};
        for (const std::size_t number : random_numbers(clip)) words.push_back(std::to_string(number));

        int ends[2]{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw std::runtime_error("no socket");
        const Descriptor theirs(ends[1]);
        ours_.emplace(ends[0]);
        child_ = start_program(words, theirs.number);
    }
    PythonPeer(const PythonPeer&) = delete;
    PythonPeer& operator=(const PythonPeer&) = delete;
    ~PythonPeer() {
        ours_.reset();
        waitpid(child_, nullptr, 0);
    }

    void run() const {
        std::string answer;
        char letter = '\n';
        send(ours_->number, &letter, 1, MSG_NOSIGNAL);
        while (read(ours_->number, &letter, 1) == 1 && letter != '\n') answer += letter;
        if (answer == "-1") throw Skipped("Python lacks " + name_);
        if (answer.empty()) throw std::runtime_error(name_ + " failed");
        expect_frames(std::stoul(answer), wanted_frames);
    }

private:
    struct Descriptor {
        explicit Descriptor(int open) : number(open) {}
        Descriptor(const Descriptor&) = delete;
        Descriptor& operator=(const Descriptor&) = delete;
        ~Descriptor() { close(number); }

        int number;
    };

    std::string name_;
    std::optional<Descriptor> ours_;
    pid_t child_ = 0;
};

const Registration random_frames_registration([] {
    const char* const name = "files/100-random-frames";
    add_rondo(name, [](const Device& device) {
        const auto clip = std::make_shared<LongClip>(small_clip, repeats_of_long_clip);
        return Work{.run = [clip, queue = Queue(device)] { fetch_frames(queue, *clip); },
                    .amount = wanted_frames,
                    .unit = "frames"};
    });
    for (const char* who : {"torchcodec", "torchcodec-threads", "opencv"}) {
        add(name, who, [who] {
            const auto clip = std::make_shared<LongClip>(small_clip, repeats_of_long_clip);
            const auto peer = std::make_shared<PythonPeer>(who, *clip);
            return Work{.run = [clip, peer] { peer->run(); }, .amount = wanted_frames, .unit = "frames"};
        });
    }
});

}  // namespace
}  // namespace rondo::bench
