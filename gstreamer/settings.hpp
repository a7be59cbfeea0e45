#pragma once

#include <string>

#include "open_caps.hpp"
#include "rondo/error.hpp"
#include "rondo/video/chain.hpp"

namespace rondo::gstreamer {

/// The value of `device` and `denoise-sigma` that leaves the choice to Rondo.
inline constexpr int automatic = -1;

/// The element's properties.
struct Settings {
    std::string chain_text;
    bool denoises = false;
    double sigma = automatic;
    int device = automatic;

    video::Chain chain;
    OpenCaps open_caps{chain};
    /// Why the text is no chain. A property cannot refuse a value, and may be set before there is a bus.
    std::string problem;

    void set_chain(const std::string& text) {
        chain_text = text;
        try {
            chain = video::Chain::parse(text);
            open_caps = OpenCaps(chain);
            problem.clear();
        } catch (const std::exception& error) {
            problem = error.what();
        }
    }

    void check() const {
        if (!problem.empty()) throw InvalidArgument(problem);
    }
};

}  // namespace rondo::gstreamer
