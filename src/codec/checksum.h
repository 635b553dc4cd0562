/* checksum.h: the CRC-64 that ends RDB files and DUMP payloads. */
#ifndef HASHTOOL_CODEC_CHECKSUM_H
#define HASHTOOL_CODEC_CHECKSUM_H

#include "base/str.h"

#define CHECKSUM_SIZE 8

/* Extends `sum`, which starts at 0, over more bytes. */
uint64_t checksum_extend(uint64_t sum, struct str bytes);

/* The sum of two runs of bytes, one after the other, from the sum of each. */
uint64_t checksum_join(uint64_t first, uint64_t second, uint64_t second_size);

#endif
