// Volatile and misaligned accesses, vload and vstore, and atomics.

template <class Word, class T>
__forceinline__ T cl_load_words(const T* from) {
    constexpr int count = sizeof(T) / sizeof(Word);
    array<cl_unsigned<Word>, count> words;
#pragma unroll 128
    for (int index = 0; index < count; ++index) words.e[index] = ((const Word*)from)[index];
    return cl_as<T>(words);
}

template <class Word, class T>
__forceinline__ T cl_store_words(T* to, T value) {
    constexpr int count = sizeof(T) / sizeof(Word);
    const auto words = cl_as<array<cl_unsigned<Word>, count>>(value);
#pragma unroll 128
    for (int index = 0; index < count; ++index) ((Word*)to)[index] = words.e[index];
    return value;
}

template <class V>
struct cl_shape {
    enum { lanes = 1 };
};
template <class T, int Lanes>
struct cl_shape<vec<T, Lanes>> {
    enum { lanes = Lanes };
};

// The address is aligned only like one element.
template <class V, class T>
__forceinline__ V cl_vload(u64 offset, const T* from) {
    V value{};
#pragma unroll
    for (int lane = 0; lane < cl_shape<V>::lanes; ++lane) value.s[lane] = from[offset * cl_shape<V>::lanes + lane];
    return value;
}

template <class T, int Lanes>
__forceinline__ void cl_vstore(vec<T, Lanes> value, u64 offset, T* to) {
#pragma unroll
    for (int lane = 0; lane < Lanes; ++lane) to[offset * Lanes + lane] = value.s[lane];
}

template <class V, class T>
__forceinline__ V cl_vload_aligned(u64 offset, const T* from) {
    if constexpr (cl_shape<V>::lanes == 3) {
        return cl_vload<V>(0, from + 4 * offset);
    } else {
        return ((const V*)from)[offset];
    }
}

template <class V, class T>
__forceinline__ void cl_vstore_aligned(V value, u64 offset, T* to) {
    if constexpr (cl_shape<V>::lanes == 3) {
        cl_vstore(value, 0, to + 4 * offset);
    } else {
        ((V*)to)[offset] = value;
    }
}

template <class T>
__forceinline__ T* cl_in_local(T* pointer) {
    __builtin_assume(__isShared(pointer));
    return pointer;
}

template <class T>
__forceinline__ T* cl_in_global(T* pointer) {
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

template <class T>
__forceinline__ T cl_atomic_add(T* to, T value) {
    return T(atomicAdd((cl_unsigned<T>*)to, cl_unsigned<T>(value)));
}

template <class T>
__forceinline__ T cl_atomic_sub(T* to, T value) {
    return cl_atomic_add(to, T(0 - cl_unsigned<T>(value)));
}

template <class T>
__forceinline__ T cl_atomic_inc(T* to) {
    return cl_atomic_add(to, T(1));
}

template <class T>
__forceinline__ T cl_atomic_dec(T* to) {
    return cl_atomic_add(to, T(-1));
}

template <class T>
__forceinline__ T cl_atomic_xchg(T* to, T value) {
    return cl_as<T>(atomicExch((cl_unsigned<T>*)to, cl_as<cl_unsigned<T>>(value)));
}

template <class T>
__forceinline__ T cl_atomic_cmpxchg(T* to, T expected, T value) {
    return T(atomicCAS((cl_unsigned<T>*)to, cl_unsigned<T>(expected), cl_unsigned<T>(value)));
}

template <class T>
__forceinline__ T cl_atomic_min(T* to, T value) {
    return atomicMin(to, value);
}

template <class T>
__forceinline__ T cl_atomic_max(T* to, T value) {
    return atomicMax(to, value);
}

template <class T>
__forceinline__ T cl_atomic_and(T* to, T value) {
    return T(atomicAnd((cl_unsigned<T>*)to, cl_unsigned<T>(value)));
}

template <class T>
__forceinline__ T cl_atomic_or(T* to, T value) {
    return T(atomicOr((cl_unsigned<T>*)to, cl_unsigned<T>(value)));
}

template <class T>
__forceinline__ T cl_atomic_xor(T* to, T value) {
    return T(atomicXor((cl_unsigned<T>*)to, cl_unsigned<T>(value)));
}
