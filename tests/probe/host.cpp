// Opens the plug-in beside it, has it queue work, and closes it. It does not link Rondo itself.

#include <dlfcn.h>

#include <filesystem>

int main() {
    const auto path = std::filesystem::read_symlink("/proc/self/exe").replace_filename("rondo_probe_plugin.so");
    void* plugin = dlopen(path.c_str(), RTLD_NOW);
    if (plugin == nullptr) return 1;
    return reinterpret_cast<int (*)()>(dlsym(plugin, "queue_work"))() + dlclose(plugin);
}
