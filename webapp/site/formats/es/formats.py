"""A decimal comma would break the numbers that templates write into SVG."""

DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = ","
