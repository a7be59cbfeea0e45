#include <cmath>
#include <variant>

#include "video/chain/stage.hpp"

namespace rondo::video {

namespace fusion {

constexpr StageOption turn_options[] = {{"quarters", "", "quarter turns clockwise, from -3 to 3"}};

extern const StageKind upright_kind{
    {"upright", "Applies the frame's orientation, to the nearest quarter turn, and clears it.", {}},
    [](const Chain& chain, const GivenOptions&) { return chain.upright(); }};

extern const StageKind turn_kind{
    {"turn", "Turns the picture. Every row of an interlaced one is kept, and the result is progressive.", turn_options},
    [](const Chain& chain, const GivenOptions& given) {
        const int quarters = given["quarters"].number<int>();
        if (quarters < -3 || quarters > 3) given["quarters"].refuse("from -3 to 3: 1 is 90 degrees clockwise");
        return chain.turn(quarters);
    }};

extern const StageKind flip_horizontally_kind{
    {"flip_horizontally", "Left and right change places.", {}},
    [](const Chain& chain, const GivenOptions&) { return chain.flip_horizontally(); }};

extern const StageKind flip_vertically_kind{
    {"flip_vertically", "Top and bottom change places.", {}},
    [](const Chain& chain, const GivenOptions&) { return chain.flip_vertically(); }};

namespace {

int whole_quarters(const FrameOrientation& orientation) {
    return static_cast<int>(std::lround(std::fmod(orientation.clockwise_degrees, 360) / 90)) & 3;
}

/// What is left to do after the mirror and the whole quarters.
FrameOrientation remainder_of(const FrameOrientation& orientation) {
    const double degrees = std::fmod(orientation.clockwise_degrees, 360);
    return {false, std::fmod(degrees - 90 * std::round(degrees / 90) + 360, 360)};
}

/// Notes a mirror and then a turn. The orientation is cleared while all such moves add up to it, and stays otherwise.
void note_move(Lowering& picture, bool mirrors, int quarters) {
    Turns& turns = picture.turns;
    turns.mirrored = turns.mirrored != mirrors;
    turns.quarters = ((mirrors ? -turns.quarters : turns.quarters) + quarters) & 3;
    const bool is_applied = turns.mirrored == turns.due.mirrored && turns.quarters == whole_quarters(turns.due);
    picture.format.orientation = is_applied && turns.due.is_specified() ? remainder_of(turns.due) : turns.due;
}

void add_turn(Lowering& picture, int quarters) {
    if (quarters != 0 && is_interlaced(picture.format.fields)) picture.add(Weave{});
    if (quarters == 1 || quarters == 2) picture.add(Mirror{1});
    if (quarters == 2 || quarters == 3) picture.add(Mirror{0});
    if (quarters % 2 == 1) picture.add(Transpose{});
}

}  // namespace

struct UprightStage : StageOf<std::monostate, upright_kind> {
    void lower(Lowering& picture) const override {
        const FrameOrientation orientation = picture.format.orientation;
        if (!orientation.is_specified()) return;
        if (orientation.mirrored) picture.add(Mirror{0});
        add_turn(picture, whole_quarters(orientation));
        picture.format.orientation = remainder_of(orientation);
        picture.turns = {picture.format.orientation};
    }
};

struct TurnStage : StageOf<int, turn_kind> {
    using StageOf::StageOf;

    std::vector<std::string> values(Parameters) const override { return {text_of(options)}; }

    void lower(Lowering& picture) const override {
        add_turn(picture, options);
        note_move(picture, false, options);
    }
};

/// A vertical flip is a horizontal one and a half turn.
template <std::size_t Axis, const StageKind& Kind>
struct FlipStage : StageOf<std::monostate, Kind> {
    void lower(Lowering& picture) const override {
        picture.add(Mirror{Axis});
        note_move(picture, true, 2 * Axis);
    }
};

}  // namespace fusion

Chain Chain::upright() const {
    return then(std::make_shared<fusion::UprightStage>());
}

Chain Chain::turn(int quarter_turns) const {
    return (quarter_turns & 3) == 0 ? *this : then(std::make_shared<fusion::TurnStage>(quarter_turns & 3));
}

Chain Chain::flip_horizontally() const {
    return then(std::make_shared<fusion::FlipStage<0, fusion::flip_horizontally_kind>>());
}

Chain Chain::flip_vertically() const {
    return then(std::make_shared<fusion::FlipStage<1, fusion::flip_vertically_kind>>());
}

}  // namespace rondo::video
