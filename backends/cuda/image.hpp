#pragma once

#include "backends/backend.hpp"
#include "backends/cuda/memory.hpp"

namespace rondo::backend::cuda {

/// A CUDA array, with a texture object for each sampler and a surface object to write through.
class ArrayImage final : public Image {
public:
    /// Null when memory is short.
    static std::unique_ptr<ArrayImage> allocate(CUcontext context, const ImageDescription& description);
    /// Borrows `array`. Its 8- and 16-bit integers read as floats if `normalized`.
    static std::unique_ptr<ArrayImage> wrap(CUcontext context, CUarray array, bool normalized);
    ~ArrayImage() override;

    CUarray array() const { return array_; }
    const ImageDescription& description() const { return description_; }
    const CudaImage& argument() const { return argument_; }
    bool is_writable() const { return argument_.surface != 0; }

private:
    ArrayImage(CUcontext context, CUarray array, Ownership ownership, const ImageDescription& description);
    void make_textures();
    void make_surface();

    CUcontext context_;
    CUarray array_;
    Ownership ownership_;
    ImageDescription description_;
    CudaImage argument_{};
};

}  // namespace rondo::backend::cuda
