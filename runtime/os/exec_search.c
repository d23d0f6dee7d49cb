#include "os/exec_search.h"

#include "common/bytes.h"
#include "common/out.h"
#include "os/system_call.h"

#include <errno.h>
#include <limits.h>
#include <paths.h>

// NOLINTNEXTLINE(readability-identifier-naming)
extern char **__environ;

/* A file that the kernel cannot run is a script for the shell. */
static long run(const char *path, char *const argv[], char *const envp[]) {
  long result = CALL(execve, path, argv, envp);
  if (result != -ENOEXEC)
    return result;
  size_t count = 0;
  while (argv[count])
    count++;
  const char *script[count + 3];
  script[0] = _PATH_BSHELL;
  script[1] = path;
  script[2] = NULL;
  tally_bytes_copy(script + 2, argv + 1, count * sizeof *argv);
  return CALL(execve, _PATH_BSHELL, script, envp);
}

static const char *folders_to_search(void) {
  for (char **entry = __environ; entry && *entry; entry++)
    if (tally_bytes_after(*entry, "PATH="))
      return tally_bytes_after(*entry, "PATH=");
  return "/bin:/usr/bin";
}

long tally_exec_search(const char *file, char *const argv[], char *const envp[]) {
  if (!*file || tally_bytes_find_char(file, '/'))
    return run(file, argv, envp);
  bool was_denied = false;
  for (const char *rest = folders_to_search();; rest++) {
    char text[PATH_MAX];
    struct tally_out path = tally_out_to_buffer(text, sizeof text);
    for (; *rest && *rest != ':'; rest++)
      tally_out_char(&path, *rest);
    tally_out_text(&path, path.next == text ? "" : "/"); /* an empty entry is the working folder */
    tally_out_text(&path, file);
    long result = path.error ? -path.error : run(tally_out_string(&path), argv, envp);
    was_denied |= result == -EACCES;
    if (result != -EACCES && result != -ENOENT && result != -ENOTDIR && result != -ESTALE &&
        result != -ENODEV && result != -ETIMEDOUT)
      return result;
    if (!*rest)
      return was_denied ? -EACCES : result;
  }
}
