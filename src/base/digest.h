/* digest.h: SHA-256 and HMAC-SHA-256, in lower-case hexadecimal. */
#ifndef HASHTOOL_BASE_DIGEST_H
#define HASHTOOL_BASE_DIGEST_H

#include "base/str.h"

constexpr size_t DIGEST_HEX_SIZE = 64;

struct hmac_key;

/* free() the result. Threads may share it. */
struct hmac_key *digest_create_key(struct str secret);

void digest_compute_sha256(struct str text, char hex[DIGEST_HEX_SIZE]);
/* Writes at least the first `digit_count` digits. */
void digest_compute_hmac(const struct hmac_key *key, struct str text,
                         size_t digit_count, char hex[DIGEST_HEX_SIZE]);

#endif
