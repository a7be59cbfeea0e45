// Intel's CPU runtime ends the file name of a `#line` at an escaped quote, and warns of the rest.
#include "first_device.h"

int main(void) {
    open_first_device();
    return build_kernel("#line 1 \"a \\\"b\\\".cl\"\nkernel void k(void) {}", "-Werror") == NULL;
}
