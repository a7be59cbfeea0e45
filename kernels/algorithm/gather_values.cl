// Values of any size are sorted by way of their positions, and then moved once, as WORDS of a Word each.

kernel void number_values(global Index* positions) {
    positions[get_global_id(0)] = (Index)get_global_id(0);
}

kernel void gather_values(global const Word* values, global const Index* positions, global Word* values_out) {
    const size_t word = get_global_id(0);
    values_out[word] = values[(size_t)positions[word / WORDS] * WORDS + word % WORDS];
}
