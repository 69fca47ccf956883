// Preloaded into a program, this kills it just before its step number KILL_AT_STEP. A step is a call that syncs a file,
// makes a folder, or moves or removes either.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/types.h>

static atomic_int steps;

#define STEP(name, parameters, arguments)                        \
  int name parameters {                                          \
    if (++steps == atoi(getenv("KILL_AT_STEP"))) raise(SIGKILL); \
    int(*real) parameters = dlsym(RTLD_NEXT, #name);             \
    return real arguments;                                       \
  }

STEP(fsync, (int file), (file))
STEP(fdatasync, (int file), (file))
STEP(mkdir, (const char* path, mode_t mode), (path, mode))
STEP(rename, (const char* from, const char* to), (from, to))
STEP(remove, (const char* path), (path))
STEP(unlink, (const char* path), (path))
STEP(unlinkat, (int folder, const char* path, int flags), (folder, path, flags))
