#include "ffmpeg/names.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "ffmpeg/av.hpp"

namespace rondo::ffmpeg {

std::string scheme_of(const std::string& url) {
    const std::string start = in_lower_case(url.substr(0, url.find(':')));
    const bool is_word = start.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.") == std::string::npos;
    return is_word && start.size() < url.size() ? start : std::string();
}

std::string checked_url(const char* action, const std::string& url) {
    const std::string scheme = scheme_of(url);
    if (scheme.empty() || url.find('\0') != std::string::npos) {
        refuse("{}: {} is no URL; begin it with a protocol, as in rtsp://", action, url_for_messages(url));
    }
    return scheme + url.substr(scheme.size());
}

std::string url_for_messages(const std::string& url) {
    std::string shown = url;
    // A password may hold any character, so all up to the last @ goes.
    const std::size_t slashes = shown.find("//");
    const std::size_t start = slashes == std::string::npos ? 0 : slashes + 2;
    const std::size_t at = shown.rfind('@');
    if (at != std::string::npos && at > start) {
        if (shown.find('?') < at && shown.find('/', start) < shown.find('?')) return shown.substr(0, start) + "...";
        shown.replace(start, at - start, "...");
    }
    const std::size_t query = shown.find('?');
    return query == std::string::npos ? shown : shown.substr(0, query) + "?...";
}

std::optional<NumberedPath> NumberedPath::of(const std::filesystem::path& path) {
    const std::string text = path.string();
    const std::size_t name = text.size() - path.filename().string().size();
    for (std::size_t at = text.find('%', name); at != std::string::npos; at = text.find('%', at + 1)) {
        const std::string_view rest = std::string_view(text).substr(at + 1);
        const bool is_padded = rest.size() >= 3 && rest[0] == '0' && rest[1] >= '1' && rest[1] <= '9' && rest[2] == 'd';
        if (!is_padded && !rest.starts_with('d')) continue;
        NumberedPath pattern;
        pattern.before_ = text.substr(0, at);
        pattern.digits_ = is_padded ? rest[1] - '0' : 1;
        pattern.after_ = rest.substr(is_padded ? 3 : 1);
        return pattern;
    }
    return std::nullopt;
}

std::filesystem::path NumberedPath::with(std::size_t number) const {
    return fmt::format("{}{:0{}}{}", before_, number, digits_, after_);
}

std::string NumberedPath::escaped() const {
    return fmt::format("{}%0{}d{}", boost::replace_all_copy(before_, "%", "%%"), digits_,
                       boost::replace_all_copy(after_, "%", "%%"));
}

}  // namespace rondo::ffmpeg
