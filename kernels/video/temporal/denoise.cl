// The denoiser, on the cells of cells.cl. It is all integer arithmetic, so every device gives the same bytes.
#define SAMPLE_BYTES 2
#include "frames.cl"

#include "cell_places.cl"

// Shares and variances are fractions of ONE. A variance of ONE is that of the input's noise.
#define ONE_BITS 12
#define ONE (1 << ONE_BITS)
#define MAX_SIGMA (64 * 256)

// Noise is the lesser of what shows over space and over time. Alpha has none.
INLINE int sigma_of(global const int* sigmas, int component) {
    return component == 3 ? 0 : min(sigmas[2 * component], sigmas[2 * component + 1]);
}

#include "denoise_estimate.cl"
#include "denoise_space.cl"
#include "denoise_time.cl"
