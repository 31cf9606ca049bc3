cimport cython

from rulener.matching.automaton.bitsets cimport Spread

@cython.final
cdef class Closure:
    cdef public object assertions
    cdef object _consumers, _free, _negative, _bodies
    cdef list _looks
    cdef Spread _before, _looks_of

    cpdef tuple of(self, passed)
