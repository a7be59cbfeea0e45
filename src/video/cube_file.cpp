#include "video/cube_file.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <optional>

#include "rondo/video/lut.hpp"
#include "video/chain/option_text.hpp"

namespace rondo::video {

namespace {

/// One more than a line can use.
using CubeWords = boost::container::static_vector<std::string_view, 5>;

CubeWords words_of(std::string_view line) {
    constexpr std::string_view spaces = " \t";
    line = line.substr(0, line.find('#'));
    CubeWords words;
    for (std::size_t start = line.find_first_not_of(spaces);
         start < line.size() && words.size() < CubeWords::static_capacity;) {
        const std::size_t end = std::min(line.find_first_of(spaces, start), line.size());
        words.push_back(line.substr(start, end - start));
        start = line.find_first_not_of(spaces, end);
    }
    return words;
}

class CubeReader {
public:
    explicit CubeReader(std::string_view source) : source_(source) { tables_[1].is_3d = true; }

    void read_line(std::string_view line) {
        ++line_number_;
        line_ = line;
        const CubeWords words = words_of(line);
        if (words.empty()) return;
        if (words[0].find_first_of("0123456789+-.") == 0) return read_entry(words);
        if (!cube_.entries.empty()) refuse_line("it is no entry of three numbers, and keywords come before the table");
        read_keyword(words[0], std::span(words.data(), words.size()).subspan(1));
    }

    Cube finish() && {
        if (entry_count() == 0)
            detail::refuse<CorruptData>("Lut: {} is no .cube table: it has neither LUT_1D_SIZE nor LUT_3D_SIZE",
                                        source_);
        if (cube_.entries.size() != 4 * entry_count()) {
            detail::refuse<CorruptData>("Lut: {} is cut off: it has {} of its {} entries", source_,
                                        cube_.entries.size() / 4, entry_count());
        }
        tables_[1].first_entry = tables_[0].entry_count();
        for (const CubeTable& table : tables_) {
            if (table.side != 0) cube_.tables.push_back(table);
        }
        // A domain is that of the file's input.
        cube_.tables.front().lowest = lowest_.value_or(cube_.tables.front().lowest);
        cube_.tables.front().highest = highest_.value_or(cube_.tables.front().highest);
        for (const CubeTable& table : cube_.tables) check_domain(table);
        return std::move(cube_);
    }

private:
    std::size_t entry_count() const { return tables_[0].entry_count() + tables_[1].entry_count(); }

    [[noreturn]] void refuse_line(std::string_view complaint) const {
        detail::refuse<CorruptData>("Lut: line {} of {}, \"{}\": {}", line_number_, source_, excerpt(line_), complaint);
    }

    template <std::size_t Count>
    std::array<float, Count> numbers_of(std::span<const std::string_view> words) const {
        constexpr double largest = 1e37;
        std::array<float, Count> numbers{};
        for (std::size_t i = 0; i < Count; ++i) {
            const auto number = words.size() == Count ? fusion::number_in<double>(words[i]) : std::nullopt;
            if (!number || std::abs(*number) > largest) {
                refuse_line(fmt::format(
                    "it needs {} numbers parted by spaces, with a point for fractions, and up to {}", Count, largest));
            }
            numbers[i] = static_cast<float>(*number);
        }
        return numbers;
    }

    void read_entry(const CubeWords& words) {
        if (entry_count() == 0) refuse_line("the table starts before LUT_1D_SIZE or LUT_3D_SIZE");
        if (cube_.entries.size() == 4 * entry_count())
            refuse_line(fmt::format("there are more than the {} entries that its size gives", entry_count()));
        const auto [r, g, b] = numbers_of<3>({words.data(), words.size()});
        cube_.entries.insert(cube_.entries.end(), {r, g, b, 0});
    }

    void read_size(CubeTable& table, std::span<const std::string_view> words) const {
        const std::size_t most = table.is_3d ? max_lut_3d_size : max_lut_1d_size;
        const std::size_t side = words.size() == 1 ? fusion::number_in<std::size_t>(words[0]).value_or(0) : 0;
        if (side < 2 || side > most) refuse_line(fmt::format("the size must be one number from 2 to {}", most));
        if (table.side != 0) refuse_line("the size is given twice");
        table.side = side;
    }

    void read_keyword(std::string_view keyword, std::span<const std::string_view> words) {
        static constexpr std::array<std::string_view, 7> keywords{
            "lut_1d_size", "lut_3d_size", "lut_1d_input_range", "lut_3d_input_range", "domain_min",
            "domain_max",  "title"};
        const auto found =
            std::ranges::find_if(keywords, [&](std::string_view known) { return is_same_name(known, keyword); });
        const auto index = static_cast<std::size_t>(found - keywords.begin());
        if (found == keywords.end()) {
            refuse_line(
                fmt::format("Rondo knows no such keyword; the nearest is \"{}\"", nearest_name(keyword, keywords)));
        } else if (index < 2) {
            read_size(tables_[index], words);
        } else if (index < 4) {
            const auto [lowest, highest] = numbers_of<2>(words);
            tables_[index - 2].lowest.fill(lowest);
            tables_[index - 2].highest.fill(highest);
        } else if (index < 6) {
            (index == 4 ? lowest_ : highest_) = numbers_of<3>(words);
        }
    }

    void check_domain(const CubeTable& table) const {
        for (std::size_t c = 0; c < 3; ++c) {
            if (table.highest[c] - table.lowest[c] > 1e-30F) continue;
            detail::refuse<CorruptData>("Lut: the domain of {} goes from {} to {}, but must rise", source_,
                                        table.lowest[c], table.highest[c]);
        }
    }

    std::string_view source_;
    std::size_t line_number_ = 0;
    std::string_view line_;
    std::array<CubeTable, 2> tables_;  ///< 1D and 3D.
    std::optional<std::array<float, 3>> lowest_;
    std::optional<std::array<float, 3>> highest_;
    Cube cube_;
};

}  // namespace

Cube parse_cube(std::string_view text, std::string_view source) {
    if (text.size() > max_cube_bytes)
        detail::refuse<CorruptData>("Lut: {} is past the limit of {} bytes", source, max_cube_bytes);
    if (text.find('\0') != std::string_view::npos) {
        detail::refuse<CorruptData>("Lut: {} has zero bytes in it, so it is UTF-16 or no text; save it as UTF-8",
                                    source);
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    CubeReader reader(source);
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        reader.read_line(text.substr(0, end));
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    }
    return std::move(reader).finish();
}

}  // namespace rondo::video
