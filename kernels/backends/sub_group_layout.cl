// Goes to the driver as it is, and tells where the device has put each work-item among its sub-groups.
#if defined(cl_khr_subgroups) && !defined(cl_intel_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

kernel void find_places(global uint* places) {
    places[get_global_id(0)] = get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
}
