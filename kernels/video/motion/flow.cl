// Optical flow: the search, and the spreading of its nodes' models to vectors.
#define HAS_LONG_TAPS 0
#include "search.cl"

#include "flow_spread.cl"
