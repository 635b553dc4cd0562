#include "config.h"

#include "base/digest.h"

#include <nettle/base16.h>
#include <nettle/hmac.h>

#include "base/alloc.h"

struct hmac_key {
    struct hmac_sha256_ctx context;
};

struct hmac_key *digest_create_key(struct str secret)
{
    struct hmac_key *key = alloc_zeroed(1, sizeof *key);

    hmac_sha256_set_key(&key->context, secret.len, (const uint8_t *)secret.ptr);
    return key;
}

void digest_compute_sha256(struct str text, char hex[DIGEST_HEX_SIZE])
{
    struct sha256_ctx context;
    uint8_t digest[SHA256_DIGEST_SIZE];

    sha256_init(&context);
    sha256_update(&context, text.len, (const uint8_t *)text.ptr);
    sha256_digest(&context, sizeof digest, digest);
    base16_encode_update(hex, sizeof digest, digest);
}

void digest_compute_hmac(const struct hmac_key *key, struct str text,
                         size_t digit_count, char hex[DIGEST_HEX_SIZE])
{
    struct hmac_sha256_ctx context = key->context;
    uint8_t digest[SHA256_DIGEST_SIZE];

    hmac_sha256_update(&context, text.len, (const uint8_t *)text.ptr);
    hmac_sha256_digest(&context, sizeof digest, digest);
    base16_encode_update(hex, (digit_count + 1) / 2, digest);
}
