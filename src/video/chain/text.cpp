// A chain's text: stages parted by commas, and their options by colons.

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "video/chain/state.hpp"

namespace rondo::video {

namespace {

using fusion::refuse_text;
using fusion::StageKind;
using fusion::Word;

constexpr std::string_view quote_marks = "'\"";

/// Takes a chain's text apart.
class TextReader {
public:
    explicit TextReader(std::string_view text) : text_(text) {}

    bool at_end() const { return place_ == text_.size(); }

    bool take(char separator) {
        const bool is_next = !at_end() && text_[place_] == separator;
        if (is_next) ++place_;
        return is_next;
    }

    /// Up to one of the separators. What stands in quotes is taken as it is.
    Word word(std::string_view separators) {
        while (!at_end() && is_space(text_[place_])) ++place_;
        Word word{{}, place_};
        std::size_t length = 0;  // Without the spaces at the end.
        for (; !at_end() && separators.find(text_[place_]) == std::string_view::npos; ++place_) {
            if (quote_marks.find(text_[place_]) == std::string_view::npos) {
                word.text += text_[place_];
            } else {
                const std::size_t end = text_.find(text_[place_], place_ + 1);
                if (end == std::string_view::npos) refuse_text(text_, place_, "this quote is never closed");
                word.text += text_.substr(place_ + 1, end - place_ - 1);
                place_ = end;
            }
            if (!is_space(text_[place_])) length = word.text.size();
        }
        word.text.resize(length);
        return word;
    }

private:
    static bool is_space(char letter) { return fusion::trimmed({&letter, 1}).empty(); }

    std::string_view text_;
    std::size_t place_ = 0;
};

/// The index of `word` among `names`. `subject` is "there is no stage" or the like.
std::size_t find_word(std::string_view whole, const Word& word, std::span<const std::string_view> names,
                      std::string_view subject) {
    const auto found =
        std::ranges::find_if(names, [&](std::string_view name) { return is_same_name(name, word.text); });
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    refuse_text(whole, word.place,
                fmt::format("{} \"{}\"; the nearest is \"{}\", and all are {}", subject, excerpt(word.text),
                            nearest_name(word.text, names), fmt::join(names, ", ")));
}

const StageKind& kind_named(std::string_view whole, const Word& name) {
    if (name.text.empty()) refuse_text(whole, name.place, "a stage's name is missing; is there a comma too many?");
    if (fusion::number_in<double>(name.text)) {
        refuse_text(
            whole, name.place,
            fmt::format("\"{}\" is no stage; commas part stages, so write 1.5 for a fraction and 1/2/3 for a list",
                        excerpt(name.text)));
    }
    std::vector<std::string_view> names;
    for (const StageKind* kind : fusion::stage_kinds()) names.push_back(kind->info.name);
    return *fusion::stage_kinds()[find_word(whole, name, names, "there is no stage")];
}

/// Reads what follows a stage's name, and fills in the defaults.
std::vector<Word> read_options(std::string_view whole, TextReader& reader, const StageInfo& stage, std::size_t place) {
    std::vector<std::string_view> names;
    for (const StageOption& option : stage.options) names.push_back(option.name);
    std::vector<std::optional<Word>> given(names.size());
    for (bool is_first = true; (is_first && reader.take('=')) || reader.take(':'); is_first = false) {
        Word word = reader.word(",:=");
        if (names.empty()) refuse_text(whole, word.place, fmt::format("{} has no options", stage.name));
        std::size_t index = 0;
        if (reader.take('=')) {
            index = find_word(whole, word, names, fmt::format("{} has no option", stage.name));
            word = reader.word(",:");
        } else if (!is_first) {
            refuse_text(whole, word.place,
                        fmt::format("\"{}\" needs a name, as only the first value has none; {} has {}",
                                    excerpt(word.text), stage.name, fmt::join(names, ", ")));
        }
        if (given[index]) refuse_text(whole, word.place, fmt::format("{} is given twice", names[index]));
        given[index] = std::move(word);
    }

    std::vector<Word> words;
    for (std::size_t i = 0; i < given.size(); ++i) {
        const StageOption& option = stage.options[i];
        if (!given[i] && option.default_value.empty()) {
            refuse_text(whole, place, fmt::format("{} needs its {}: {}", stage.name, option.name, option.help));
        }
        words.push_back(given[i].value_or(Word{std::string(option.default_value), place}));
    }
    return words;
}

std::string in_quotes_if_needed(std::string_view value) {
    if (value.find_first_of(",:='\"") == std::string_view::npos && fusion::trimmed(value) == value)
        return std::string(value);
    std::string text = "'";
    for (const char letter : value) text += letter == '\'' ? std::string(R"('"'"')") : std::string(1, letter);
    return text + '\'';
}

}  // namespace

Chain Chain::parse(std::string_view text) {
    return Chain().followed_by(text);
}

Chain Chain::followed_by(std::string_view text) const {
    if (text.size() > max_chain_text_bytes) {
        detail::refuse("Chain::parse: the text has {} bytes, past the limit of {}", text.size(), max_chain_text_bytes);
    }
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        refuse_text(text, zero, "there is a zero byte; is the text UTF-16? It must be UTF-8");
    }
    Chain chain = *this;
    if (fusion::trimmed(text).empty()) return chain;

    TextReader reader(text);
    do {
        const Word name = reader.word(",:=");
        const StageKind& kind = kind_named(text, name);
        const fusion::GivenOptions given{text, kind.info, read_options(text, reader, kind.info, name.place)};
        try {
            chain = kind.parse(chain, given);
        } catch (const InvalidArgument& error) {
            if (std::string_view(error.what()).starts_with("Chain::parse")) throw;
            refuse_text(text, name.place, error.what());
        }
    } while (reader.take(','));
    return chain;
}

std::string to_string(const Chain& chain) {
    std::vector<std::string> texts;
    fusion::Parameters parameters = detail::ChainState::parameters_of(chain);
    for (const auto& stage : detail::ChainState::of(chain).stages()) {
        const StageInfo& info = stage->kind().info;
        const std::vector<std::string> values = stage->values(parameters.first(stage->parameters().size()));
        parameters = parameters.subspan(stage->parameters().size());
        std::string& text = texts.emplace_back(info.name);
        for (std::size_t i = 0; i < values.size(); ++i) {
            const StageOption& option = info.options[i];
            if (values[i] == option.default_value && !option.default_value.empty()) continue;
            text += text.size() == info.name.size() ? "=" : ":";
            text += i == 0 ? in_quotes_if_needed(values[i])
                           : fmt::format("{}={}", option.name, in_quotes_if_needed(values[i]));
        }
    }
    return fmt::to_string(fmt::join(texts, ","));
}

std::vector<StageInfo> stages() {
    std::vector<StageInfo> all;
    for (const StageKind* kind : fusion::stage_kinds()) all.push_back(kind->info);
    return all;
}

}  // namespace rondo::video
