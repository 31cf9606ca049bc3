cimport cython

from rulener.cache cimport Budget

@cython.final
cdef class Symbol:
    cdef public bytes slots
    cdef public int flags
    cdef public list classes
    cdef public dict additions
    cdef public Symbol plain
    cdef public Alphabet alphabet
    cdef public object features, looks

    cpdef Symbol plus(self, features)
    cpdef Symbol with_looks(self, looks)

@cython.final
cdef class Looks:
    cdef object _bits
    cdef public dict added

    cpdef Symbol add_to(self, Symbol symbol)

@cython.final
cdef class Alphabet:
    cdef public bytes no_slots
    cdef public Budget budget
    cdef Py_ssize_t _size
    cdef dict _symbols, _variants

    cpdef Symbol symbol(self, features)
    cpdef Symbol variant(self, Symbol plain, looks)
