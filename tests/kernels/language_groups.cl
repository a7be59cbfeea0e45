// What takes a whole work-group.

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

// Reverses each group's part of `in`, and spreads it over every second element of `out`.
kernel void reverse_by_copies(global const int2* in, global int2* out, local int2* tile, uint count) {
    event_t event = async_work_group_copy(tile, in + get_group_id(0) * count, count, 0);
    wait_group_events(1, &event);
    for (uint i = get_local_id(0); i < count / 2; i += get_local_size(0)) {
        const int2 front = tile[i];
        tile[i] = tile[count - 1 - i];
        tile[count - 1 - i] = front;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    event = async_work_group_strided_copy(out + 2 * get_group_id(0) * count, tile, count, 2, 0);
    wait_group_events(1, &event);
}

void add_by_exchange(volatile local float* sum, float value) {
    uint seen;
    do {
        seen = as_uint(*sum);
    } while (atomic_cmpxchg((volatile local uint*)sum, seen, as_uint(as_float(seen) + value)) != seen);
}

kernel __attribute__((reqd_work_group_size(8, 4, 2))) void count_atomically(global long* totals) {
    local int lowest;
    local uint bits;
    local float sum;
    const int rank = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
    if (rank == 0) lowest = bits = sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_min(&lowest, -rank);
    atomic_or(&bits, 1U << rank / 4);
    add_by_exchange(&sum, rank);
    barrier(CLK_LOCAL_MEM_FENCE);

    atom_add(totals, 1L << 32);
    atom_dec(totals + 1);
    atom_min(totals + 2, (long)lowest << 32);
    atom_max(totals + 3, (long)bits);
    atom_xchg(totals + 4, (long)sum);
}

kernel void print_scalars(int number) {
    printf("%d%% %s %c %#x %5.2f %ld\n", number, "of", 'z', 255, 1.5f, 1L << 40);
}

kernel void print_vectors(int number) {
    const char4 small = (char4)(-1, 2, 3, number);
    printf("%v4hhd %v2hlf %v4hhx\n", small, (float2)(0.5f, number), as_uchar4(small));
}
