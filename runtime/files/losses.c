#include "files/losses.h"

#include "common/atomics.h"
#include "common/bytes.h"
#include "common/run_link.h"
#include "os/os.h"

#include <limits.h>

static struct {
  bool is_lost;
  int64_t *in_family; /* stays shared across fork; NULL under `tally run` */
  char run_path[64];  /* of the file that common/run_link.h describes; empty if there is no run */
  char run_file[PATH_MAX];
} *losses;

static const char *run_name(void) { return tally_bytes_after(losses->run_path, TALLY_RUN_FOLDER); }

void tally_losses_attach(struct tally_shared *shared) {
  losses = tally_shared_take(shared, sizeof *losses);
}

/* Anyone can set the limit and make the file, so another user's is not believed. */
static const char *read_run_file(void) {
  struct stat status;
  if (tally_os_is_privileged() || tally_os_stat(losses->run_path, &status) != 0 ||
      !tally_os_is_own_file(&status))
    return NULL;
  tally_os_read_text(losses->run_path, losses->run_file, sizeof losses->run_file);
  return losses->run_file;
}

const char *tally_losses_create(const char *given) {
  uint64_t token = tally_os_run_token();
  if (token) {
    struct tally_out path = tally_out_to_buffer(losses->run_path, sizeof losses->run_path);
    tally_out_field(&path, TALLY_RUN_FOLDER TALLY_RUN_PREFIX, token);
    const char *file = given ? given : read_run_file();
    if (file && tally_bytes_find(file, run_name()))
      return file;
    tally_os_send(run_name(), TALLY_RUN_LOST);
    *losses->run_path = '\0';
  }
  losses->in_family = tally_os_map_shared(sizeof *losses->in_family);
  return NULL;
}

void tally_losses_after_fork(void) { losses->is_lost = false; }

void tally_losses_give_back(int64_t count) {
  if (losses->in_family)
    TALLY_ADD(*losses->in_family, count);
}

void tally_losses_report(bool lost) {
  if (lost == losses->is_lost)
    return;
  losses->is_lost = lost;
  if (*losses->run_path)
    tally_os_send(run_name(), lost ? TALLY_RUN_LOST : TALLY_RUN_FOUND);
  tally_losses_give_back(lost ? 1 : -1);
}

int64_t tally_losses_take(void) {
  int64_t count = losses->in_family ? TALLY_LOAD(*losses->in_family) : 0;
  while (count > 0 && !TALLY_REPLACE(*losses->in_family, count, 0))
    ;
  return count > 0 ? count : 0;
}
