/*
 * hyperloglog.h: the string that holds a HyperLogLog, byte for byte as a server
 * would leave it.
 *
 *     "HYLL", u8 is sparse, 3 unused bytes, u64 cached count, registers
 *
 * Dense registers take 6 bits each, lowest first. Sparse ones are runs:
 * 00nnnnnn and 01nnnnnn nnnnnnnn of zeros, and 1vvvvvnn of the value v + 1.
 */
#ifndef HASHTOOL_CODEC_HYPERLOGLOG_H
#define HASHTOOL_CODEC_HYPERLOGLOG_H

#include "base/buf.h"

constexpr size_t HLL_REGISTER_COUNT = 16384;

bool hll_has_valid_header(struct str hll);
bool hll_is_dense(struct str hll);
void hll_create(struct buf *hll);

/* These three return false, or -1, if the sparse runs are damaged. */

/* Raises each of `registers` to at least that of `hll`. */
[[nodiscard]] bool hll_merge_into(struct str hll,
                                  uint8_t registers[HLL_REGISTER_COUNT]);
[[nodiscard]] bool hll_make_dense(struct buf *hll);

/* Returns 1 if the register was lower than `value`, 0 if not, or -1. */
[[nodiscard]] int hll_raise_register(struct buf *hll, size_t index,
                                     uint8_t value);

/* Gives the register of an element, and returns its value for that. */
uint8_t hll_hash_element(struct str element, size_t *index);

uint64_t hll_estimate(const uint8_t registers[HLL_REGISTER_COUNT]);

bool hll_get_cached_count(struct str hll, uint64_t *count);
void hll_set_cached_count(char *hll, uint64_t count);
void hll_invalidate_cache(char *hll);

#endif
