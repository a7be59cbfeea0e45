// A rondo::video::Region: a box in the pixels of one frame, where pixel i spans i to i + 1.
#ifndef RONDO_REGION_CL
#define RONDO_REGION_CL

typedef struct {
    uint frame;
    float x;
    float y;
    float width;
    float height;
} Region;

#endif
