#include "video/light/primaries.hpp"

namespace rondo::video::fusion {

namespace {

struct Chromaticity {
    double x;
    double y;

    Values xyz() const { return {x / y, 1, (1 - x - y) / y, 1}; }
};

struct Gamut {
    std::array<Chromaticity, 3> corners;
    Chromaticity white;
};

constexpr Chromaticity d65{0.3127, 0.3290};

/// Those of ITU-T H.273, in the order of Primaries from `bt709`.
constexpr std::array<Gamut, 6> gamuts{{
    {{{{0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}}}, d65},
    {{{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}}, d65},
    {{{{0.640, 0.330}, {0.290, 0.600}, {0.150, 0.060}}}, d65},
    {{{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}}, d65},
    {{{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}, {0.314, 0.351}},
    {{{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}, d65},
}};

/// Takes this white to D65, by Bradford's cone responses.
Affine adaptation_from(const Chromaticity& white) {
    const Affine cones =
        Affine::matrix({{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}});
    const Values from = cones(white.xyz());
    const Values to = cones(d65.xyz());
    return cones.then(Affine::scaling({to[0] / from[0], to[1] / from[1], to[2] / from[2], 1})).then(cones.inverse());
}

Affine to_xyz(Primaries primaries) {
    const Gamut& gamut = gamuts.at(static_cast<std::size_t>(primaries) - 1);
    std::array<std::array<double, 3>, 3> rows{};
    for (std::size_t i = 0; i < 9; ++i) rows[i / 3][i % 3] = gamut.corners[i % 3].xyz()[i / 3];
    const Affine corners = Affine::matrix(rows);
    return Affine::scaling(corners.inverse()(gamut.white.xyz())).then(corners).then(adaptation_from(gamut.white));
}

}  // namespace

Affine between_primaries(Primaries from, Primaries to) {
    return to_xyz(from).then(to_xyz(to).inverse());
}

std::array<double, 3> luminance_shares(Primaries primaries) {
    const Affine map = to_xyz(primaries);
    return {map.rows[1][0], map.rows[1][1], map.rows[1][2]};
}

}  // namespace rondo::video::fusion
