#include "ffmpeg/read/messages.hpp"

#include <atomic>
#include <cstdio>
#include <map>
#include <mutex>

#include "ffmpeg/av.hpp"
#include "rondo/ffmpeg/losses.hpp"

namespace rondo::ffmpeg {

namespace {

struct Listeners {
    std::atomic<LogCallback> next = nullptr;
    std::mutex mutex;
    /// A new context may get the address of one that is gone before its watch is.
    std::multimap<const void*, const std::function<void(const std::string&)>*> takers;
};

Listeners& listeners() {
    static Listeners& instance = *new Listeners;
    return instance;
}

/// FFmpeg has no way to tell but the level and the words.
bool reports_damage(int level, std::string_view format) {
    const auto has_any = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(words, [&](auto word) { return format.find(word) != std::string_view::npos; });
    };
    if (level > AV_LOG_INFO) return false;
    if (level > AV_LOG_ERROR) return has_any({"concealing", "RTP: missed", "Failed to open segment"});
    // Undamaged files have these, and no picture depends on them.
    return !has_any({"SEI", "APP fields", "buffering period", "timescale not set", "UDTA", "chapter", "TIFF", "EXIF"});
}

std::string printable_line(const char* format, std::va_list values) {
    char text[160]{};
    std::va_list own;
    va_copy(own, values);
    std::vsnprintf(text, sizeof text, format, own);
    va_end(own);
    std::string line(text);
    std::erase_if(line, [](char letter) { return letter < ' ' || letter > '~'; });
    return line;
}

void take_message(void* context, int level, const char* format, std::va_list values) {
    constexpr int level_without_colour = 0xFF;
    if (context != nullptr && reports_damage(level & level_without_colour, format)) try {
            // Each of a decoder's threads has a context of its own.
            const bool is_decoder = *static_cast<const AVClass**>(context) == avcodec_get_class();
            const void* const key = is_decoder ? static_cast<const AVCodecContext*>(context)->opaque : context;
            const std::lock_guard lock(listeners().mutex);
            const auto [first, last] = listeners().takers.equal_range(key);
            if (first != last) (*std::prev(last)->second)(printable_line(format, values));
        } catch (const std::bad_alloc&) {
            // Nothing may be thrown through FFmpeg.
        }
    listeners().next.load()(context, level, format, values);
}

}  // namespace

void heed_messages(LogCallback next) {
    if (next == nullptr) refuse("ffmpeg::heed_messages: the callback is null; for silence, use av_log_set_level");
    listeners().next = next;
    av_log_set_callback(take_message);
}

bool are_messages_heeded() {
    return listeners().next != nullptr;
}

MessageWatch::MessageWatch(const void* key, std::function<void(const std::string&)> take)
    : key_(key), take_(std::move(take)) {
    const std::lock_guard lock(listeners().mutex);
    listeners().takers.emplace(key_, &take_);
}

MessageWatch::~MessageWatch() {
    const std::lock_guard lock(listeners().mutex);
    const auto [first, last] = listeners().takers.equal_range(key_);
    listeners().takers.erase(std::find_if(first, last, [&](const auto& entry) { return entry.second == &take_; }));
}

}  // namespace rondo::ffmpeg
