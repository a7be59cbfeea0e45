#pragma once

#include <string>
#include <string_view>

#include "support/device_test.hpp"
#include "support/work_folder.hpp"

namespace rondo::test {

/// Debian's packages are for its own Python, which need not be the first on the PATH. Empty if none has the module.
inline std::string python_with(std::string_view module) {
    for (const std::string python : {"python3", "/usr/bin/python3"}) {
        const std::string probe = "import importlib.util as u; exit(not u.find_spec(\"" + std::string(module) + "\"))";
        if (WorkFolder().run(python + " -c " + shell_word(probe)).status == 0) return python;
    }
    return {};
}

inline std::string with_opencv(const DeviceInfo&) {
    return unless(!python_with("cv2").empty(), "Python has no OpenCV");
}

inline std::string with_torchvision(const DeviceInfo&) {
    return unless(!python_with("torchvision").empty(), "Python has no torchvision");
}

}  // namespace rondo::test
