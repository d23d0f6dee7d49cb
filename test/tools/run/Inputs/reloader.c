/* reloader LIBRARY COMMAND: counts 20 in the library, unloads it, runs the command, and counts 20
 * in the library again. Built with -DLIBRARY, this is the library. */
#ifdef LIBRARY
#include <tally.h>

__attribute__((constructor)) static void count(void) { tally_count("n", 20); }
#else
#include <dlfcn.h>
#include <stdlib.h>

static int load_and_unload(const char *path) {
  void *library = dlopen(path, RTLD_NOW);
  return !library || dlclose(library);
}

int main(int argc, char **argv) {
  return argc != 3 || load_and_unload(argv[1]) || system(argv[2]) || load_and_unload(argv[1]);
}
#endif
