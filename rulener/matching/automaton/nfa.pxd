# Nothing here needs a C type.
