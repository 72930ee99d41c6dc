"""Orders, made once for each spelling."""

from functools import lru_cache

from ._native import Order

order_of = lru_cache(maxsize=256, typed=True)(Order)
