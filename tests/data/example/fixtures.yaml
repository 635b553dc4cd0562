plan:free: &free
  seats: 1
  support: no
plan:trial:
  <<: *free
  seats: 5
  _ttl: 14d
