/* cmocka, after the headers that it needs first. */
#ifndef TALLY_TEST_UNIT_H
#define TALLY_TEST_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
