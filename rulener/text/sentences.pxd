cimport cython

from rulener.text.tokenizer cimport Token, Tokens

cdef int BLANK, CAP, GLUED, LOWER, PUNCT, SEAM, STOP_MARK, WORD

@cython.locals(token=Token, first=Py_ssize_t, after=Py_ssize_t)
cpdef list full_stops(Tokens text, abbreviated=*, marks=*)

cdef bint _is_quote_or(str bracket, str form) except -1

@cython.locals(token=Token, before=Token)
cdef bint _is_stop_mark(list tokens, Py_ssize_t at, abbreviated) except -1

@cython.locals(token=Token)
cdef bint _goes_on(Tokens text, Py_ssize_t at, bint is_certain, abbreviated) except -1

@cython.locals(token=Token)
cdef bint _starts_sentence(list tokens, Py_ssize_t at, bint may_be_caseless) except -1
