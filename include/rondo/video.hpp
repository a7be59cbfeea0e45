#pragma once

// Video frames, and operations on them.

#include "rondo/rondo.hpp"
#include "rondo/video/blank.hpp"
#include "rondo/video/chain.hpp"
#include "rondo/video/deinterlacer.hpp"
#include "rondo/video/denoiser.hpp"
#include "rondo/video/draw.hpp"
#include "rondo/video/frame.hpp"
#include "rondo/video/frame_ring.hpp"
#include "rondo/video/lens.hpp"
#include "rondo/video/measures.hpp"
#include "rondo/video/optical_flow.hpp"
#include "rondo/video/peak.hpp"
#include "rondo/video/scene.hpp"
#include "rondo/video/scene_detector.hpp"
#include "rondo/video/suppression.hpp"
#include "rondo/video/temporal.hpp"
#include "rondo/video/transfer.hpp"
