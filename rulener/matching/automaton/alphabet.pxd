cimport cython

from rulener.cache cimport Budget

@cython.final
cdef class Symbol:
    cdef public Alphabet alphabet
    cdef public object features
    cdef public dict additions
    cdef public list classes

    cpdef Symbol plus(self, features)

@cython.final
cdef class Alphabet:
    cdef public Py_ssize_t automata
    cdef public Budget budget
    cdef dict _symbols

    cpdef Symbol symbol(self, features)
