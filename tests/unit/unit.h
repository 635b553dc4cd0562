/* unit.h: cmocka, after the headers that it requires. */
#ifndef HASHTOOL_UNIT_UNIT_H
#define HASHTOOL_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#endif
