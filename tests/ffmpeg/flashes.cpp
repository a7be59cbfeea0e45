#include "ffmpeg/flashes.hpp"

#include <fmt/ranges.h>

namespace rondo::test {

std::string flashes_and_beeps(double video_seconds, double sound_seconds, int sample_rate) {
    const std::string is_on = "between(mod(t,1)-0.08*(1+mod(floor(t),10)),-0.001,0.07)";
    return fmt::format(
        "-f lavfi -i \"color=black:size=32x32:rate=25:duration={},drawbox=color=white:t=fill:enable='{}'\" "
        "-f lavfi -i \"aevalsrc='0.8*sin(2*PI*1000*t)*{}':sample_rate={}:duration={}\"",
        video_seconds, is_on, is_on, sample_rate, sound_seconds);
}

std::vector<double> flash_times(const VideoFolder& folder, const std::string& name) {
    const std::vector<double> times = numbers_in(folder.probe(name, "frame=best_effort_timestamp_time"));
    const std::string pixels = folder.decoded(name, "gray");
    std::vector<double> flashes;
    bool was_bright = false;
    for (std::size_t i = 0; i < times.size(); ++i) {
        const bool is_bright = static_cast<unsigned char>(pixels.at(i * (pixels.size() / times.size()))) > 128;
        if (!std::exchange(was_bright, is_bright) && is_bright) flashes.push_back(times[i]);
    }
    return flashes;
}

std::vector<double> beep_times(const VideoFolder& folder, const std::string& name) {
    constexpr double rate = 8000;
    const std::vector<double> times = numbers_in(folder.probe(name, "frame=best_effort_timestamp_time", "a:0"));
    BOOST_TEST_REQUIRE(!times.empty(), name << " has no sound");
    const std::string samples =
        folder.output_of(fmt::format("ffmpeg -v error -i {} -map 0:a:0 -ac 1 -ar {} -f s8 -", name, rate));
    std::vector<double> beeps;
    double last_loud = -1;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (std::abs(static_cast<signed char>(samples[i])) < 30) continue;
        const double time = static_cast<double>(i) / rate;
        if (time - std::exchange(last_loud, time) > 0.05) beeps.push_back(times.front() + time);
    }
    return beeps;
}

void check_in_step(const VideoFolder& folder, const std::string& name, std::size_t count) {
    const std::vector<double> flashes = flash_times(folder, name);
    const std::vector<double> beeps = beep_times(folder, name);
    const auto are_together = [](double flash, double beep) { return std::abs(flash - beep) < 0.05; };
    BOOST_TEST((flashes.size() == count && std::ranges::equal(flashes, beeps, are_together)),
               fmt::format("{} should have {}: flashes at {:.3f}; beeps at {:.3f}", name, count,
                           fmt::join(flashes, " "), fmt::join(beeps, " ")));
}

double seconds_of(const VideoFolder& folder, const std::string& name) {
    return numbers_in(folder.probe(name, "format=duration")).at(0);
}

}  // namespace rondo::test
