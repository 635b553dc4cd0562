/* message.h: all that is written to standard error. */
#ifndef HASHTOOL_CLI_MESSAGE_H
#define HASHTOOL_CLI_MESSAGE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* While this is set, message_notice() says nothing. */
void message_set_quiet(bool is_quiet);

/* Prints one line after the program's name, with control bytes escaped. */
void message_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, for what -q may hide. */
void message_notice(const char *format, ...)
    __attribute__((format(printf, 1, 2)));

void message_prompt(uint32_t db);

/* Leaves the line of a prompt that was answered with the end of input. */
void message_end_prompt(void);

/* Shows a line that the next output overwrites. "" takes it away. */
void message_status(const char *text);

#endif
