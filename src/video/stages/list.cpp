// Every stage that has a text form. Each has a file of this folder, which defines its StageKind and its member of
// Chain.

#include "video/chain/stage.hpp"

#define RONDO_EACH_STAGE(M) \
    M(crop)                 \
    M(resize)               \
    M(letterbox)            \
    M(pad)                  \
    M(upright)              \
    M(turn)                 \
    M(flip_horizontally)    \
    M(flip_vertically)      \
    M(warp)                 \
    M(convert)              \
    M(normalise)            \
    M(blur)                 \
    M(sharpen)              \
    M(pixelate)             \
    M(adjust)               \
    M(lut)                  \
    M(map)                  \
    M(chroma_filter)        \
    M(regions)

#define RONDO_DECLARE_STAGE(name) extern const StageKind name##_kind;
#define RONDO_LIST_STAGE(name) &name##_kind,

namespace rondo::video::fusion {

RONDO_EACH_STAGE(RONDO_DECLARE_STAGE)

std::span<const StageKind* const> stage_kinds() {
    static constexpr std::array kinds{RONDO_EACH_STAGE(RONDO_LIST_STAGE)};
    return kinds;
}

}  // namespace rondo::video::fusion
