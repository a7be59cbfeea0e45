#pragma once

namespace rondo::test {

/// Makes CUDA's launches and frees take turns. If they overlap, compute-sanitizer's racecheck can lose the launch or
/// hang, and Rondo frees memory on a thread of its own. Call it once, before any device is opened.
void keep_cuda_frees_from_launches();

}  // namespace rondo::test
