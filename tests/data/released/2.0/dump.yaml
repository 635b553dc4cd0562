ttl:small-persisted:
  b: "2"
  a: v
ttl:table-and-key:
  b: "2"
  a: vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv
  _expires_at_ms: 1798909789000
  _field_expires_at_ms:
    a: 1798909784000
  _clock_ms: 1000000
str:soon:
  _string: v
  _expires_at_ms: 1798909784000
  _clock_ms: 1000000
ttl:small:
  early: "1"
  "77": "78"
  same: "2"
  mid: "2"
  late: "3"
  keep: v
  名: 値
  _field_expires_at_ms:
    early: 1798909784000
    "77": 1798909784001
    same: 1798909785001
    mid: 1798909785001
    late: 1798909786000
  _clock_ms: 1000000
hash:key-soon:
  a: "1"
  _expires_at_ms: 1798909784000
  _clock_ms: 1000000
ttl:table:
  keep: vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv
  mid: "2"
  "77": "78"
  名: 値
  late: "3"
  early: "1"
  same: "2"
  _field_expires_at_ms:
    mid: 1798909785001
    "77": 1798909784001
    late: 1798909786000
    early: 1798909784000
    same: 1798909785001
  _clock_ms: 1000000
forever:
  a: "1"
ttl:table-all:
  b: "2"
  a: vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv
  _field_expires_at_ms:
    b: 1798909784000
    a: 1798909784000
  _clock_ms: 1000000
ttl:small-and-key:
  a: v
  b: "2"
  _expires_at_ms: 1798909789000
  _field_expires_at_ms:
    a: 1798909784000
  _clock_ms: 1000000
ttl:table-persisted:
  b: "2"
  a: vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv
ttl:small-all:
  b: "2"
  a: v
  _field_expires_at_ms:
    b: 1798909784000
    a: 1798909784000
  _clock_ms: 1000000
visits:
  _string: "17"
cart:1:
  apples: "3"
  total: "10.50"
user:1:
  name: James
  age: "28"
  city: Oslo
  email: james@example.com
  password: "5f4dcc3b"
user:2:
  name: Ada
  age: "36"
  city: London
  email: ada@example.com
  password: "9a0b1c2d"
user:3:
  name: Lin
  age: "17"
  city: Oslo
  tmp:a: "1"
  tmp:b: "2"
old:theme:
  colour: dark
session:u1:
  code: "123"
  token: abc
  _expires_at_ms: 1767312000000
  _field_expires_at_ms:
    code: 1767225660000
  _clock_ms: 1000000
queue:
  _list:
  - first
  - second
session:u2:
  token: xyz
_db3:_base64:/w==:
  _base64:X2tleQ==: "\0"
