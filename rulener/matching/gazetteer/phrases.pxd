cimport cython

from rulener.matching.lattice cimport Edge, Lattice
from rulener.matching.lexemes cimport Lexeme
from rulener.text.forms cimport readings

cdef int BLANK, IRREGULAR, JOINT, MATCH_TOKENS, MID_WORD, PUNCT, SEAM

@cython.final
cdef class PhraseFinder:
    cdef public object hits
    cdef object _continues, _facts, _fuzzy, _opens, _regex, _runs
    cdef dict _table
    cdef int _fold
    cdef bint _is_fixed

    @cython.locals(token=Lexeme, key=str, word=str)
    cpdef find(self, Lattice lattice, Py_ssize_t first, Py_ssize_t after, opens, list found)

    @cython.locals(token=Lexeme, whole=Edge, count=int, last=Py_ssize_t)
    cdef _by_text(self, Lattice lattice, Py_ssize_t first, Py_ssize_t after, opens, list found)

    cdef bint _has_an_exact_side(self, dict table, str key, str word) except -1
