#pragma once

// Lossless compression in the standard LZ4 frame format.

#include "rondo/lz4/buffers.hpp"
#include "rondo/lz4/stream.hpp"
