/* The ways out of a program that run no destructors: exec, _exit and daemon. The runtime defines
 * those functions, weakly, so that each saves the counts first. */
#ifndef TALLY_CORE_DEPARTURE_H
#define TALLY_CORE_DEPARTURE_H

/* Finds the functions to pass on to. A later moment may be a signal handler. */
void tally_departure_prepare(void);

#endif
