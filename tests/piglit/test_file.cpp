#include "test_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>

namespace rondo::piglit {
namespace {

using Words = std::vector<std::string>;

/// What an output holds before the launch, so that a kernel that writes nothing cannot pass.
constexpr std::byte unwritten{0xCD};

std::string trimmed(const std::string& text) {
    const std::size_t first = text.find_first_not_of(" \t\r");
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r") - first + 1);
}

Words words_of(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

/// The lines without comments, joined where they end in a backslash.
Words logical_lines(const std::string& text) {
    Words lines;
    std::istringstream stream(text);
    bool continued = false;
    for (std::string line; std::getline(stream, line);) {
        line = trimmed(line.substr(0, line.find('#')));
        if (!continued) lines.emplace_back();
        continued = line.ends_with('\\');
        if (continued) line.back() = ' ';
        lines.back() += line;
    }
    std::erase(lines, "");
    return lines;
}

/// Removes `key` and all after it from `words`, and gives what followed it.
Words take_from(Words& words, std::string_view key) {
    const auto found = std::ranges::find(words, key);
    if (found == words.end()) return {};
    Words taken(found + 1, words.end());
    words.erase(found, words.end());
    return taken;
}

const std::string& value_after(const Words& words, std::string_view key) {
    const auto found = std::ranges::find(words, key);
    if (words.end() - found < 2) throw std::runtime_error(fmt::format("{} is missing", key));
    return found[1];
}

template <class T>
T named_value(const Words& words, std::string_view key, const std::map<std::string_view, T>& values) {
    const auto found = values.find(value_after(words, key));
    if (found == values.end()) throw std::runtime_error(fmt::format("unknown {} {}", key, value_after(words, key)));
    return found->second;
}

Sampler read_sampler(const Words& words) {
    using enum Addressing;
    return {named_value<Filter>(words, "filter_mode", {{"NEAREST", Filter::nearest}, {"LINEAR", Filter::linear}}),
            named_value<Addressing>(words, "addressing_mode",
                                    {{"NONE", none},
                                     {"CLAMP_TO_EDGE", clamp_to_edge},
                                     {"CLAMP", clamp},
                                     {"REPEAT", repeat},
                                     {"MIRRORED_REPEAT", mirrored_repeat}}),
            named_value<Coordinates>(words, "normalized_coords",
                                     {{"0", Coordinates::texels}, {"1", Coordinates::normalised}})};
}

void read_image_properties(const Words& words, TestArgument& argument) {
    using enum ChannelType;
    argument.width = std::stoul(value_after(words, "image_width"));
    argument.height = std::stoul(value_after(words, "image_height"));
    argument.format = {named_value<ChannelType>(words, "image_channel_data_type",
                                                {{"FLOAT", float32}, {"SIGNED_INT8", int8}, {"UNSIGNED_INT8", uint8}}),
                       named_value<unsigned>(words, "image_channel_order", {{"R", 1}, {"RG", 2}, {"RGBA", 4}})};
}

Tolerance take_tolerance(Words& words) {
    const Words tolerance = take_from(words, "tolerance");
    return tolerance.empty() ? Tolerance() : Tolerance{std::stod(tolerance.front()), tolerance.back() == "ulp"};
}

Bytes read_content(const DataType& type, std::size_t count, std::span<const std::string> words) {
    if (words.size() == 1 && words[0] == "NULL") return Bytes(count * type.size);
    if (words.size() > 1 && words[0] == "repeat") return encode(type, count, words.subspan(1));
    if (words.size() != count * type.lanes) {
        throw std::runtime_error(fmt::format("{} values where {} are needed", words.size(), count * type.lanes));
    }
    return encode(type, count, words);
}

/// Reads "INDEX [buffer|image] TYPE[COUNT] VALUES...", or "INDEX sampler ...".
void read_argument(Words words, bool is_output, TestCase& test) {
    using enum TestArgument::Kind;
    TestArgument& argument = test.arguments[static_cast<unsigned>(std::stoul(words.at(0)))];
    if (words.at(1) == "sampler") {
        argument = {.kind = sampler, .sampler = read_sampler(words)};
        return;
    }
    const Tolerance tolerance = take_tolerance(words);
    std::size_t count = 1;
    if (words[1] == "image") {
        argument.kind = image;
        read_image_properties(take_from(words, "image_type"), argument);
        count = argument.width * argument.height;
    } else if (words[1] == "buffer") {
        argument.kind = words.back() == "NULL" ? null : buffer;
        count = std::stoul(words.at(2).substr(words[2].find('[') + 1));
    }
    const std::size_t type_word = argument.kind == value ? 1 : 2;
    const DataType type = parse_type(words.at(type_word).substr(0, words[type_word].find('[')));
    Bytes content = read_content(type, count, std::span(words).subspan(type_word + 1));
    if (is_output) {
        if (argument.bytes.empty()) argument.bytes.assign(content.size(), unwritten);
        argument.expected = {type, std::move(content), tolerance};
    } else {
        argument.bytes = std::move(content);
    }
}

Sizes read_sizes(const std::string& value) {
    const Words words = words_of(value);
    return {std::stoul(words.at(0)), std::stoul(words.at(1)), std::stoul(words.at(2))};
}

bool read_bool(const std::string& value) {
    return value == "true" || value == "1";
}

/// False for a key that is not a case's.
bool set_case_key(const std::string& key, const std::string& value, TestCase& test) {
    if (key == "name") {
        test.name = value;
    } else if (key == "kernel_name") {
        test.kernel = value;
    } else if (key == "expect_test_fail") {
        test.must_fail = read_bool(value);
    } else if (key == "dimensions") {
        test.dimensions = static_cast<unsigned>(std::stoul(value));
    } else if (key == "global_size") {
        test.global_size = read_sizes(value);
    } else if (key == "global_offset") {
        test.global_offset = read_sizes(value);
    } else if (key == "local_size") {
        test.local_size = value == "NULL" ? std::nullopt : std::optional(read_sizes(value));
    } else if (key == "arg_in" || key == "arg_out") {
        read_argument(words_of(value), key == "arg_out", test);
    } else {
        return false;
    }
    return true;
}

void set_file_key(const std::string& key, const std::string& value, TestFile& file) {
    if (key == "program_source_file") {
        file.source.replace_filename(value);
    } else if (key == "build_options") {
        file.build_options = value;
    } else if (key == "expect_build_fail") {
        file.build_must_fail = read_bool(value);
    } else if (key == "clc_version_min") {
        file.min_version = std::stoi(value);
    } else if (key == "clc_version_max") {
        file.max_version = std::stoi(value);
    } else if (key == "need_image_support") {
        file.needs_images = read_bool(value);
    } else if (key == "require_device_extensions") {
        file.extensions = words_of(value);
    } else if (key == "device_regex") {
        file.device_pattern = value;
    } else {
        throw std::runtime_error("unknown key");
    }
}

std::string configuration_of(const std::filesystem::path& path) {
    std::string text = read_text(path);
    if (path.extension() != ".cl") return text;
    const std::size_t open = text.find("/*!");
    return open == std::string::npos ? "" : text.substr(open + 3, text.find("!*/", open + 3) - open - 3);
}

}  // namespace

std::string read_text(const std::filesystem::path& path) {
    std::ifstream stream(path, std::ios::binary);
    if (!stream) throw std::runtime_error(fmt::format("cannot read '{}'", path.string()));
    return {std::istreambuf_iterator<char>(stream), {}};
}

TestFile read_test_file(const std::filesystem::path& path) {
    TestFile file{.source = path};
    TestCase defaults;
    for (const std::string& line : logical_lines(configuration_of(path))) {
        if (line == "[test]") file.cases.push_back(defaults);
        if (line == "[test]" || line == "[config]") continue;
        try {
            const std::string key = trimmed(line.substr(0, line.find(':')));
            const std::string value = trimmed(line.substr(line.find(':') + 1));
            if (!set_case_key(key, value, file.cases.empty() ? defaults : file.cases.back())) {
                set_file_key(key, value, file);
            }
        } catch (const std::exception& error) {
            throw std::runtime_error(fmt::format("{}: {} in `{:.60}`", path.string(), error.what(), line));
        }
    }
    return file;
}

std::vector<std::string> find_test_files(const std::filesystem::path& folder) {
    std::vector<std::string> files;
    for (const char* part : {"tests/cl/program", "generated_tests/cl"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / part)) {
            if (entry.path().extension() == ".cl" || entry.path().extension() == ".program_test") {
                files.push_back(entry.path().lexically_relative(folder).string());
            }
        }
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace rondo::piglit
