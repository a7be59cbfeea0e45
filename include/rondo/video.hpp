#pragma once

// Video frames, and operations on them.

#include "rondo/rondo.hpp"
#include "rondo/video/frame.hpp"
#include "rondo/video/transfer.hpp"
