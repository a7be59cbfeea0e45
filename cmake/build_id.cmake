# Writes the header OUTPUT, which names VERSION and the FILES that turn a kernel source into code. Two builds of one
# version then share cached kernels only if they would compile them alike.
set(hashes "")
foreach(file IN LISTS FILES)
    file(SHA256 ${file} hash)
    string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
file(WRITE ${OUTPUT} "#pragma once
namespace rondo::detail {
inline constexpr const char* build_id = \"${VERSION}+${hash}\";
}
")
