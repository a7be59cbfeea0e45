#pragma once

// The format of piglit's program tests, as its tests/cl/doc_program.cl describes it.

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rondo/image_format.hpp"
#include "rondo/sampler.hpp"
#include "values.hpp"

namespace rondo::piglit {

struct Expectation {
    DataType type;
    Bytes bytes;
    Tolerance tolerance;
};

struct TestArgument {
    enum class Kind : std::uint8_t { value, buffer, null, image, sampler };

    Kind kind = Kind::value;
    /// The content at the launch. For `null`, which is a null pointer or `local` memory, only the size counts.
    Bytes bytes;
    std::optional<Expectation> expected;
    ImageFormat format;
    std::size_t width = 0;
    std::size_t height = 0;
    Sampler sampler;
};

using Sizes = std::array<std::size_t, 3>;

struct TestCase {
    std::string name;
    std::string kernel;
    bool must_fail = false;
    unsigned dimensions = 1;
    Sizes global_size = {1, 1, 1};
    Sizes global_offset = {0, 0, 0};
    std::optional<Sizes> local_size;
    std::map<unsigned, TestArgument> arguments;  ///< By position.
};

struct TestFile {
    std::filesystem::path source;
    std::string build_options;
    bool build_must_fail = false;
    int min_version = 10;  ///< Of OpenCL C: 12 for 1.2.
    int max_version = 30;
    bool needs_images = false;
    std::vector<std::string> extensions;
    std::string device_pattern;
    std::vector<TestCase> cases;  ///< None where only the build is tested.
};

/// Reads a `.cl` file with its leading comment, or a `.program_test` file.
///
/// @throws std::runtime_error for what the format does not allow, or this reader does not know.
TestFile read_test_file(const std::filesystem::path& path);

std::string read_text(const std::filesystem::path& path);

/// The test files below `folder`, by their sorted relative paths.
std::vector<std::string> find_test_files(const std::filesystem::path& folder);

}  // namespace rondo::piglit
