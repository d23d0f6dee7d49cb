#ifndef TALLY_RULES_SITE_NAME_H
#define TALLY_RULES_SITE_NAME_H

#include "rules/vocabulary.h"

/* The name of a site's plain counter, such as `branch/f/2/true`, for the caller to free.
 * `component` names the site's subject or else its function. `outcome` may be "". */
char *tally_site_name(enum tally_point point, const char *component, uint32_t ordinal,
                      const char *outcome);

#endif
